/* The prompts of a request as token ids. */
#include "run/request/prompt.h"

#include <inttypes.h>

#include "base/option.h"
#include "run/media/image_prompt.h"
#include "run/media/speech_prompt.h"
#include "run/request/roles.h"
#include "text/prompt.h"

enum pack_status pack_prompts_tokenizer(const struct pack_runnable *runnable,
                                        const struct pack_request *request,
                                        const struct pack_run_observer *observer,
                                        struct pack_tokenizer **out_tokenizer,
                                        struct pack_faults *out_refusals, struct pack_error *error)
{
    struct pack_file *file = runnable->unit->tokenizer;
    *out_tokenizer = NULL;
    if (request->prompts.count > 0) {
        PACK_TRY(
            pack_faults_refuse(runnable->tokenizer_faults, "the tokenizer", out_refusals, error));
        if (!request->raw)
            PACK_TRY(pack_faults_refuse(runnable->template_faults,
                                        "the chat template, which " PACK_OPTION(raw) " skips,",
                                        out_refusals, error));
        if (!file)
            return pack_fail(
                error, PACK_UNSUPPORTED,
                PACK_OPTION(prompt) " needs a tokenizer.json, and the pack has none; give the ids "
                                    "with " PACK_OPTION(tokens));
        return pack_tokenizer_load(file, out_tokenizer, error);
    }
    struct pack_error ignored;
    if (file && (!pack_file_is_usable(file) ||
                 pack_tokenizer_load(file, out_tokenizer, &ignored) != PACK_OK)) {
        *out_tokenizer = NULL;
        if (observer->note)
            observer->note(observer->context, "the tokenizer cannot be used, so there is no text");
    }
    return PACK_OK;
}

/* The width of a workflow's logits, or PACK_UNKNOWN. A lowered decoder checks its own prompt. */
static int64_t vocabulary_width(const struct pack_program *program)
{
    const struct pack_stage *decoder = program->workflow ? pack_program_decoder(program) : NULL;
    if (!decoder || !decoder->graph)
        return PACK_UNKNOWN;
    PACK_EACH (role, decoder->roles) {
        const struct pack_graph_port *port = pack_graph_output(decoder->graph, role->key.text);
        if (port && pack_streq(role->value.text, "logits"))
            return pack_type_extent(&port->type, -1);
    }
    return PACK_UNKNOWN;
}

/* As the manifest states it; else the default bound of the attention cache, unless the request may
 * replace that or the prompt goes to an encoder. */
static int64_t context_length(const struct pack_program *program,
                              const struct pack_request *request)
{
    if (program->context_length > 0 || request->inputs.count > 0)
        return program->context_length;
    int64_t length = PACK_UNKNOWN;
    PACK_EACH (cell, program->cells) {
        const struct pack_input *max = pack_map_get(&program->input_index, cell->max.text);
        if (cell->group && !pack_group_is_self_attention(cell->group))
            return PACK_UNKNOWN;
        if (cell->group && max && pack_streq(cell->group->kind.text, "full_attention"))
            length = pack_input_integer(max);
    }
    return length;
}

static enum pack_status add_prompt(struct pack_arena *arena, int64_t context,
                                   const struct pack_ids *ids, struct pack_prompts *prompts,
                                   struct pack_error *error)
{
    if (ids->count == 0)
        return pack_fail(error, PACK_FAILED, "the prompt has no tokens");
    if (context > 0 && ids->count > (uint64_t)context)
        return pack_fail(error, PACK_FAILED,
                         "the prompt has %zu tokens, and the model's context holds %" PRId64,
                         ids->count, context);
    PACK_APPEND(arena, *prompts, (struct pack_prompt){pack_role_list(arena, ids), PACK_UNKNOWN});
    return PACK_OK;
}

static enum pack_status add_speech(struct pack_arena *arena, const struct pack_program *program,
                                   const struct pack_request *request,
                                   struct pack_tokenizer *tokenizer, struct pack_slice text,
                                   struct pack_prompts *prompts, struct pack_error *error)
{
    struct pack_speech_prompt speech;
    PACK_TRY(pack_speech_prompt_build(arena, program, tokenizer,
                                      pack_strndup(arena, text.data, text.length),
                                      request->instructions, request->max_tokens, &speech, error));
    struct pack_tensor *ids = pack_role_list(arena, &speech.ids);
    if (speech.rows > 1) {
        ids->rank = 2;
        ids->dims[0] = (int64_t)speech.rows;
        ids->dims[1] = (int64_t)(speech.ids.count / speech.rows);
    }
    PACK_APPEND(arena, *prompts, (struct pack_prompt){ids, speech.iterations});
    return PACK_OK;
}

enum pack_status pack_prompts_encode(struct pack_arena *arena, const struct pack_runnable *runnable,
                                     const struct pack_request *request,
                                     struct pack_tokenizer *tokenizer,
                                     struct pack_prompts *out_prompts, struct pack_error *error)
{
    const struct pack_program *program = runnable->program;
    int64_t context = context_length(program, request);
    *out_prompts = (struct pack_prompts){0};
    PACK_EACH (text, request->prompts) {
        struct pack_ids ids = {0};
        if (pack_speech_assembler(program)) {
            PACK_TRY(add_speech(arena, program, request, tokenizer, *text, out_prompts, error));
            continue;
        }
        if (pack_map_get(&program->input_index, PACK_IMAGE_INPUT) && !program->workflow)
            PACK_TRY(
                pack_image_prompt_encode(arena, runnable, tokenizer, request, *text, &ids, error));
        else
            PACK_TRY(pack_prompt_encode(arena, tokenizer, runnable->unit->tokenizer->parent, *text,
                                        request->raw, &ids, error));
        PACK_TRY(add_prompt(arena, context, &ids, out_prompts, error));
    }
    int64_t width = request->token_rows.count ? vocabulary_width(program) : PACK_UNKNOWN;
    PACK_EACH (ids, request->token_rows) {
        PACK_EACH (id, *ids) {
            if (width != PACK_UNKNOWN && (*id < 0 || *id >= width))
                return pack_fail(error, PACK_FAILED,
                                 "the prompt has token %" PRId64
                                 ", and the model's vocabulary ends at %" PRId64,
                                 *id, width - 1);
        }
        PACK_TRY(add_prompt(arena, context, ids, out_prompts, error));
    }
    return PACK_OK;
}
