/* transformers.js fetches a graph's data files by name and count, without reading the graph. */
#include <inttypes.h>

#include "check/layout/layout.h"
#include "diag/rules/layout.def"
#include "format/hf/config.h"

/* The setting is one value for all graphs, or a map in which a file's name outranks its role. */
static const struct pack_node *count_for(struct pack_arena *arena, const struct pack_node *setting,
                                         const struct pack_part *part)
{
    if (!setting || setting->kind != PACK_NODE_MAP)
        return setting;
    const struct pack_node *own = pack_node_get(setting, part->graph->name);
    return own ? own
               : pack_node_get(setting, pack_optimum_base(arena, pack_file_stem(part->graph)));
}

/* The first data file that is not among the first `count` chunks, or NULL. */
static const char *first_unfetched(struct pack_arena *arena, const struct pack_graph *graph,
                                   int64_t count)
{
    struct pack_map fetched = {0};
    for (int i = 0; i < count && i < PACK_OPTIMUM_CHUNKS; i++)
        pack_map_add(arena, &fetched, pack_optimum_chunk(arena, graph->file->name, i));
    PACK_EACH (location, graph->data_files) {
        if (!pack_map_get(&fetched, *location))
            return *location;
    }
    return NULL;
}

static const char *first_absent(struct pack_arena *arena, const struct pack_graph *graph,
                                int64_t count)
{
    for (int64_t i = (int64_t)graph->data_files.count; i < count && i <= PACK_OPTIMUM_CHUNKS; i++) {
        const char *name = pack_optimum_chunk(arena, graph->file->name, (int)i);
        if (!pack_file_if_present(graph->file->parent, name))
            return name;
    }
    return NULL;
}

static struct pack_diag *compare(struct pack_check *check, const struct pack_graph *graph,
                                 int64_t declared, struct pack_span span)
{
    const struct pack_rule *rule = &pack_rule_layout_data_chunks;
    const struct pack_file *file = graph->file;
    size_t used = graph->data_files.count;
    const char *misnamed = first_unfetched(check->arena, graph, (int64_t)used);
    if (misnamed)
        return pack_report(
            check->sink, rule, span,
            "`%s` keeps its data in `%s`, but transformers.js fetches only `%s_data` "
            "and its numbered chunks",
            file->path, misnamed, file->name);
    const char *unfetched = first_unfetched(check->arena, graph, declared);
    const char *absent = first_absent(check->arena, graph, declared);
    if (!unfetched && !absent)
        return NULL;
    struct pack_diag *diag =
        pack_report(check->sink, rule, span,
                    "`%s` uses %zu data file%s, but `use_external_data_format` gives %" PRId64
                    ", so transformers.js %s `%s`",
                    file->path, used, pack_plural(used), declared,
                    unfetched ? "never fetches" : "fails to fetch", unfetched ? unfetched : absent);
    pack_diag_help(check->sink, diag,
                   "in `transformers.js_config`, set `use_external_data_format` to {\"%s\": %zu}",
                   file->name, used);
    return diag;
}

void pack_check_data_chunks(struct pack_check *check, const struct pack_part *part)
{
    const struct pack_node *config =
        part->stem ? pack_hf_tree(part->unit->directory, PACK_MODEL_CONFIG) : NULL;
    const struct pack_node *options = pack_node_get(config, "transformers.js_config");
    if (!config || !(pack_streq(part->directory->name, "onnx") ||
                     (options && part->directory == part->unit->directory)))
        return;
    const struct pack_node *setting = pack_node_get(options, "use_external_data_format");
    const struct pack_node *count = count_for(check->arena, setting, part);
    int64_t declared = pack_node_int(count, pack_node_bool(count, false));
    const struct pack_node *place = count ? count : setting ? setting : options;
    struct pack_diag *diag =
        compare(check, pack_graph_read(part->graph), declared,
                place ? place->span : PACK_FILE_SPAN(part->unit->config->path));
    if (diag && !setting)
        diag->severity = options ? PACK_WARNING : PACK_NOTE;
    pack_count_checked(check->sink, "data_chunk_counts", 1);
}
