/* The graphs that `genai_config.json` names. */
#include <string.h>

#include "discover/layouts.h"
#include "format/genai/providers.h"

static void add_support(struct pack_inventory *inventory, struct pack_part *part,
                        const struct pack_genai_support *support)
{
    struct pack_file *file = pack_file_find(part->unit->directory, support->name.text);
    /* A processor's config is read only when there are images or audio to process. */
    if (support->implied || pack_streq(support->key, "config_filename")) {
        pack_part_adopt(inventory, part, file);
        return;
    }
    pack_part_need(inventory, part, file);
    /* Ryzen AI keeps a header in `X.pb.bin`, and the weights it describes in `X.bin`. */
    if (file->kind == PACK_FILE_REGULAR && pack_ends_with(file->name, ".pb.bin")) {
        int stem = (int)(strlen(file->name) - strlen(".pb.bin"));
        const char *name = pack_format(pack_store_arena(file->store), "%.*s.bin", stem, file->name);
        struct pack_file *weights = pack_file_if_present(file->parent, name);
        if (weights)
            pack_part_need(inventory, part, weights);
    }
}

static const char *name_of(const struct pack_genai_graph *graph)
{
    if (graph->stage)
        return graph->stage;
    return pack_streq(graph->section, "decoder") ? "text" : graph->section;
}

void pack_discover_genai(struct pack_inventory *inventory, struct pack_unit *unit)
{
    if (!unit->genai_config)
        return;
    const struct pack_genai_config *config =
        pack_file_is_usable(unit->genai_config) ? pack_genai_read(unit->genai_config) : NULL;
    if (!config || config->problem.kind != PACK_PROBLEM_NONE) {
        pack_unit_unreadable(inventory, unit, unit->genai_config, config ? &config->problem : NULL);
        return;
    }
    /* What a workflow has listed is not listed again, but two sections may share a graph. */
    struct pack_map own = {0};
    PACK_EACH (graph, config->graphs) {
        if (pack_is_blank(graph->filename.text))
            continue;
        struct pack_file *file = pack_file_find(unit->directory, graph->filename.text);
        if (pack_is_named(inventory, file) && !pack_map_get(&own, file->path))
            continue;
        pack_map_add(inventory->arena, &own, file->path);
        struct pack_part *part = pack_part_from_graph(inventory, unit, file, "genai_config");
        part->name = name_of(graph);
        part->role = graph->role;
        part->provider = pack_genai_provider_name(pack_genai_session_options(config, graph));
        PACK_EACH (support, graph->support) {
            if (!pack_is_blank(support->name.text))
                add_support(inventory, part, support);
        }
    }
}
