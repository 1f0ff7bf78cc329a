/* Mending a pack. */
#include "render/fix.h"
#include "api/handle.h"
#include "api/remote.h"

static bool is_shown(const void *filter, const struct pack_rule *rule)
{
    return pack_filter_shows(filter, rule);
}

static enum pack_status fix(struct pack_api_call *call)
{
    const struct pack_options *options = call->options;
    const char *path = call->pack->path;
    struct pack_validate_options *depth = PACK_NEW(call->arena, struct pack_validate_options);
    PACK_TRY(pack_call_validate_options(call, depth));
    if (options->write)
        PACK_TRY(pack_require_writable(call->arena, path, call->error));
    struct pack_validation *validation;
    PACK_TRY(pack_validate_watched(call->arena, &call->pack->call, path, depth, &validation,
                                   call->error));

    struct pack_fix_report *report = PACK_NEW(call->arena, struct pack_fix_report);
    report->fix =
        pack_plan_fix(validation, &(struct pack_fix_options){depth, is_shown, &options->filter});
    report->outcome = pack_outcome_of(call->arena, report->fix.validation, &options->filter,
                                      options->option_prefix);
    report->written = options->write && report->fix.drafts.count;
    if (report->written) {
        PACK_TRY(pack_write_drafts(validation->inventory->store, report->fix.drafts, call->error));
        pack_handle_forget(call->pack);
    }
    pack_call_add_diagnostics(call, &report->outcome);
    pack_call_answer(call, pack_fix_formats, report);
    *call->error->message = '\0';
    return report->outcome.status;
}

enum pack_status pack_handle_fix(struct pack_handle *pack, struct pack_options *options,
                                 struct pack_answer **out_answer, struct pack_error *error)
{
    struct pack_api_call call = {fix, options, pack, .needs = 1};
    return pack_call(&call, out_answer, error);
}
