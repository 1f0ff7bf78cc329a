/* Opening a repository as a store. */
#include "store/hub/hub.h"

#include <string.h>

#include "base/path.h"
#include "store/hub/repository.h"

static enum pack_status real_path(struct pack_file *file, const char **out_path,
                                  struct pack_error *error)
{
    (void)out_path;
    return pack_hub_ask_for_download(file->store->hub, file->store,
                                     "the pack is on the hub, not on disk", error);
}

static enum pack_status choose_base(struct pack_store *store, struct pack_error *error)
{
    const struct pack_hub_address *address = &store->hub->address;
    struct pack_entry *base = store->top, *named = NULL;
    if (pack_store_is_beyond_limit(store))
        pack_store_forget_entries(store);
    else
        base = pack_entry_walk(store, store->top, address->folder);
    if (base->type == PACK_ENTRY_REGULAR) {
        named = base;
        base = base->parent;
    }
    if (base->type != PACK_ENTRY_DIRECTORY)
        return pack_fail(error, PACK_FAILED, "commit %.7s has no folder `%s`; check the name",
                         store->hub->commit, address->folder);
    if (named && !pack_is_one_of(strrchr(named->name, '.'), ".yaml .yml .json .onnx"))
        return pack_fail(error, PACK_FAILED,
                         "`%s` is not a folder, a graph or a metadata file; name the folder that "
                         "holds it, or download it",
                         address->folder);
    const char *top_name = pack_path_name(address->repository);
    if (named)
        pack_store_set_around(store, base, named->name, top_name);
    else
        pack_store_set_base(store, base, base->parent ? base->name : top_name);
    return PACK_OK;
}

static enum pack_status open_remote(struct pack_hub *hub, struct pack_store **out_store,
                                    struct pack_error *error)
{
    static const struct pack_store_kind backend = {.open = pack_hub_open_file,
                                                   .real_path = real_path};
    *out_store = pack_store_create(hub->arena, &backend);
    (*out_store)->hub = hub;
    PACK_TRY(pack_http_open(hub->arena, &hub->settings, &hub->http, error));
    PACK_TRY(pack_hub_list(*out_store, error));
    return choose_base(*out_store, error);
}

/* A hub that is out of reach cannot say what is complete, so then the snapshot is trusted. */
static enum pack_status open_snapshot(struct pack_hub *hub, struct pack_store **out_store,
                                      struct pack_error *error)
{
    struct pack_store *listing;
    enum pack_status status = open_remote(hub, &listing, error);
    if (status == PACK_OK)
        return pack_hub_open_cached(hub, listing, out_store, error);
    struct pack_error ignored;
    return hub->unreachable ? pack_hub_open_cached(hub, NULL, out_store, &ignored) : status;
}

typedef enum pack_status (*opener)(struct pack_hub *, struct pack_store **, struct pack_error *);

static enum pack_status open_address(struct pack_arena *arena, const char *path, opener open_online,
                                     struct pack_store **out_store, struct pack_error *error)
{
    struct pack_hub *hub = PACK_NEW(arena, struct pack_hub);
    *hub = (struct pack_hub){
        .arena = arena,
        .path = pack_strdup(arena, path),
        .settings = pack_hub_read_settings(arena),
    };
    enum pack_status status = pack_hub_parse_address(arena, path, &hub->address, error);
    if (status == PACK_OK)
        status = hub->settings.offline ? pack_hub_open_cached(hub, NULL, out_store, error)
                                       : open_online(hub, out_store, error);
    if (status != PACK_OK)
        pack_error_prefix(error, "%s", path);
    return status;
}

enum pack_status pack_hub_open(struct pack_arena *arena, const char *path,
                               struct pack_store **out_store, struct pack_error *error)
{
    return open_address(arena, path, open_remote, out_store, error);
}

enum pack_status pack_hub_open_snapshot(struct pack_arena *arena, const char *path,
                                        struct pack_store **out_store, struct pack_error *error)
{
    return open_address(arena, path, open_snapshot, out_store, error);
}

const char *pack_hub_commit(const struct pack_store *store)
{
    return store->hub ? store->hub->commit : NULL;
}

static uint64_t bytes_under(const struct pack_entry *entry)
{
    uint64_t bytes = entry->size;
    PACK_EACH (child, entry->children)
        bytes += bytes_under(*child);
    return bytes;
}

uint64_t pack_hub_remote_bytes(const struct pack_store *store)
{
    return store->hub && store->hub->http ? bytes_under(store->base) : 0;
}

void pack_hub_observe(struct pack_store *store, pack_hub_observer observer, void *context)
{
    if (store->hub) {
        store->hub->observer = observer;
        store->hub->observer_context = context;
    }
}
