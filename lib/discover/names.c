/* Unique names for the parts. What a manifest calls a component has the first claim. */
#include <string.h>

#include "discover/layouts.h"

struct naming {
    struct pack_inventory *inventory;
    struct pack_arena *arena;
    struct pack_map taken;
    struct pack_map text_parts, unit_names; /* counts, by directory path and by directory name */
};

static size_t *counter(struct pack_arena *arena, struct pack_map *counts, const char *key)
{
    void **slot = pack_map_slot(arena, counts, key, strlen(key));
    if (!*slot)
        *slot = PACK_NEW(arena, size_t);
    return *slot;
}

/* Its name within its unit. */
static const char *own_name(struct naming *naming, const struct pack_part *part)
{
    if (part->name)
        return part->name;
    const struct pack_package_variant *variant =
        part->graph && part->unit->package ? pack_package_variant_of(part->graph) : NULL;
    if (variant && variant->folder != part->directory) /* a shared asset, named by its digest */
        return variant->component;
    const struct pack_folder *folder =
        pack_map_get(&naming->inventory->folder_index, part->directory->path);
    if (part->directory != part->unit->directory)
        return folder && folder->parts.count > 1 ? part->stem : part->directory->name;
    size_t decoders = *counter(naming->arena, &naming->text_parts, part->directory->path);
    bool is_main = pack_streq(part->role, "text") ? decoders == 1 : part->states.count && !decoders;
    return is_main ? "text" : part->stem;
}

/* A variant's decoder is called after the variant's folder, and the rest `folder/name`. */
static const char *wanted_name(struct naming *naming, const struct pack_part *part)
{
    const char *name = own_name(naming, part);
    const struct pack_file *home = part->unit->directory;
    if (part->unit->is_top)
        return name;
    bool ambiguous = *counter(naming->arena, &naming->unit_names, home->name) > 1;
    const char *variant = ambiguous ? home->path : home->name;
    return pack_streq(name, "text") ? variant : pack_format(naming->arena, "%s/%s", variant, name);
}

static void give_name(struct naming *naming, struct pack_part *part)
{
    const char *wanted = wanted_name(naming, part), *name = wanted;
    if (pack_map_get(&naming->taken, name)) {
        const struct pack_file *place = part->files.count ? part->files.items[0] : part->directory;
        if (pack_streq(wanted, part->directory->name) && part->directory->parent &&
            !pack_map_get(&naming->taken, part->directory->path))
            place = part->directory;
        name = place->parent ? place->path : wanted;
    }
    const char *base = name;
    while (pack_map_get(&naming->taken, name))
        name = pack_format(naming->arena, "%s-%zu", base,
                           ++*counter(naming->arena, &naming->taken, base) + 1);
    counter(naming->arena, &naming->taken, name);
    part->name = name;
}

void pack_discover_names(struct pack_inventory *inventory)
{
    struct naming naming = {.inventory = inventory, .arena = inventory->arena};
    PACK_EACH (unit, inventory->units)
        ++*counter(naming.arena, &naming.unit_names, (*unit)->directory->name);
    PACK_EACH (part, inventory->parts) {
        if (pack_streq((*part)->role, "text"))
            ++*counter(naming.arena, &naming.text_parts, (*part)->directory->path);
    }
    PACK_EACH (part, inventory->parts) {
        if (!pack_streq((*part)->found_by, "scan"))
            give_name(&naming, *part);
    }
    PACK_EACH (part, inventory->parts) {
        if (pack_streq((*part)->found_by, "scan"))
            give_name(&naming, *part);
    }
}
