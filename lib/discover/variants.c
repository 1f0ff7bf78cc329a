/* Rivals: components with one role that no manifest tells apart. None is ever picked. */
#include <string.h>

#include "discover/layouts.h"

static bool can_have_rival(const struct pack_part *part)
{
    /* Weights in safetensors are what graphs are exported from, not an alternative to them. */
    return part->status != PACK_PART_NOT_A_COMPONENT &&
           !pack_is_one_of(part->form, "builtin safetensors") &&
           !pack_is_one_of(part->role, "adapter policy");
}

/* Optimum's merged decoder and the two halves that it was made from are one model. */
static bool is_half_of_merged(const struct pack_part *part)
{
    const enum pack_export_role role =
        part->graph ? pack_export_role(part->graph) : PACK_EXPORT_OTHER;
    return (role == PACK_EXPORT_FIRST_DECODER || role == PACK_EXPORT_LATER_DECODER) &&
           pack_export_of(part->graph).graphs[PACK_EXPORT_MERGED_DECODER];
}

/* Equal for the parts of one unit that can stand in for each other; NULL if there can be none. */
static const char *rivalry_within(struct pack_arena *arena, const struct pack_part *part)
{
    if (!part->stem || part->unit->unreadable || is_half_of_merged(part))
        return NULL;
    const char *base = pack_optimum_base(arena, part->stem);
    /* With so broad a role, only another precision of the same graph is known to be a rival. */
    if (!pack_is_one_of(part->role, "text vision audio embedding"))
        return pack_format(arena, "graph %s/%s", part->directory->path, base);
    /* A `with_past` graph continues what its plain twin began, so they are no rivals. */
    return pack_format(arena, "%s%s %s", part->role, strstr(base, "with_past") ? "+" : "",
                       part->unit->directory->path);
}

static void meet(struct pack_arena *arena, struct pack_map *firsts, const char *key,
                 struct pack_part *part, bool across_units)
{
    struct pack_part *first = pack_map_put_first(arena, firsts, key, part);
    if (first && (!across_units || first->unit != part->unit))
        first->variant_group = part->variant_group = part->role;
}

void pack_discover_variants(struct pack_inventory *inventory)
{
    struct pack_arena *arena = inventory->arena;
    struct pack_map within = {0}, across = {0}, backwards = {0};
    size_t count = inventory->parts.count;
    for (size_t i = 0; i < count; i++) {
        struct pack_part *part = inventory->parts.items[i];
        const char *key = can_have_rival(part) ? rivalry_within(arena, part) : NULL;
        if (key)
            meet(arena, &within, key, part, false);
        if (can_have_rival(part) && !pack_streq(part->role, PACK_ROLE_UNKNOWN))
            meet(arena, &across, part->role, part, true);
        /* From the other end too, for a first unit that has several parts of one role. */
        part = inventory->parts.items[count - 1 - i];
        if (can_have_rival(part) && !pack_streq(part->role, PACK_ROLE_UNKNOWN))
            meet(arena, &backwards, part->role, part, true);
    }
}
