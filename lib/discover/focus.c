#include "discover/focus.h"

#include "discover/choose.h"
#include "discover/layouts.h"
#include "format/hf/diffusers.h"

static void **chosen_in(struct pack_store *store)
{
    static const char key;
    return pack_file_memo(pack_store_root(store), &key);
}

enum pack_status pack_focus_on(struct pack_store *store, const char *component,
                               struct pack_error *error)
{
    struct pack_inventory *inventory = pack_discover_units(store);
    const struct pack_unit *unit;
    PACK_TRY(pack_choose_unit(inventory, component, &unit, error));
    *chosen_in(store) = unit->directory;
    PACK_EACH (part, inventory->parts) {
        if ((*part)->graph && pack_streq((*part)->name, component))
            *chosen_in(store) = (*part)->graph;
    }
    return PACK_OK;
}

struct pack_file *pack_store_focus(struct pack_store *store)
{
    struct pack_file *named = pack_store_named_file(store);
    if (*chosen_in(store))
        return *chosen_in(store);
    return named && pack_file_has_suffix(named, ".onnx") ? named : NULL;
}

/* The merged decoder and the two halves are alternatives. */
static struct pack_export_graphs partners_of(struct pack_file *graph)
{
    struct pack_export_graphs export = pack_export_of(graph);
    struct pack_file **graphs = export.graphs;
    if (graph == graphs[PACK_EXPORT_FIRST_DECODER] || graph == graphs[PACK_EXPORT_LATER_DECODER])
        graphs[PACK_EXPORT_MERGED_DECODER] = NULL;
    else if (graphs[PACK_EXPORT_MERGED_DECODER])
        graphs[PACK_EXPORT_FIRST_DECODER] = graphs[PACK_EXPORT_LATER_DECODER] = NULL;
    return export;
}

/* Whether a loader that opens `graph`, which no manifest names, opens `other` with it. */
static bool goes_with(struct pack_file *graph, const struct pack_file *other)
{
    struct pack_file *pipeline = graph->parent->parent;
    if (pipeline && pack_file_if_present(pipeline, PACK_MODEL_INDEX))
        return other == graph ||
               (other->parent->parent == pipeline && other->parent != graph->parent &&
                pack_streq(other->name, "model.onnx"));
    const struct pack_export_graphs export = partners_of(graph);
    for (size_t i = 0; i < PACK_COUNT_OF(export.graphs); i++) {
        if (export.graphs[i] == other)
            return true;
    }
    return false;
}

/* `chosen` is NULL if the whole unit is meant. */
static bool is_kept(const struct pack_part *part, const struct pack_unit *unit,
                    const struct pack_part *chosen)
{
    if (part->unit != unit || !chosen)
        return part->unit == unit;
    if (!part->stem)
        return !chosen->stem;
    if (part->graph)
        return chosen->stem && goes_with(chosen->graph, part->graph);
    return pack_streq(part->role, "adapter");
}

static void keep_parts(struct pack_inventory *inventory, const struct pack_unit *unit,
                       const struct pack_part *chosen)
{
    struct pack_parts *parts = &inventory->parts;
    size_t count = 0;
    for (size_t i = 0; i < parts->count; i++) {
        if (!is_kept(parts->items[i], unit, chosen))
            continue;
        if (chosen || !parts->items[i]->stem)
            parts->items[i]->variant_group = NULL;
        parts->items[count++] = parts->items[i];
    }
    parts->count = count;
}

static void keep_folders(struct pack_inventory *inventory, const struct pack_unit *unit)
{
    size_t count = 0;
    for (size_t i = 0; i < inventory->folders.count; i++) {
        if (inventory->folders.items[i]->unit == unit)
            inventory->folders.items[count++] = inventory->folders.items[i];
    }
    inventory->folders.count = count;
}

void pack_narrow_to_focus(struct pack_inventory *inventory)
{
    const struct pack_file *focus = pack_store_focus(inventory->store);
    const struct pack_folder *folder =
        focus ? pack_map_get(&inventory->folder_index, focus->path) : NULL;
    const struct pack_part *chosen = NULL;
    PACK_EACH (part, inventory->parts) {
        if (focus && !chosen && (*part)->graph == focus)
            chosen = *part;
    }
    if (!chosen && !folder)
        return;
    struct pack_unit *unit = chosen ? chosen->unit : folder->unit;
    if (chosen && chosen->stem && !unit->unreadable) /* they describe other graphs */
        unit->metadata = unit->genai_config = NULL;
    keep_parts(inventory, unit, chosen);
    keep_folders(inventory, unit);
    inventory->units.items[0] = unit;
    inventory->units.count = 1;
    inventory->unused.count = 0;
}
