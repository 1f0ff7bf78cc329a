#include "check/region.h"

#include <inttypes.h>

static const char *place_key(struct pack_arena *arena, struct pack_span span)
{
    return pack_format(arena, "%s:%" PRIu32 ":%" PRIu32, span.file, span.line, span.column);
}

void pack_region_add_file(struct pack_region *region, const struct pack_file *file)
{
    if (file)
        pack_map_add(region->arena, &region->files, file->path);
}

void pack_region_add_files(struct pack_region *region, const struct pack_files *files)
{
    PACK_EACH (file, *files)
        pack_region_add_file(region, *file);
}

void pack_region_add_place(struct pack_region *region, struct pack_span span)
{
    if (span.file)
        pack_map_add(region->arena, &region->places, place_key(region->arena, span));
}

/* The readers bound the depth and the size of a tree. */
void pack_region_add_node(struct pack_region *region, const struct pack_node *node)
{
    if (!node)
        return;
    pack_region_add_place(region, node->span);
    for (size_t i = 0; i < node->count; i++) {
        if (node->kind == PACK_NODE_MAP)
            pack_region_add_place(region, node->keys[i]->span);
        pack_region_add_node(region, node->items[i]);
    }
}

bool pack_region_covers(const struct pack_region *region, const struct pack_diag *diag)
{
    if (pack_map_get(&region->files, diag->span.file) ||
        pack_map_get(&region->files, diag->subject.file))
        return true;
    return diag->span.file && region->places.count > 0 &&
           pack_map_get(&region->places, place_key(region->arena, diag->span));
}

struct pack_faults pack_faults_filter(struct pack_faults faults, const struct pack_region *region,
                                      bool covered)
{
    struct pack_faults kept = {0};
    PACK_EACH (fault, faults) {
        if (pack_region_covers(region, *fault) == covered)
            PACK_APPEND(region->arena, kept, *fault);
    }
    return kept;
}
