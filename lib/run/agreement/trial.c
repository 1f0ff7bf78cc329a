/* What two models are asked, and in which order. */
#include <inttypes.h>
#include <math.h>

#include "base/option.h"
#include "base/text.h"
#include "run/agreement/scores.h"
#include "run/agreement/vectors.h"
#include "text/prompt.h"

#define QUESTION "Explain in a few sentences why the sky is blue."

enum {
    SAMPLE_TOKENS = 512,
    MOST_PREFIXES = 48, /* that are each run, where a graph gives only its last position's logits */
    GREEDY_TOKENS = 48,
    OPENING_TOKENS = 8, /* of the sample, as a prompt where there is no tokenizer */
    SHOWN_TOKENS = 8,   /* on each side of the place where greedy text parts */
};

struct pack_trial {
    struct pack_arena *arena;
    struct pack_tokenizer *tokenizer; /* the old pack's, or NULL */
    struct pack_request request;      /* whose generation or outputs are compared */
    struct pack_ids tokens;           /* whose logits are; may be empty */
    struct pack_scores *scores;
    const struct pack_run_observer *observer; /* of the model that is running */
    size_t side;                              /* 0 while the old model runs, then 1 */
    struct pack_ids generated[2];
    struct pack_map vectors;
    struct pack_agreement agreement;
};

static int64_t shorter_context(const struct pack_program *const programs[2])
{
    int64_t context = INT64_MAX;
    for (size_t i = 0; i < 2; i++) {
        if (programs[i]->context_length > 0 && programs[i]->context_length < context)
            context = programs[i]->context_length;
    }
    return context;
}

/* Without a tokenizer, bytes stand for tokens. */
static enum pack_status encode(struct pack_trial *trial, const struct pack_program *program,
                               struct pack_slice text, struct pack_ids *ids,
                               struct pack_error *error)
{
    if (trial->tokenizer)
        return pack_tokenizer_encode(trial->arena, trial->tokenizer, text, true, ids, error);
    int64_t width = program->geometry->vocabulary.value;
    for (size_t i = 0; i < text.length; i++)
        PACK_APPEND(trial->arena, *ids, (unsigned char)text.data[i] % (width > 0 ? width : 256));
    return PACK_OK;
}

/* An encoder gets each prompt, or else each sentence of the sample, as a row. */
static enum pack_status choose_rows(struct pack_trial *trial, const struct pack_request *given,
                                    const struct pack_program *program, struct pack_error *error)
{
    struct pack_request *request = &trial->request;
    PACK_EACH (ids, given->token_rows)
        PACK_APPEND(trial->arena, request->token_rows, *ids);
    PACK_EACH (prompt, given->prompts)
        PACK_TRY(
            encode(trial, program, *prompt, PACK_PUSH(trial->arena, request->token_rows), error));
    for (const char *line = request->token_rows.count ? "" : pack_sample_text; *line;) {
        struct pack_slice text = {line, strcspn(line, "\n")};
        PACK_TRY(encode(trial, program, text, PACK_PUSH(trial->arena, request->token_rows), error));
        line += text.length + 1;
    }
    return PACK_OK;
}

static void cut(struct pack_ids *ids, int64_t most)
{
    if (most > 0 && ids->count > (uint64_t)most)
        ids->count = (size_t)most;
}

/* A generator is scored on the text as it stands, and answers it as a user's turn. */
static enum pack_status choose_text(struct pack_trial *trial, const struct pack_request *given,
                                    const struct pack_unit *unit,
                                    const struct pack_program *const programs[2],
                                    struct pack_error *error)
{
    struct pack_arena *arena = trial->arena;
    struct pack_ids *prompt = PACK_PUSH(arena, trial->request.token_rows);
    bool has_prompt = given->prompts.count, is_own = has_prompt || given->token_rows.count;
    if (given->prompts.count + given->token_rows.count > 1)
        return pack_fail(error, PACK_FAILED,
                         "give one " PACK_OPTION(prompt) " or one " PACK_OPTION(tokens));
    if (given->token_rows.count)
        trial->tokens = given->token_rows.items[0];
    else
        PACK_TRY(encode(trial, programs[0],
                        has_prompt ? given->prompts.items[0] : pack_text_of(pack_sample_text),
                        &trial->tokens, error));
    if (trial->tokenizer && !given->token_rows.count)
        PACK_TRY(pack_prompt_encode(arena, trial->tokenizer, unit->tokenizer->parent,
                                    has_prompt ? given->prompts.items[0] : pack_text_of(QUESTION),
                                    given->raw, prompt, error));
    else
        *prompt = trial->tokens;
    if (!is_own) {
        cut(&trial->tokens, SAMPLE_TOKENS);
        cut(prompt, trial->tokenizer ? PACK_UNKNOWN : OPENING_TOKENS);
    }
    cut(&trial->tokens, shorter_context(programs) - 1);
    cut(prompt, shorter_context(programs) - 1);
    bool follows_encoder = programs[0]->start_id != PACK_UNKNOWN && !programs[0]->workflow;
    return pack_scores_create(arena, &trial->tokens, !follows_encoder, &trial->scores, error);
}

static bool takes_tokens(const struct pack_program *program)
{
    PACK_EACH (input, program->inputs) {
        if (pack_streq(input->role.text, "prompt_tokens"))
            return true;
    }
    return program->kind == PACK_PROGRAM_ENCODER;
}

enum pack_status pack_trial_begin(struct pack_arena *arena, const struct pack_request *given,
                                  const struct pack_unit *unit,
                                  const struct pack_program *const programs[2],
                                  struct pack_trial **out_trial, struct pack_error *error)
{
    struct pack_trial *trial = *out_trial = PACK_NEW(arena, struct pack_trial);
    *trial = (struct pack_trial){arena, .request = PACK_REQUEST_INIT,
                                 .agreement = {0, NAN, NAN, {NAN, NAN}, NAN, .least_cosine = NAN}};
    if (unit && pack_file_is_usable(unit->tokenizer))
        PACK_TRY(pack_tokenizer_load(unit->tokenizer, &trial->tokenizer, error));
    if (given->inputs.count || given->image.data || given->audio.data) {
        trial->request = *given;
        return PACK_OK;
    }
    if (!unit || !takes_tokens(programs[0]))
        return pack_fail(error, PACK_FAILED, "the packs take no text; give %s, %s or %s",
                         PACK_OPTION(audio), PACK_OPTION(image), PACK_OPTION(request));
    trial->request.adapters = given->adapters;
    if (programs[0]->kind == PACK_PROGRAM_ENCODER)
        return choose_rows(trial, given, programs[0], error);
    trial->request.max_tokens =
        given->max_tokens == PACK_UNKNOWN ? GREEDY_TOKENS : given->max_tokens;
    return choose_text(trial, given, unit, programs, error);
}

struct scoring {
    struct pack_trial *trial;
    size_t rows;        /* of logits, so far */
    size_t first, most; /* the position of the first row, and how many rows count */
};

static enum pack_status take_logits(void *context, const float *logits, size_t width,
                                    struct pack_error *error)
{
    struct scoring *scoring = context;
    size_t row = scoring->rows++;
    if (row >= scoring->most || width == 0)
        return PACK_OK;
    return (scoring->trial->side ? pack_scores_compare : pack_scores_keep)(
        scoring->trial->scores, scoring->first + row, logits, width, error);
}

/* The notes of these runs would only repeat those of the first. */
static void pass_on_progress(void *context, struct pack_event event)
{
    if (event.kind == PACK_EVENT_PROGRESS)
        pack_run_notify(((struct scoring *)context)->trial->observer, event);
}

/* Runs the first `length` tokens, for one step. */
static enum pack_status run_prefix(struct scoring *scoring, struct pack_executor *executor,
                                   size_t length, struct pack_error *error)
{
    struct pack_trial *trial = scoring->trial;
    struct pack_arena *scratch = pack_arena_child(trial->arena);
    struct pack_request request = PACK_REQUEST_INIT;
    request.adapters = trial->request.adapters;
    request.max_tokens = 1;
    PACK_APPEND(scratch, request.token_rows,
                (struct pack_ids){trial->tokens.items, length, length});
    struct pack_run_observer observer = {scoring, pass_on_progress, .logits = take_logits};
    enum pack_status status = pack_executor_run(scratch, executor, &request, &observer,
                                                PACK_NEW(scratch, struct pack_result), error);
    pack_arena_destroy(scratch);
    return status;
}

/* A probe tells whether the model gives logits for every position of a prompt. */
static enum pack_status score(struct pack_trial *trial, struct pack_executor *executor,
                              struct pack_error *error)
{
    size_t count = trial->tokens.count, length = count < 4 ? count : 4;
    struct scoring probe = {.trial = trial};
    PACK_TRY(run_prefix(&probe, executor, length, error));
    if (probe.rows >= length)
        return run_prefix(&(struct scoring){trial, .most = count}, executor, count, error);
    size_t stride = (count + MOST_PREFIXES - 1) / MOST_PREFIXES;
    for (size_t end = stride; probe.rows > 0 && end <= count; end += stride)
        PACK_TRY(run_prefix(&(struct scoring){trial, 0, end - 1, 1}, executor, end, error));
    return PACK_OK;
}

enum pack_status pack_trial_run(struct pack_trial *trial, struct pack_executor *executor,
                                const struct pack_run_observer *observer, struct pack_error *error)
{
    struct pack_arena *scratch = pack_arena_child(trial->arena);
    struct pack_result result = {0};
    trial->observer = observer;
    enum pack_status status =
        pack_executor_run(scratch, executor, &trial->request, observer, &result, error);
    if (status == PACK_OK && result.generations.count) {
        trial->agreement.generated = true;
        pack_ids_append(trial->arena, &trial->generated[trial->side],
                        &result.generations.items[0].tokens);
    } else if (status == PACK_OK && trial->side == 0) {
        trial->vectors = pack_vectors_keep(trial->arena, &result);
    } else if (status == PACK_OK) {
        pack_vectors_compare(&trial->vectors, &result, &trial->agreement);
    }
    pack_arena_destroy(scratch);
    if (status == PACK_OK && trial->tokens.count && trial->agreement.generated)
        status = score(trial, executor, error);
    trial->side++;
    return status;
}

static const char *excerpt(const struct pack_trial *trial, const struct pack_ids *all, size_t start,
                           size_t end)
{
    struct pack_ids ids = {0};
    struct pack_buffer numbers = {.arena = trial->arena};
    for (size_t i = start; i < end && i < all->count; i++) {
        PACK_APPEND(trial->arena, ids, all->items[i]);
        pack_buffer_printf(&numbers, "%s%" PRId64, i > start ? "," : "", all->items[i]);
    }
    return trial->tokenizer
               ? pack_tokenizer_decode(trial->arena, trial->tokenizer, &ids, false).data
               : pack_buffer_text(&numbers);
}

struct pack_agreement pack_trial_result(const struct pack_trial *trial)
{
    struct pack_agreement agreement = trial->agreement;
    const struct pack_ids *old = &trial->generated[0], *new = &trial->generated[1];
    size_t alike = 0;
    while (alike < old->count && alike < new->count && old->items[alike] == new->items[alike])
        alike++;
    agreement.alike = alike;
    agreement.parted = alike < old->count && alike < new->count;
    agreement.common = excerpt(trial, old, alike > SHOWN_TOKENS ? alike - SHOWN_TOKENS : 0, alike);
    agreement.continuations[0] = excerpt(trial, old, alike, alike + SHOWN_TOKENS);
    agreement.continuations[1] = excerpt(trial, new, alike, alike + SHOWN_TOKENS);
    if (trial->scores)
        pack_scores_sum_up(trial->scores, &agreement);
    /* Without logits, the models are known to have had the same past only up to where they part. */
    if (!agreement.positions && alike + agreement.parted > 0) {
        agreement.positions = alike + agreement.parted;
        agreement.top1 = (double)alike / (double)agreement.positions;
    }
    return agreement;
}
