#include "support/memory_store.h"

#include "base/path.h"
#include "store/entry.h"

static struct pack_source open_entry(struct pack_arena *arena, struct pack_store *store,
                                     struct pack_entry *entry)
{
    (void)arena;
    (void)store;
    return pack_memory_source(entry->content);
}

static enum pack_status real_path(struct pack_file *file, const char **out_path,
                                  struct pack_error *error)
{
    (void)out_path;
    return pack_fail(error, PACK_FAILED, "%s is held in memory, not on disk", file->path);
}

struct pack_store *pack_store_in_memory(struct pack_arena *arena)
{
    static const struct pack_store_kind backend = {.open = open_entry, .real_path = real_path};
    struct pack_store *store = pack_store_create(arena, &backend);
    pack_store_set_base(store, store->top, "memory");
    return store;
}

struct pack_file *pack_store_add(struct pack_store *store, const char *path,
                                 struct pack_slice bytes)
{
    struct pack_entry *entry = store->top;
    const char *rest = path;
    for (struct pack_slice part; pack_path_next(&rest, &part);) {
        entry->type = PACK_ENTRY_DIRECTORY;
        entry = pack_entry_child(store, entry, part.data, part.length);
    }
    entry->type = PACK_ENTRY_REGULAR;
    entry->size = bytes.length;
    entry->content = (void *)bytes.data;
    return pack_file_find(store->root, path);
}
