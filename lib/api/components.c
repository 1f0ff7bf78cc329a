/* The public list of components. */
#include "discover/inventory.h"

struct pack_components {
    struct pack_arena *arena; /* owns the list itself too */
    const char *path;
    unsigned flags;
    PACK_VEC(struct pack_component) records;
    struct pack_error error;
};

static const char *const *terminated(struct pack_arena *arena, const struct pack_strings *texts)
{
    const char **array = PACK_NEW_ARRAY(arena, const char *, texts->count + 1);
    for (size_t i = 0; i < texts->count; i++)
        array[i] = texts->items[i];
    return array;
}

static const char *const *relative_paths(struct pack_arena *arena, const struct pack_part *part,
                                         const struct pack_files *files)
{
    const char **array = PACK_NEW_ARRAY(arena, const char *, files->count + 1);
    for (size_t i = 0; i < files->count; i++)
        array[i] = pack_file_relative(part->directory, files->items[i]);
    return array;
}

static struct pack_component record_of(struct pack_arena *arena, const struct pack_part *part)
{
    static const char *const statuses[] = {
        [PACK_PART_COMPLETE] = "complete",
        [PACK_PART_INCOMPLETE] = "incomplete",
        [PACK_PART_NOT_A_COMPONENT] = "not-a-component",
    };
    return (struct pack_component){
        .name = part->name,
        .dir = part->directory->name,
        .path = part->directory->path,
        .form = part->form ? part->form : "unknown",
        .role = part->role,
        .found_by = part->found_by,
        .status = statuses[part->status],
        .reason = part->reason,
        .variant_group = part->variant_group,
        .forms = terminated(arena, &part->forms),
        .needs = terminated(arena, &part->needs),
        .files = relative_paths(arena, part, &part->files),
        .support_files = relative_paths(arena, part, &part->support_files),
        .missing_files = relative_paths(arena, part, &part->missing),
        .bytes = part->bytes,
        .total_bytes = part->total_bytes,
        .shared_bytes = part->shared_bytes,
    };
}

static enum pack_status fill(struct pack_arena *arena, void *context, struct pack_error *error)
{
    struct pack_components *list = context;
    struct pack_store *store;
    PACK_TRY(pack_open(arena, list->path, &store, error));
    struct pack_inventory *inventory = pack_discover_units(store);
    PACK_TRY(pack_store_require_whole(store, error));
    pack_discover_parts(inventory);
    PACK_TRY(pack_store_require_whole(store, error));
    PACK_EACH (part, inventory->parts) {
        if ((*part)->status != PACK_PART_NOT_A_COMPONENT || list->flags & PACK_COMPONENTS_ALL)
            PACK_APPEND(arena, list->records, record_of(arena, *part));
    }
    if (!pack_component_count(inventory))
        return pack_fail(error, PACK_INVALID, "no components in %s; looked for " PACK_SOUGHT,
                         list->path);
    return PACK_OK;
}

enum pack_status pack_components_open(const char *path, unsigned flags,
                                      struct pack_components **out_list)
{
    struct pack_arena *arena = pack_arena_create();
    struct pack_components *list = arena ? pack_try_alloc(arena, 1, sizeof *list) : NULL;
    *out_list = list;
    if (!list) {
        pack_arena_destroy(arena);
        return PACK_FAILED;
    }
    *list = (struct pack_components){.arena = arena, .path = path, .flags = flags};
    if (!path)
        return pack_fail(&list->error, PACK_FAILED, "no path was given");
    if (flags & ~PACK_COMPONENTS_ALL)
        return pack_fail(&list->error, PACK_FAILED, "unknown flags %#x", flags);
    enum pack_status status = pack_arena_guard(arena, fill, list, &list->error);
    if (status == PACK_FAILED)
        list->records.count = 0;
    return status;
}

size_t pack_components_count(const struct pack_components *list)
{
    return list ? list->records.count : 0;
}

const struct pack_component *pack_components_at(const struct pack_components *list, size_t index)
{
    return index < pack_components_count(list) ? &list->records.items[index] : NULL;
}

const char *pack_components_error(const struct pack_components *list)
{
    return list ? list->error.message : "out of memory";
}

void pack_components_free(struct pack_components *list)
{
    if (list)
        pack_arena_destroy(list->arena);
}
