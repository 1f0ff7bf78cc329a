/* ONNX graphs, with their external data and EPContext binaries. */
#include <inttypes.h>

#include "base/number.h"
#include "discover/layouts.h"
#include "discover/role.h"
#include "format/onnx/data.h"

/* A graph that cannot be read names nothing, so its data is known by convention alone. */
static void hold_conventional_data(struct pack_inventory *inventory, struct pack_part *part)
{
    const char *name = part->graph->name;
    struct pack_file *data =
        pack_file_if_present(part->directory, pack_format(inventory->arena, "%s.data", name));
    if (data)
        pack_part_hold(inventory, part, data);
    for (int chunk = 0; chunk < PACK_OPTIMUM_CHUNKS; chunk++) {
        data = pack_file_if_present(part->directory,
                                    pack_optimum_chunk(inventory->arena, name, chunk));
        if (!data)
            break;
        pack_part_hold(inventory, part, data);
    }
}

/* The first tensor that ends beyond its data file, or NULL. */
static const struct pack_graph_tensor *first_cut_tensor(const struct pack_graph *graph)
{
    const char *location = NULL;
    uint64_t size = 0, end;
    PACK_EACH (item, graph->tensors) {
        const struct pack_graph_tensor *tensor = *item;
        if (!tensor->location)
            continue;
        if (!pack_streq(location, tensor->location)) {
            location = tensor->location;
            size = pack_graph_data_file(graph, location)->size;
        }
        if (!pack_add_fits(tensor->extent.offset, tensor->extent.length, &end) || end > size)
            return tensor;
    }
    return NULL;
}

/* Any number of components may share one graph, so it is looked through once. */
struct graph_facts {
    const char *role;
    const struct pack_graph_tensor *cut;
};

static const struct graph_facts *facts_of(const struct pack_graph *graph)
{
    static const char key;
    void **memo = pack_file_memo(graph->file, &key);
    if (!*memo) {
        struct graph_facts *facts =
            PACK_NEW(pack_store_arena(graph->file->store), struct graph_facts);
        *facts = (struct graph_facts){pack_role_from_ports(graph), first_cut_tensor(graph)};
        *memo = facts;
    }
    return *memo;
}

static void hold_named_data(struct pack_inventory *inventory, struct pack_part *part,
                            const struct pack_graph *graph)
{
    PACK_EACH (location, graph->data_files)
        pack_part_hold(inventory, part, pack_graph_data_file(graph, *location));
    const struct pack_graph_tensor *cut = facts_of(graph)->cut;
    if (cut) {
        const struct pack_file *data = pack_graph_data_file(graph, cut->location);
        pack_part_mark_incomplete(part, data, "has %" PRIu64 " bytes, too few for tensor `%s`",
                                  data->size, cut->name);
    }
}

struct pack_part *pack_part_from_graph(struct pack_inventory *inventory, struct pack_unit *unit,
                                       struct pack_file *file, const char *found_by)
{
    bool placed = file->parent && (file->kind != PACK_FILE_OUTSIDE || file->link);
    struct pack_file *directory = placed ? file->parent : unit->directory;
    struct pack_part *part = pack_part_add(inventory, unit, directory, "onnx", found_by);
    part->graph = file;
    pack_part_hold(inventory, part, file);
    const struct pack_graph *graph = pack_file_is_usable(file) ? pack_graph_read(file) : NULL;
    if (graph && graph->problem.kind != PACK_PROBLEM_NONE)
        pack_part_mark_incomplete(part, file, "cannot be read as a graph: %s",
                                  graph->problem.message);
    if (part->status != PACK_PART_COMPLETE || !graph) {
        if (directory->kind == PACK_FILE_DIRECTORY)
            hold_conventional_data(inventory, part);
        return part;
    }
    part->role = facts_of(graph)->role;
    PACK_EACH (need, graph->needs)
        PACK_APPEND(inventory->arena, part->needs, *need);
    hold_named_data(inventory, part, graph);
    return part;
}

void pack_discover_graphs(struct pack_inventory *inventory, struct pack_folder *folder)
{
    struct pack_files entries = pack_file_list(folder->directory);
    PACK_EACH (entry, entries) {
        if (pack_file_has_suffix(*entry, ".onnx") && !pack_is_named(inventory, *entry))
            pack_part_from_graph(inventory, folder->unit, *entry, "scan")->stem =
                pack_file_stem(*entry);
    }
}

/* Beside another component, a model in ONNX Runtime's own `.ort` format is taken for a conversion
 * of that. */
void pack_discover_ort_models(struct pack_inventory *inventory, struct pack_folder *folder)
{
    if (folder->parts.count)
        return;
    struct pack_files entries = pack_file_list(folder->directory);
    PACK_EACH (entry, entries) {
        if (pack_file_has_suffix(*entry, ".ort") && !pack_is_named(inventory, *entry))
            pack_part_hold(inventory,
                           pack_part_found(inventory, folder, "onnx", pack_file_stem(*entry)),
                           *entry);
    }
}
