#include "store/overlay.h"

#include "store/entry.h"

struct pack_store *pack_store_overlay(struct pack_store *store, struct pack_overlays overlays)
{
    struct pack_arena *arena = store->arena;
    struct pack_store *view = PACK_NEW(arena, struct pack_store);
    *view = *store;
    view->refused = view->overlays = (struct pack_map){0};
    view->problems = (struct pack_problems){0};
    PACK_EACH (problem, store->problems)
        PACK_APPEND(arena, view->problems, *problem);
    PACK_EACH (overlay, overlays) {
        struct pack_entry **key = PACK_NEW(arena, struct pack_entry *);
        *key = pack_file_entry(pack_file_find(store->root, overlay->path));
        *pack_map_slot(arena, &view->overlays, key, sizeof(struct pack_entry *)) = &overlay->bytes;
    }
    pack_store_set_base(view, store->base, store->root->name);
    view->named = store->named ? pack_file_find(view->root, store->named->path) : NULL;
    return view;
}

const struct pack_slice *pack_entry_overlay(const struct pack_store *store,
                                            const struct pack_entry *entry)
{
    return pack_map_get_bytes(&store->overlays, &entry, sizeof(struct pack_entry *));
}

struct pack_file *pack_file_own_target(struct pack_file *file)
{
    struct pack_store *store = file->store;
    const struct pack_entry *entry = pack_file_entry(file);
    if (!pack_entry_is_under(entry, store->base) || (store->cache && file->link))
        return NULL;
    char *path = pack_entry_path(store->arena, entry, store->base);
    struct pack_file *target = pack_file_find(store->root, path + (*path == '/'));
    pack_block_free(path);
    return target;
}
