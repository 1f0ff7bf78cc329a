/* The directories of a pack that a runtime would be pointed at. */
#include "discover/inventory.h"

static struct pack_file *present(struct pack_file *directory, const char *name)
{
    struct pack_file *file = pack_file_find(directory, name);
    return file->kind == PACK_FILE_MISSING ? NULL : file;
}

struct pack_inventory *pack_discover_units(struct pack_store *store)
{
    static const char *const names[] = {"inference_metadata.yaml", "inference_metadata.yml",
                                        "inference_metadata.json"};
    struct pack_arena *arena = pack_store_arena(store);
    struct pack_inventory *inventory = PACK_NEW(arena, struct pack_inventory);
    struct pack_unit *unit = PACK_NEW(arena, struct pack_unit);
    struct pack_file *named = pack_store_named_file(store);
    inventory->store = store;
    unit->directory = pack_store_root(store);
    if (named && !pack_is_one_of(named->name, "genai_config.json config.json STATE_LAYOUT.json"))
        unit->metadata = named;
    for (size_t i = 0; i < PACK_COUNT_OF(names) && !unit->metadata; i++)
        unit->metadata = present(unit->directory, names[i]);
    unit->genai_config = present(unit->directory, "genai_config.json");
    unit->config = present(unit->directory, "config.json");
    unit->tokenizer = present(unit->directory, "tokenizer.json");
    PACK_APPEND(arena, inventory->units, unit);
    return inventory;
}

void pack_discover_parts(struct pack_inventory *inventory)
{
    (void)inventory;
}
