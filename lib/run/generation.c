/* Following the tokens of a run. */
#include "run/generation.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/clock.h"

struct moment {
    double time, backend;
};

struct following {
    const struct pack_follower *follower;
    struct pack_machine *machine;
    const struct pack_output *output;
    PACK_VEC(struct pack_ids) rows; /* more than one only if the pack itself makes rows */
    struct pack_detokenizer *detokenizer;
    size_t shown; /* tokens of the row being shown */
    struct moment first, last;
    size_t first_count; /* tokens that came at the first moment */
};

static const struct pack_output *token_output(const struct pack_program *program)
{
    PACK_EACH (output, program->outputs) {
        if (pack_streq(output->role.text, "tokens") &&
            pack_dtype_is_integer(output->contract.type.dtype))
            return output;
    }
    return NULL;
}

/* Tokens that may yet be replaced cannot be shown. */
static bool can_stream(const struct pack_program *program, const struct pack_output *output)
{
    PACK_EACH (step, program->emits) {
        if ((*step)->emit.output == output && (*step)->emit.mode == PACK_EMIT_REPLACE)
            return false;
    }
    return true;
}

static void show(const struct following *following, struct pack_slice text)
{
    if (text.length > 0)
        pack_run_notify(following->follower->observer,
                        (struct pack_event){PACK_EVENT_TEXT, text.data, .length = text.length});
}

static void show_new_tokens(struct following *following, const struct pack_ids *ids)
{
    const struct pack_follower *follower = following->follower;
    if (follower->tokenizer && !following->detokenizer)
        following->detokenizer =
            pack_detokenizer_create(follower->arena, follower->tokenizer, true);
    for (; following->shown < ids->count; following->shown++) {
        int64_t id = ids->items[following->shown];
        char digits[24];
        int length = snprintf(digits, sizeof digits, "%s%" PRId64, following->shown ? "," : "", id);
        show(following, following->detokenizer ? pack_detokenizer_push(following->detokenizer, id)
                                               : (struct pack_slice){digits, (size_t)length});
    }
}

static void show_row_end(struct following *following, const struct pack_ids *ids)
{
    show_new_tokens(following, ids);
    if (following->detokenizer)
        show(following, pack_detokenizer_finish(following->detokenizer));
    following->detokenizer = NULL;
    following->shown = 0;
    pack_run_notify(following->follower->observer, (struct pack_event){PACK_EVENT_END, .text = ""});
}

static void take_tokens(void *context, const struct pack_output *output, size_t row,
                        const struct pack_tensor *piece)
{
    struct following *following = context;
    struct pack_arena *arena = following->follower->arena;
    if (output != following->output || piece->count == 0)
        return;
    while (following->rows.count <= row)
        PACK_APPEND(arena, following->rows, (struct pack_ids){0});
    struct pack_ids *ids = &following->rows.items[row];
    for (size_t i = 0; i < piece->count; i++)
        PACK_APPEND(arena, *ids, pack_tensor_int(piece, i));
    if (row > 0)
        return;
    following->last = (struct moment){pack_clock_seconds(), following->machine->backend_seconds};
    if (following->first_count == 0) {
        following->first = following->last;
        following->first_count = piece->count;
    }
    if (following->follower->observer->streams)
        show_new_tokens(following, ids);
}

static enum pack_status take_logits(void *context, const struct pack_tensor *logits)
{
    const struct following *following = context;
    const struct pack_run_observer *observer = following->follower->observer;
    size_t width = logits->rank ? (size_t)logits->dims[logits->rank - 1] : 1;
    float *scores = pack_block_resize(following->follower->arena, NULL, width * sizeof *scores);
    for (size_t start = 0; start < logits->count; start += width) {
        for (size_t id = 0; id < width; id++)
            scores[id] = (float)pack_tensor_real(logits, start + id);
        PACK_TRY(observer->logits(observer->context, scores, width, following->machine->error));
    }
    pack_block_free(scores);
    return PACK_OK;
}

/* Older workflows take their end ids through inputs without a role, under customary names. */
static const struct pack_tensor *end_input(const struct following *following, enum pack_role role,
                                           const char *customary_name)
{
    const struct pack_machine *machine = following->machine;
    const struct pack_tensor *tensor =
        pack_binder_tensor(following->follower->binder, machine, role);
    PACK_EACH (input, machine->program->inputs) {
        if (!tensor && pack_streq(input->source_name.text, customary_name))
            tensor = pack_machine_peek(machine, input->self.value);
    }
    return tensor;
}

static bool is_end_token(const struct following *following, int64_t token)
{
    const struct pack_tensor *ids = end_input(following, PACK_ROLE_END_IDS, "eos_ids");
    const struct pack_tensor *counts = end_input(following, PACK_ROLE_END_COUNTS, "eos_lengths");
    if (!ids)
        ids = following->follower->binder->roles->values[PACK_ROLE_END_IDS].fallback;
    int64_t count = counts && counts->count ? pack_tensor_int(counts, 0) : INT64_MAX;
    for (size_t i = 0; i < ids->count && (int64_t)i < count; i++) {
        if (pack_tensor_int(ids, i) == token)
            return true;
    }
    return false;
}

static void add_generation(const struct following *following, struct pack_ids tokens)
{
    const struct pack_follower *follower = following->follower;
    struct pack_arena *arena = follower->arena;
    struct pack_generation *generation = PACK_PUSH(arena, follower->result->generations);
    generation->tokens = tokens;
    generation->ended = tokens.count > 0 && is_end_token(following, tokens.items[tokens.count - 1]);
    if (follower->tokenizer)
        generation->text = pack_tokenizer_decode(arena, follower->tokenizer, &tokens, true);
    const struct pack_tensor *prompt =
        pack_binder_tensor(follower->binder, following->machine, PACK_ROLE_PROMPT);
    for (size_t i = 0; prompt && i < prompt->count; i++)
        PACK_APPEND(arena, generation->prompt, pack_tensor_int(prompt, i));
    PACK_EACH (selected, following->machine->selection) {
        struct pack_adapter_choice choice = {selected->adapter->lora->name.text, selected->scale};
        PACK_APPEND(arena, generation->adapters, choice);
    }
}

static void add_timing(const struct following *following, double start)
{
    struct pack_timing *timing = &following->follower->result->timing;
    if (following->first_count == 0)
        return;
    if (timing->first_token == 0)
        timing->first_token = following->first.time - start;
    timing->decode += following->last.time - following->first.time;
    timing->decode_backend += following->last.backend - following->first.backend;
    timing->decode_tokens += following->rows.items[0].count - following->first_count;
}

/* Says so when the context, and not the budget that was asked for, ended the generation. */
static enum pack_status explain_cap(const struct following *following)
{
    const struct pack_follower *follower = following->follower;
    const struct pack_machine *machine = following->machine;
    const struct pack_generation *generation =
        &follower->result->generations.items[follower->result->generations.count - 1];
    if (machine->capped == 0)
        return pack_fail(machine->error, PACK_FAILED,
                         "the prompt has %zu tokens, which leaves the model's context no room",
                         generation->prompt.count);
    if (machine->capped != PACK_UNKNOWN && !generation->ended)
        pack_run_note(follower->observer,
                      pack_format(follower->arena, "the context is full after %" PRId64 " token%s",
                                  machine->capped, pack_plural(machine->capped)));
    return PACK_OK;
}

enum pack_status pack_follow(const struct pack_follower *follower, struct pack_machine *machine)
{
    const struct pack_program *program = machine->program;
    struct following following = {follower, machine, .output = token_output(program)};
    follower->result->token_output = following.output;
    bool streams = following.output && can_stream(program, following.output);
    machine->on_emit = streams ? take_tokens : NULL;
    machine->on_logits = follower->observer->logits ? take_logits : NULL;
    machine->context = &following;
    double start = pack_clock_seconds();
    enum pack_status status = pack_machine_run(machine);
    machine->context = NULL;
    follower->result->timing.backend += machine->backend_seconds;
    if (status != PACK_OK || !following.output)
        return status;

    struct pack_tensors rows = pack_machine_output(machine, following.output);
    for (size_t row = 0; !streams && row < rows.count; row++)
        take_tokens(&following, following.output, row, rows.items[row]);
    while (following.rows.count < rows.count || following.rows.count == 0)
        PACK_APPEND(follower->arena, following.rows, (struct pack_ids){0});
    add_timing(&following, start);
    PACK_EACH (ids, following.rows) {
        add_generation(&following, *ids);
        if (machine->capped != 0 && follower->observer->streams)
            show_row_end(&following, ids);
    }
    return explain_cap(&following);
}
