#include "api/handle.h"

#include <sys/stat.h>

#include "api/remote.h"
#include "store/hub/hub.h"

enum pack_status pack_handle_store(struct pack_handle *pack, struct pack_store **out_store,
                                   struct pack_error *error)
{
    *out_store = pack->store;
    if (*out_store)
        return PACK_OK;
    PACK_TRY(pack_open(pack->object.arena, pack->path, out_store, error));
    pack->store = *out_store;
    pack_tell_revision(pack->call, *out_store, pack->path);
    pack_watch_remote(&pack->call, *out_store, pack->path);
    return PACK_OK;
}

enum pack_status pack_handle_localize(struct pack_handle *pack, struct pack_error *error)
{
    struct pack_store *store = pack->store;
    if (!pack_is_hub_address(pack->path) || (store && !pack_hub_remote_bytes(store)))
        return PACK_OK;
    PACK_TRY(pack_hub_open_snapshot(pack->object.arena, pack->path, &store, error));
    pack_tell_revision(pack->call, store, pack->path);
    pack_handle_forget(pack);
    pack->store = store;
    return PACK_OK;
}

static enum pack_status validate(struct pack_arena *arena, void *context, struct pack_error *error)
{
    struct pack_handle *pack = context;
    struct pack_validate_options options = {.cancelled = &pack->call->options->cancelled};
    struct pack_store *store;
    if (pack_is_hub_address(pack->path))
        PACK_TRY(pack_handle_store(pack, &store, error));
    if (pack->store)
        pack->validation = pack_validate_store(pack->store, pack->path, &options);
    else
        PACK_TRY(pack_validate(arena, pack->path, &options, &pack->validation, error));
    if (pack->validation->inventory)
        pack->store = pack->validation->inventory->store;
    return PACK_OK;
}

/* A validation that is cancelled unwinds to this guard. The pack then lets go of the store that was
 * being read, and so stays fit for later calls. */
enum pack_status pack_handle_validation(struct pack_handle *pack,
                                        const struct pack_validation **out_validation,
                                        struct pack_error *error)
{
    enum pack_status status =
        pack->validation ? PACK_OK : pack_arena_guard(pack->object.arena, validate, pack, error);
    if (status != PACK_OK)
        pack_handle_forget(pack);
    *out_validation = pack->validation;
    return status;
}

enum pack_status pack_handle_contents(struct pack_handle *pack,
                                      const struct pack_validation **out_validation,
                                      struct pack_error *error)
{
    PACK_TRY(pack_handle_validation(pack, out_validation, error));
    const struct pack_sink *sink = &pack->validation->sink;
    if (!pack->validation->inventory)
        return pack_fail(error, sink->undetermined ? PACK_UNSUPPORTED : PACK_INVALID, "%s",
                         sink->diags.items[0]->message);
    return PACK_OK;
}

void pack_handle_forget(struct pack_handle *pack)
{
    pack->store = NULL;
    pack->validation = NULL;
    pack->declared = NULL;
    pack->inventory = NULL;
}

struct opening {
    struct pack_handle *pack;
    const char *path;
};

/* An archive waits, so that a run can load ONNX Runtime first: libarchive brings in the system's
 * libstdc++, which is too old for some builds of it. A hub waits to learn whether a run wants it.
 */
static enum pack_status open_pack(struct pack_arena *arena, void *context, struct pack_error *error)
{
    const struct opening *opening = context;
    if (!opening->path)
        return pack_fail(error, PACK_FAILED, "no path was given");
    opening->pack->path = pack_strdup(arena, opening->path);
    struct stat file;
    struct pack_store *store;
    if (pack_is_hub_address(opening->path) ||
        (stat(opening->path, &file) == 0 && S_ISREG(file.st_mode)))
        return PACK_OK;
    return pack_handle_store(opening->pack, &store, error);
}

enum pack_status pack_handle_open(const char *path, struct pack_handle **out_pack,
                                  struct pack_error *out_error)
{
    struct pack_error error = {"out of memory"};
    struct opening opening = {pack_object_create(sizeof *opening.pack), path};
    enum pack_status status =
        opening.pack ? pack_object_enter(&opening.pack->object, open_pack, &opening, &error)
                     : PACK_FAILED;
    *out_pack = status == PACK_OK ? opening.pack : NULL;
    if (status != PACK_OK)
        pack_handle_free(opening.pack);
    return pack_error_export(status, &error, NULL, out_error);
}

void pack_handle_free(struct pack_handle *pack)
{
    pack_object_release(pack);
}

void pack_handle_remove_temporary(struct pack_handle *pack)
{
    struct pack_store *store = pack ? pack->store : NULL;
    if (store)
        pack_store_remove_temporary(store);
}
