/* Inspecting a pack. */
#include "api/handle.h"
#include "config.h"
#include "render/inspect/formats.h"

static enum pack_status inspect(struct pack_api_call *call)
{
    const struct pack_validation *validation;
    PACK_TRY(pack_handle_contents(call->pack, &validation, call->error));
    struct pack_facts *facts = PACK_NEW(call->arena, struct pack_facts);
    PACK_TRY(
        pack_facts_gather(call->arena, validation, call->options->component, facts, call->error));
    if (!facts->models.count)
        return pack_fail(
            call->error, validation->sink.undetermined ? PACK_UNSUPPORTED : PACK_INVALID,
            "%s has no components to inspect; `" PACK_PROGRAM_NAME " validate` says why",
            call->pack->path);
    PACK_EACH (model, facts->models) {
        if (call->options->context > 0)
            model->memory = pack_gather_memory(call->arena, model, call->options->context);
    }
    pack_call_answer(call, pack_facts_formats, facts);
    return PACK_OK;
}

enum pack_status pack_handle_inspect(struct pack_handle *pack, struct pack_options *options,
                                     struct pack_answer **out_answer, struct pack_error *error)
{
    struct pack_api_call call = {inspect, options, pack, .needs = 1};
    return pack_call(&call, out_answer, error);
}
