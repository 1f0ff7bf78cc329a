/* The stored tree, and the resolution of links in it. */
#include "store/entry.h"

#include <string.h>

#include "base/path.h"
#include "store/limits.h"

bool pack_name_is_clutter(const char *name)
{
    return pack_starts_with(name, "._") ||
           pack_is_one_of(name, ".DS_Store .git __MACOSX Thumbs.db desktop.ini");
}

struct pack_entry *pack_entry_child(struct pack_store *store, struct pack_entry *directory,
                                    const char *name, size_t length)
{
    struct pack_entry *child = pack_map_get_bytes(&directory->child_index, name, length);
    if (child)
        return child;
    child = PACK_NEW(store->arena, struct pack_entry);
    child->parent = directory;
    child->name = pack_strndup(store->arena, name, length);
    pack_map_put(store->arena, &directory->child_index, child->name, child);
    PACK_APPEND(store->arena, directory->children, child);
    if (store->backend->inspect && directory->type == PACK_ENTRY_DIRECTORY)
        store->backend->inspect(store, child);
    return child;
}

struct pack_entry *pack_entry_place(struct pack_store *store, const char *path)
{
    struct pack_entry *entry = store->top;
    for (struct pack_slice part; pack_path_next(&path, &part);) {
        if (entry->type == PACK_ENTRY_MISSING) {
            entry->type = PACK_ENTRY_DIRECTORY;
            pack_store_count_entry(store);
        }
        if (entry->type != PACK_ENTRY_DIRECTORY)
            return NULL;
        entry = pack_entry_child(store, entry, part.data, part.length);
    }
    return entry;
}

static struct pack_entry *dead_end(struct pack_store *store, struct pack_entry *parent,
                                   enum pack_entry_type type)
{
    struct pack_entry *entry = PACK_NEW(store->arena, struct pack_entry);
    *entry = (struct pack_entry){.parent = parent, .name = "", .type = type};
    return entry;
}

static struct pack_entry *follow(struct pack_store *store, struct pack_entry *entry, int hops);

static struct pack_entry *walk(struct pack_store *store, struct pack_entry *place, const char *path,
                               int hops)
{
    bool on_disk = store->backend->inspect != NULL;
    if (path[0] == '/')
        place = on_disk ? store->top : dead_end(store, NULL, PACK_ENTRY_FOREIGN);
    for (struct pack_slice part; pack_path_next(&path, &part);) {
        if (place->type == PACK_ENTRY_REGULAR || place->type == PACK_ENTRY_SPECIAL)
            return dead_end(store, place, PACK_ENTRY_MISSING);
        if (place->type != PACK_ENTRY_DIRECTORY)
            return place;
        if (!pack_path_is_parent(part))
            place = follow(store, pack_entry_child(store, place, part.data, part.length), hops);
        else if (place->parent)
            place = place->parent;
        else if (!on_disk)
            return dead_end(store, NULL, PACK_ENTRY_FOREIGN);
    }
    return place;
}

static struct pack_entry *follow(struct pack_store *store, struct pack_entry *entry, int hops)
{
    if (entry->type != PACK_ENTRY_LINK)
        return entry;
    if (entry->resolving || hops == PACK_MAX_LINK_HOPS)
        return dead_end(store, entry->parent, PACK_ENTRY_LOOP);
    if (!entry->target) {
        entry->resolving = true;
        entry->target = walk(store, entry->parent, entry->link, hops + 1);
        entry->resolving = false;
    }
    return entry->target;
}

struct pack_entry *pack_entry_follow(struct pack_store *store, struct pack_entry *entry)
{
    return follow(store, entry, 0);
}

struct pack_entry *pack_entry_walk(struct pack_store *store, struct pack_entry *directory,
                                   const char *path)
{
    return walk(store, directory, path, 0);
}

bool pack_entry_is_under(const struct pack_entry *entry, const struct pack_entry *ancestor)
{
    while (entry && entry != ancestor)
        entry = entry->parent;
    return entry != NULL;
}

char *pack_entry_path(struct pack_arena *arena, const struct pack_entry *entry,
                      const struct pack_entry *ancestor)
{
    size_t length = 0;
    for (const struct pack_entry *step = entry; step != ancestor; step = step->parent)
        length += 1 + strlen(step->name);
    char *path = pack_block_resize(arena, NULL, length + 1);
    path[length] = '\0';
    for (const struct pack_entry *step = entry; step != ancestor; step = step->parent) {
        size_t size = strlen(step->name);
        length -= size + 1;
        path[length] = '/';
        memcpy(path + length + 1, step->name, size);
    }
    return path;
}
