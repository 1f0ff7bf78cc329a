#include "api/remote.h"

#include <string.h>

#include "discover/focus.h"
#include "store/hub/hub.h"

/* The listener is called only on the caller's thread. */
static bool can_tell(const struct pack_api_call *call)
{
    return call && pthread_equal(call->thread, pthread_self());
}

static enum pack_status on_received(void *context, uint64_t received, struct pack_error *error)
{
    static const char phase[] = "fetching";
    const struct pack_api_call *call = *(struct pack_api_call **)context;
    struct pack_event event = {PACK_EVENT_PROGRESS, phase, strlen(phase), .done = (size_t)received};
    return can_tell(call) ? pack_options_notify(call->options, event, error) : PACK_OK;
}

static void tell(const struct pack_api_call *call, struct pack_arena *arena, const char *message)
{
    if (!can_tell(call))
        return;
    const char *note = pack_spell_options(arena, message, call->options->option_prefix);
    struct pack_error cancelled; /* the next read then fails */
    pack_options_notify(call->options,
                        (struct pack_event){PACK_EVENT_NOTE, note, .length = strlen(note)},
                        &cancelled);
}

void pack_tell_revision(const struct pack_api_call *call, struct pack_store *store,
                        const char *path)
{
    struct pack_arena *arena = pack_store_arena(store);
    if (pack_hub_commit(store))
        tell(call, arena, pack_format(arena, "%s is at commit %s", path, pack_hub_commit(store)));
}

void pack_watch_remote(struct pack_api_call **call, struct pack_store *store, const char *path)
{
    struct pack_arena *arena = pack_store_arena(store);
    uint64_t bytes = pack_hub_remote_bytes(store);
    pack_hub_observe(store, on_received, call);
    if (bytes && *call && (*call)->options->validate.deep)
        tell(*call, arena,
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
