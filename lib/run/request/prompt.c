/* The prompts of a request as token ids. */
#include "run/request/prompt.h"

#include <inttypes.h>

#include "base/option.h"
#include "media/speech_prompt.h"
#include "run/media/image_prompt.h"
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
        pack_run_note(observer, "the tokenizer cannot be used, so there is no text");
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

enum pack_status pack_prompt_check(const struct pack_tensor *prompt, int64_t context,
                                   int64_t vocabulary, struct pack_error *error)
{
    if (prompt->count == 0)
        return pack_fail(error, PACK_FAILED, "the prompt has no tokens");
    if (context > 0 && prompt->count > (uint64_t)context)
        return pack_fail(error, PACK_FAILED,
                         "the prompt has %zu tokens, and the model's context holds %" PRId64,
                         prompt->count, context);
    for (size_t i = 0; i < prompt->count && vocabulary != PACK_UNKNOWN; i++) {
        if (pack_tensor_int(prompt, i) >= vocabulary)
            return pack_fail(error, PACK_FAILED,
                             "the prompt has token %" PRId64
                             ", and the model's vocabulary ends at %" PRId64,
                             pack_tensor_int(prompt, i), vocabulary - 1);
    }
    return PACK_OK;
}

static struct pack_prompt prompt_of(struct pack_arena *arena, const struct pack_ids *ids,
                                    size_t rows, int64_t budget)
{
    const int64_t dims[] = {(int64_t)rows, (int64_t)(ids->count / rows)};
    int rank = rows > 1 ? 2 : 1;
    return (struct pack_prompt){
        pack_tensor_from(arena, PACK_INT64, rank, dims + 2 - rank, ids->items), budget};
}

const struct pack_stage *pack_speech_assembler(const struct pack_program *program)
{
    PACK_EACH (component, program->components) {
        if (pack_streq(component->abi.text, "onnx-genai.text-assembly"))
            return component;
    }
    return NULL;
}

enum pack_status pack_prompt_of_text(const struct pack_prompter *prompter, struct pack_slice text,
                                     struct pack_prompt *out_prompt, struct pack_error *error)
{
    struct pack_arena *arena = prompter->arena;
    const struct pack_program *program = prompter->program;
    const struct pack_request *request = prompter->request;
    const struct pack_stage *assembler = program ? pack_speech_assembler(program) : NULL;
    struct pack_speech_prompt built = {.rows = 1, .iterations = PACK_UNKNOWN};
    if (assembler && !assembler->artifact.text)
        return pack_fail(error, PACK_INVALID, "the text-assembly component names no `artifact`");
    if (assembler)
        PACK_TRY(pack_speech_prompt_build(
            arena, pack_file_find(program->directory, assembler->artifact.text),
            prompter->tokenizer, pack_strndup(arena, text.data, text.length), request->instructions,
            request->max_tokens, &built, error));
    else if (program && !program->workflow && pack_map_get(&program->input_index, PACK_IMAGE_INPUT))
        PACK_TRY(pack_image_prompt_encode(prompter, text, &built.ids, error));
    else
        PACK_TRY(pack_prompt_encode(arena, prompter->tokenizer, prompter->directory, text,
                                    request->raw, &built.ids, error));
    *out_prompt = prompt_of(arena, &built.ids, built.rows, built.iterations);
    return PACK_OK;
}

enum pack_status pack_prompts_encode(const struct pack_prompter *prompter,
                                     struct pack_prompts *out_prompts, struct pack_error *error)
{
    struct pack_arena *arena = prompter->arena;
    const struct pack_program *program = prompter->program;
    int64_t context = context_length(program, prompter->request);
    *out_prompts = (struct pack_prompts){0};
    PACK_EACH (text, prompter->request->prompts) {
        struct pack_prompt *prompt = PACK_PUSH(arena, *out_prompts);
        PACK_TRY(pack_prompt_of_text(prompter, *text, prompt, error));
        if (!pack_speech_assembler(program)) /* which has a limit of its own */
            PACK_TRY(pack_prompt_check(prompt->ids, context, PACK_UNKNOWN, error));
    }
    PACK_EACH (ids, prompter->request->token_rows) {
        struct pack_prompt prompt = prompt_of(arena, ids, 1, PACK_UNKNOWN);
        PACK_TRY(pack_prompt_check(prompt.ids, context, vocabulary_width(program), error));
        PACK_APPEND(arena, *out_prompts, prompt);
    }
    return PACK_OK;
}
