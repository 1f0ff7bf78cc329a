/* Validating one open pack, or many paths. */
#include "api/handle.h"
#include "api/jobs.h"
#include "api/remote.h"
#include "base/option.h"
#include "discover/containing.h"
#include "render/findings/formats.h"
#include "runtime/target.h"

static enum pack_status answer(struct pack_api_call *call, struct pack_outcomes found)
{
    struct pack_outcomes *outcomes = PACK_NEW(call->arena, struct pack_outcomes);
    *outcomes = found;
    PACK_EACH (outcome, found)
        pack_call_add_diagnostics(call, outcome);
    pack_call_answer(call, pack_outcomes_formats, outcomes);
    *call->error->message = '\0';
    return pack_outcomes_status(found);
}

enum pack_status pack_call_validate_options(struct pack_api_call *call,
                                            struct pack_validate_options *out)
{
    *out = call->options->validate;
    out->component = call->options->component;
    out->cancelled = &call->options->cancelled;
    struct pack_target *target = PACK_NEW(call->arena, struct pack_target);
    PACK_EACH (text, call->options->targets) {
        PACK_TRY(pack_target_add(call->arena, target, *text, call->error));
        out->target = target;
    }
    if (out->metadata_only && out->deep)
        return pack_fail(call->error, PACK_FAILED,
                         PACK_OPTION(metadata_only) " contradicts " PACK_OPTION(deep));
    return PACK_OK;
}

/* Only the default validation is kept with the pack. Any other reads it anew, and lets go of all
 * that it has read. */
static enum pack_status validate_pack(struct pack_api_call *call)
{
    const struct pack_options *options = call->options;
    struct pack_validate_options depth;
    PACK_TRY(pack_call_validate_options(call, &depth));
    struct pack_arena *scratch = pack_arena_child(call->arena);
    struct pack_validation *fresh = NULL;
    const struct pack_validation *kept = NULL;
    if (depth.metadata_only || depth.deep || depth.target || options->component)
        PACK_TRY(pack_validate_watched(scratch, &call->pack->call, call->pack->path, &depth, &fresh,
                                       call->error));
    else
        PACK_TRY(pack_handle_validation(call->pack, &kept, call->error));
    struct pack_outcome *outcome = PACK_NEW(call->arena, struct pack_outcome);
    *outcome = pack_outcome_of(call->arena, fresh ? fresh : kept, &options->filter,
                               options->option_prefix);
    pack_arena_destroy(scratch);
    return answer(call, (struct pack_outcomes){outcome, 1});
}

enum pack_status pack_handle_validate(struct pack_handle *pack, struct pack_options *options,
                                      struct pack_answer **out_answer, struct pack_error *error)
{
    struct pack_api_call call = {validate_pack, options, pack, .needs = 1};
    return pack_call(&call, out_answer, error);
}

static enum pack_status validate_paths(struct pack_api_call *call)
{
    const struct pack_strings *given = call->argument;
    struct pack_strings paths = {0};
    PACK_EACH (path, *given) {
        if (*path)
            PACK_APPEND(call->arena, paths, pack_strdup(call->arena, *path));
    }
    if (!paths.count || paths.count < given->count)
        return pack_fail(call->error, PACK_FAILED, "no path was given");
    struct pack_validate_options depth;
    PACK_TRY(pack_call_validate_options(call, &depth));
    if (call->options->containing)
        paths = pack_find_containing(call->arena, &paths);
    return answer(call, pack_validate_batch(call, &paths, &depth));
}

enum pack_status pack_validate_paths(const char *const *paths, size_t count,
                                     struct pack_options *options, struct pack_answer **out_answer,
                                     struct pack_error *error)
{
    struct pack_strings given = {(const char **)paths, count, count};
    struct pack_api_call call = {validate_paths, options, .argument = &given};
    return pack_call(&call, out_answer, error);
}
