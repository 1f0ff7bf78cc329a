#include "api/session.h"

#include "discover/provider.h"

static const char *copy(struct pack_arena *arena, const char *text)
{
    return text ? pack_strdup(arena, text) : NULL;
}

enum pack_status pack_call_executor(struct pack_api_call *call, struct pack_arena *arena,
                                    struct pack_handle *pack, struct pack_executor **out_executor)
{
    struct pack_options *options = call->options;
    struct pack_backend_options backend = {copy(arena, options->ort_lib),
                                           copy(arena, options->provider), (int)options->threads};
    struct pack_executor_options choices = {copy(arena, options->component),
                                            pack_backend_load(arena, &backend)};
    const struct pack_validation *validation;
    PACK_TRY(pack_call_progress(call, "validating"));
    PACK_TRY(pack_handle_localize(pack, call->error));
    PACK_TRY(pack_handle_validation(pack, &validation, call->error));
    if (!choices.component && backend.provider && validation->inventory)
        choices.component = pack_variant_for_provider(validation->inventory, backend.provider);
    *out_executor = pack_executor_create(arena, validation, &choices);
    pack_options_attach(options, *out_executor);
    return PACK_OK;
}

static enum pack_status load(struct pack_api_call *call)
{
    struct pack_session *session = call->session;
    struct pack_run_observer observer = {call, .notify = pack_call_notify};
    struct pack_faults refusals = {0};
    PACK_TRY(pack_call_executor(call, session->object.arena, session->pack, &session->executor));
    return pack_executor_load(session->executor, &observer, &refusals, call->error);
}

static enum pack_status adopt(struct pack_arena *arena, void *context, struct pack_error *error)
{
    (void)arena;
    struct pack_session *session = context;
    if (!session->pack)
        return pack_fail(error, PACK_FAILED, "the pack is NULL");
    pack_object_depend(&session->object, &session->pack->object);
    return PACK_OK;
}

enum pack_status pack_session_open(struct pack_handle *pack, struct pack_options *options,
                                   struct pack_session **out_session, struct pack_error *out_error)
{
    struct pack_error error = {"out of memory"};
    struct pack_session *session = pack_object_create(sizeof *session);
    enum pack_status status = PACK_FAILED;
    if (session) {
        session->pack = pack;
        status = pack_object_enter(&session->object, adopt, session, &error);
    }
    struct pack_api_call call = {load, options, .session = session};
    status = status == PACK_OK ? pack_call(&call, NULL, out_error)
                               : pack_error_export(status, &error, NULL, out_error);
    *out_session = status == PACK_OK ? session : NULL;
    if (status != PACK_OK)
        pack_session_free(session);
    return status;
}

void pack_session_free(struct pack_session *session)
{
    pack_object_release(session);
}
