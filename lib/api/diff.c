/* Comparing two packs. */
#include <math.h>

#include "api/session.h"
#include "render/diff/formats.h"
#include "run/prepare.h"

static enum pack_status outline_of(struct pack_api_call *call, struct pack_handle *pack,
                                   struct pack_outline *out_outline, size_t *out_errors)
{
    const struct pack_validation *validation;
    PACK_TRY(pack_call_progress(call, "validating"));
    if (call->options->run)
        PACK_TRY(pack_handle_localize(pack, call->error));
    PACK_TRY(pack_handle_contents(pack, &validation, call->error));
    *out_errors = pack_sink_count(&validation->sink, PACK_ERROR);
    return pack_outline_gather(call->arena, validation, call->options->validate.deep, out_outline,
                               call->error);
}

static enum pack_status compare_contents(struct pack_api_call *call, struct pack_handle *packs[2],
                                         struct pack_diff *diff)
{
    struct pack_outline outlines[2];
    struct pack_map skipped = {0};
    for (size_t side = 0; side < 2; side++) {
        diff->paths[side] = packs[side]->path;
        PACK_TRY(outline_of(call, packs[side], &outlines[side], &diff->errors[side]));
        PACK_EACH (entry, outlines[side].skipped) {
            if (pack_map_add(call->arena, &skipped, entry->what))
                PACK_APPEND(call->arena, diff->skipped, *entry);
        }
    }
    diff->changes = pack_outlines_compare(call->arena, &outlines[0], &outlines[1]);
    PACK_EACH (change, diff->changes)
        diff->breaking += change->breaking;
    return PACK_OK;
}

/* Each model is let go of before the next is loaded. */
static enum pack_status run_side(struct pack_api_call *call, struct pack_handle *pack,
                                 struct pack_trial *trial)
{
    struct pack_arena *arena = pack_arena_child(call->arena);
    struct pack_executor *executor;
    struct pack_run_observer observer = {call, .notify = pack_call_notify};
    enum pack_status status = pack_call_executor(call, arena, pack, &executor);
    if (status == PACK_OK)
        status = pack_trial_run(trial, executor, &observer, call->error);
    pack_options_attach(call->options, NULL);
    pack_arena_destroy(arena);
    return status;
}

static enum pack_status compare_answers(struct pack_api_call *call, struct pack_handle *packs[2],
                                        struct pack_diff *diff)
{
    const struct pack_options *options = call->options;
    struct pack_runnable runnables[2] = {0};
    struct pack_task task = {options->component, .has_image = options->request.image.data};
    struct pack_faults refusals = {0};
    for (size_t side = 0; side < 2 && !options->request.inputs.count; side++)
        PACK_TRY_IN(pack_run_prepare(call->arena, packs[side]->validation, task, &runnables[side],
                                     &refusals, call->error),
                    call->error, "%s", packs[side]->path);
    const struct pack_program *programs[] = {runnables[0].program, runnables[1].program};
    struct pack_trial *trial;
    PACK_TRY(pack_trial_begin(call->arena, &options->request, runnables[0].unit, programs, &trial,
                              call->error));
    for (size_t side = 0; side < 2; side++)
        PACK_TRY_IN(run_side(call, packs[side], trial), call->error, "%s", packs[side]->path);

    struct pack_agreement *agreement = PACK_NEW(call->arena, struct pack_agreement);
    *agreement = pack_trial_result(trial);
    if (!agreement->positions)
        return pack_fail(
            call->error, PACK_UNSUPPORTED,
            "the packs give neither tokens nor float outputs of the same name and shape");
    diff->agreement = agreement;
    bool by_tokens = !isnan(agreement->top1);
    double figure = by_tokens ? agreement->top1 : agreement->cosine;
    if (options->min_agreement > 0 && figure < options->min_agreement)
        return pack_fail(
            call->error, PACK_INVALID, "%s is %.3f, below the %g of " PACK_OPTION(min_agreement),
            by_tokens ? "top-1 agreement" : "cosine similarity", figure, options->min_agreement);
    return PACK_OK;
}

static enum pack_status compare(struct pack_api_call *call)
{
    const struct pack_options *options = call->options;
    const struct pack_request *request = &options->request;
    if (!options->run &&
        (options->min_agreement > 0 || request->prompts.count || request->token_rows.count ||
         request->inputs.count || request->image.data || request->audio.data))
        return pack_fail(call->error, PACK_FAILED, "a request or %s needs %s",
                         PACK_OPTION(min_agreement), PACK_OPTION(run));
    struct pack_handle *packs[] = {call->pack, call->other_pack};
    struct pack_diff *diff = PACK_NEW(call->arena, struct pack_diff);
    PACK_TRY(compare_contents(call, packs, diff));
    enum pack_status status = options->run ? compare_answers(call, packs, diff) : PACK_OK;
    if (status == PACK_FAILED)
        return status;
    if (status != PACK_OK)
        diff->failure = pack_strdup(call->arena, call->error->message);
    else
        *call->error->message = '\0';
    pack_call_answer(call, pack_diff_formats, diff);
    return diff->breaking ? PACK_INVALID : status;
}

enum pack_status pack_handle_diff(struct pack_handle *old_pack, struct pack_handle *new_pack,
                                  struct pack_options *options, struct pack_answer **out_answer,
                                  struct pack_error *error)
{
    struct pack_api_call call = {compare, options, old_pack, new_pack, .needs = 2};
    return pack_call(&call, out_answer, error);
}
