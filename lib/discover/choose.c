/* Resolves a component's name to a unit. */
#include "discover/choose.h"

#include "base/option.h"

enum {
    MOST_CHOICES_SHOWN = 12
};

static enum pack_status choose_named(struct pack_inventory *inventory, const char *component,
                                     const struct pack_unit **out_unit, struct pack_error *error)
{
    struct pack_strings names = {0};
    if (!inventory->parts.count)
        pack_discover_parts(inventory);
    PACK_EACH (part, inventory->parts) {
        if ((*part)->status == PACK_PART_NOT_A_COMPONENT)
            continue;
        *out_unit = (*part)->unit;
        if (pack_streq((*part)->name, component))
            return PACK_OK;
        PACK_APPEND(inventory->arena, names, (*part)->name);
    }
    const struct pack_file *directory =
        pack_file_find(pack_store_root(inventory->store), component);
    PACK_EACH (unit, inventory->units) {
        *out_unit = *unit;
        if ((*unit)->directory == directory)
            return PACK_OK;
    }
    return pack_fail(error, PACK_FAILED, "the pack has no component `%s`; it has %s", component,
                     names.count ? pack_quote_list(inventory->arena, &names, MOST_CHOICES_SHOWN)
                                 : "none");
}

/* Whether the unit is the directory that the user named, and none of the others is its rival. */
static bool stands_alone(struct pack_inventory *inventory, const struct pack_unit *unit)
{
    if (!unit->is_top || !(unit->metadata || unit->genai_config))
        return false;
    if (!inventory->parts.count)
        pack_discover_parts(inventory);
    PACK_EACH (part, inventory->parts) {
        if ((*part)->unit == unit && (*part)->variant_group)
            return false;
    }
    return true;
}

enum pack_status pack_choose_unit(struct pack_inventory *inventory, const char *component,
                                  const struct pack_unit **out_unit, struct pack_error *error)
{
    if (component)
        return choose_named(inventory, component, out_unit, error);
    *out_unit = inventory->units.items[0];
    if (inventory->units.count == 1 || stands_alone(inventory, *out_unit))
        return PACK_OK;
    struct pack_strings paths = {0};
    PACK_EACH (unit, inventory->units)
        PACK_APPEND(inventory->arena, paths, (*unit)->directory->path);
    return pack_fail(error, PACK_FAILED,
                     "the pack has %zu variants, %s; choose one with " PACK_OPTION(component),
                     paths.count, pack_quote_list(inventory->arena, &paths, MOST_CHOICES_SHOWN));
}
