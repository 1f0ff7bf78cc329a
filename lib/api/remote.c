#include "api/remote.h"

#include "discover/focus.h"
#include "store/hub/hub.h"

static enum pack_status on_received(void *context, uint64_t received, struct pack_error *error)
{
    struct pack_api_call *call = *(struct pack_api_call **)context;
    if (!call)
        return PACK_OK;
    pack_call_notify(
        call, (struct pack_event){PACK_EVENT_PROGRESS, "fetching", .done = (size_t)received});
    return pack_options_status(call->options, error);
}

static void tell(struct pack_api_call *call, const char *message)
{
    if (call)
        pack_call_notify(call, (struct pack_event){PACK_EVENT_NOTE, .text = message});
}

void pack_tell_revision(struct pack_api_call *call, struct pack_store *store, const char *path)
{
    struct pack_arena *arena = pack_store_arena(store);
    if (pack_hub_commit(store))
        tell(call, pack_format(arena, "%s is at commit %s", path, pack_hub_commit(store)));
}

void pack_watch_remote(struct pack_api_call **call, struct pack_store *store, const char *path)
{
    struct pack_arena *arena = pack_store_arena(store);
    uint64_t bytes = pack_hub_remote_bytes(store);
    pack_hub_observe(store, on_received, call);
    if (bytes && *call && (*call)->options->validate.deep)
        tell(*call,
             pack_format(arena, "%s: " PACK_OPTION(deep) " will read up to about %s from the hub",
                         path, pack_format_size(arena, bytes)));
}

enum pack_status pack_validate_watched(struct pack_arena *arena, struct pack_api_call **call,
                                       const char *path,
                                       const struct pack_validate_options *options,
                                       struct pack_validation **out_validation,
                                       struct pack_error *error)
{
    if (!pack_is_hub_address(path))
        return pack_validate(arena, path, options, out_validation, error);
    struct pack_store *store;
    PACK_TRY(pack_open(arena, path, &store, error));
    pack_watch_remote(call, store, path);
    if (options->component)
        PACK_TRY(pack_focus_on(store, options->component, error));
    *out_validation = pack_validate_store(store, path, options);
    return PACK_OK;
}
