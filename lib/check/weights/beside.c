/* An adapter that no manifest declares, against the graphs beside it. Of several variants, one that
 * it fits is enough. */
#include <string.h>

#include "check/weights/weights.h"
#include "diag/rules/lora.def"
#include "format/weights/lora_sites.h"

struct graphs {
    const struct pack_graph **items;
    size_t count, capacity;
};

static struct graphs graphs_beside(struct pack_check *check, const struct pack_part *adapter)
{
    struct graphs graphs = {0};
    PACK_EACH (part, pack_loaded_unit(check->loaded, adapter->unit)->graphs) {
        const struct pack_graph *graph = pack_readable_graph((*part)->graph);
        if (graph && !pack_streq((*part)->role, "policy"))
            PACK_APPEND(check->arena, graphs, graph);
    }
    return graphs;
}

/* An input of the right name counts once, and twice if it takes the parameter. */
static size_t fit_of(const struct pack_ort_adapter *adapter, const struct pack_graph *graph)
{
    size_t fit = 0;
    PACK_EACH (parameter, adapter->parameters) {
        const struct pack_graph_port *port = pack_graph_input(graph, parameter->name);
        fit += port ? 1 + (size_t)pack_graph_port_takes(port, &parameter->type) : 0;
    }
    return fit;
}

static void check_ort_adapter(struct pack_check *check, struct pack_file *file,
                              struct graphs graphs)
{
    const struct pack_ort_adapter *adapter = pack_ort_adapter_read(file);
    const struct pack_graph *best = graphs.items[0];
    PACK_EACH (graph, graphs) {
        if (fit_of(adapter, *graph) > fit_of(adapter, best))
            best = *graph;
    }
    pack_require_ort_adapter(check, file, (struct pack_span){0}, "an adapter", best);
}

struct placement {
    bool fits;
    const char *misfit;
};

static size_t place_in(struct pack_check *check, const struct pack_graph *graph,
                       const struct pack_factors *factors, struct placement *placements)
{
    const struct pack_products *products = pack_products_index(check->arena, graph);
    size_t found = 0;
    for (size_t i = 0; i < factors->pairs.count; i++) {
        const struct pack_lora_sites sites =
            pack_lora_sites(check->arena, products, factors->pairs.items[i]);
        placements[i].fits |= sites.count && !sites.misfit;
        if (sites.misfit && !placements[i].misfit)
            placements[i].misfit = sites.misfit;
        found += sites.count || sites.misfit;
    }
    return found;
}

/* Whether both factors are matrices. What else they are is a finding about the adapter alone. */
static bool are_whole(const struct pack_factors *factors)
{
    PACK_EACH (pair, factors->pairs) {
        for (size_t side = 0; side < PACK_FACTOR_SIDES; side++) {
            const struct pack_stored_tensor *tensor = (*pair)->sides[side].tensor;
            if (!tensor || tensor->type.rank != 2)
                return false;
        }
    }
    return factors->problem.kind == PACK_PROBLEM_NONE && factors->pairs.count;
}

/* Exporters that keep the names of modules write paths such as `/model/layers.0/mlp/MatMul`. */
static bool names_modules(const struct pack_graph *graph)
{
    PACK_EACH (node, graph->main->nodes) {
        if (pack_starts_with(node->op, "MatMul") && node->name && strchr(node->name, '/') &&
            strchr(node->name, '.'))
            return true;
    }
    return false;
}

static void check_peft(struct pack_check *check, struct pack_file *file, struct graphs graphs)
{
    const struct pack_factors *factors =
        pack_factors_from_safetensors(check->arena, file, PACK_FACTOR_SHAPES);
    const char *what = pack_format(check->arena, "`%s` against the graph", file->path);
    if (!are_whole(factors)) {
        pack_not_checked(check->sink, what, "its factors are not all pairs of matrices");
        return;
    }
    struct placement *placements =
        PACK_NEW_ARRAY(check->arena, struct placement, factors->pairs.count);
    size_t found = 0;
    PACK_EACH (graph, graphs)
        found += place_in(check, *graph, factors, placements);
    if (!found && !names_modules(graphs.items[0])) {
        pack_not_checked(check->sink, what, "the graph's nodes are not named after modules");
        return;
    }
    const char *cause = pack_cause_in(check->sink, "another base model", file);
    const struct pack_span span = PACK_FILE_SPAN(file->path);
    for (size_t i = 0; i < factors->pairs.count; i++) {
        const char *module = pack_peft_module(factors->pairs.items[i]->key);
        if (placements[i].fits)
            continue;
        struct pack_diag *diag =
            placements[i].misfit
                ? pack_report_repeat(check->sink, cause, &pack_rule_lora_features_mismatch, span,
                                     "`%s` %s", module, placements[i].misfit)
                : pack_report_repeat(check->sink, cause, &pack_rule_lora_node_missing, span,
                                     "`%s` has factors, but `%s` has no product for that module",
                                     module, graphs.items[0]->file->path);
        pack_diag_help(check->sink, diag, "ship the adapter with the model that it was trained on");
    }
    pack_count_checked(check->sink, "lora_targets", factors->pairs.count);
}

void pack_check_adapter_beside_graphs(struct pack_check *check, const struct pack_part *part)
{
    if (part->status != PACK_PART_COMPLETE || !part->files.count)
        return;
    struct pack_file *file = part->files.items[0];
    const struct graphs graphs = graphs_beside(check, part);
    if (!graphs.count)
        pack_not_checked(check->sink, pack_format(check->arena, "`%s` against a graph", file->path),
                         "there is no graph beside it");
    else if (pack_streq(part->form, "safetensors"))
        check_peft(check, file, graphs);
    else
        check_ort_adapter(check, file, graphs);
}
