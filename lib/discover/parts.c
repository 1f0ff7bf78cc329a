/* Discovery from end to end: the layouts in turn, then order and sizes. */
#include "base/number.h"
#include "discover/focus.h"
#include "discover/layouts.h"
#include "discover/role.h"

typedef void (*scanner)(struct pack_inventory *inventory, struct pack_folder *folder);

static int rank_of(const struct pack_part *part)
{
    bool text = pack_streq(part->role, "text");
    if (pack_streq(part->role, "adapter"))
        return 5;
    if (part->directory == part->unit->directory && !pack_streq(part->form, "builtin"))
        return text ? 0 : 1;
    if (!pack_streq(part->found_by, "scan"))
        return text ? 2 : 3;
    return 4;
}

struct ranked {
    struct pack_part *part;
    size_t keys[5];
};

static int compare_ranked(const void *left, const void *right)
{
    const struct ranked *a = left, *b = right;
    for (size_t i = 0; i < PACK_COUNT_OF(a->keys); i++) {
        if (a->keys[i] != b->keys[i])
            return a->keys[i] < b->keys[i] ? -1 : 1;
    }
    return 0;
}

static size_t folder_position(const struct pack_inventory *inventory,
                              const struct pack_file *directory)
{
    const struct pack_folder *folder = pack_map_get(&inventory->folder_index, directory->path);
    return folder ? folder->position : 0;
}

/* Unit by unit: the decoder, the rest of what the manifest names in its order, then the scan's. */
static void put_in_order(struct pack_inventory *inventory)
{
    size_t count = inventory->parts.count;
    struct ranked *ranked = PACK_NEW_ARRAY(inventory->arena, struct ranked, count);
    for (size_t i = 0; i < count; i++) {
        struct pack_part *part = inventory->parts.items[i];
        bool scanned = pack_streq(part->found_by, "scan");
        ranked[i] = (struct ranked){
            part,
            {part->status == PACK_PART_NOT_A_COMPONENT,
             folder_position(inventory, part->unit->directory), (size_t)rank_of(part),
             scanned ? 1 + folder_position(inventory, part->directory) : 0, i},
        };
    }
    pack_sort(ranked, count, sizeof *ranked, compare_ranked);
    for (size_t i = 0; i < count; i++)
        inventory->parts.items[i] = ranked[i].part;
}

/* Sparse files can claim any size, so sums stop at the top. */
static void add_size(uint64_t *sum, uint64_t size)
{
    if (!pack_add_fits(*sum, size, sum) || *sum > INT64_MAX)
        *sum = INT64_MAX;
}

static void measure(struct pack_arena *arena, struct pack_map *counted, struct pack_part *part,
                    const struct pack_files *files)
{
    PACK_EACH (file, *files) {
        add_size(&part->total_bytes, (*file)->size);
        if (!pack_map_add(arena, counted, (*file)->path))
            add_size(&part->shared_bytes, (*file)->size);
    }
}

void pack_discover_parts(struct pack_inventory *inventory)
{
    /* Each sees what those before it account for: a graph may keep its data in any file. */
    static const scanner scanners[] = {pack_discover_graphs,      pack_discover_metastate,
                                       pack_discover_q4nx,        pack_discover_state_layout,
                                       pack_discover_safetensors, pack_discover_ort_models,
                                       pack_discover_leftovers};
    pack_discover_folders(inventory);
    if (pack_store_is_beyond_limit(inventory->store))
        return; /* the refusal should come at once, and a part of a tree proves nothing */
    PACK_EACH (unit, inventory->units) {
        pack_discover_workflow(inventory, *unit);
        pack_discover_genai(inventory, *unit);
    }
    for (size_t i = 0; i < PACK_COUNT_OF(scanners); i++) {
        PACK_EACH (folder, inventory->folders)
            scanners[i](inventory, *folder);
    }
    pack_discover_unlisted(inventory);
    PACK_EACH (part, inventory->parts) {
        if ((*part)->stem && (*part)->form && pack_streq((*part)->role, PACK_ROLE_UNKNOWN))
            (*part)->role = pack_role_from_names((*part)->stem, (*part)->directory);
    }
    put_in_order(inventory);
    pack_discover_names(inventory);
    pack_discover_variants(inventory);
    pack_narrow_to_focus(inventory);

    struct pack_map counted = {0};
    PACK_EACH (part, inventory->parts) {
        measure(inventory->arena, &counted, *part, &(*part)->files);
        (*part)->bytes = (*part)->total_bytes;
        measure(inventory->arena, &counted, *part, &(*part)->support_files);
    }
}

size_t pack_component_count(const struct pack_inventory *inventory)
{
    size_t count = 0;
    PACK_EACH (part, inventory->parts)
        count += (*part)->status != PACK_PART_NOT_A_COMPONENT;
    return count;
}
