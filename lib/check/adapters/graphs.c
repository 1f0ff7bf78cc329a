/* Each target against the graph that it names a weight of. */
#include <inttypes.h>

#include "check/adapters/checker.h"
#include "check/ports/ports.h"
#include "diag/suggest.h"
#include "format/onnx/flow.h"

/* Operators take their weights among the first inputs, and a node may have very many. */
enum {
    LEADING_OPERANDS = 16
};

struct site {
    struct pack_lora_checker *checker;
    const struct pack_lora_target *target;
    const struct pack_graph *graph;
    const struct pack_graph_tensor *weight;
    const struct pack_graph_node *node, *producer; /* as named, and of the named output */
    struct pack_weight_use use;
};

const struct pack_graph *pack_lora_graph(struct pack_lora_checker *checker,
                                         const struct pack_lora_target *target)
{
    const struct pack_stage *stage =
        pack_map_get(&checker->program->component_index, target->component.text);
    return stage ? stage->graph : checker->bare_decoder;
}

static bool reads(const struct pack_graph_node *node, const char *value)
{
    for (size_t i = 0; node && i < LEADING_OPERANDS; i++)
        if (pack_streq(pack_graph_operand(&node->inputs, i), value))
            return true;
    return false;
}

static void report_initializer(const struct site *site)
{
    struct pack_name name = site->target->initializer;
    const struct pack_graph *graph = site->graph;
    struct pack_diag *diag = PACK_LORA_REPORT(site->checker, lora_initializer_missing, name.span,
                                              "target `%s`: `%s` has no initializer `%s`",
                                              site->target->id.text, graph->file->path, name.text);
    if (diag->is_folded)
        return;
    struct pack_suggestion nearest = {.wanted = name.text};
    if (site->node)
        PACK_EACH (input, site->node->inputs)
            if (!nearest.best && pack_graph_initializer(graph, *input))
                nearest.best = *input;
    if (!nearest.best)
        PACK_EACH (tensor, graph->main->initializers)
            pack_suggest_offer(&nearest, tensor->name);
    pack_diag_suggest(site->checker->sink, diag, &nearest);
}

/* Offers the node that takes the weight, or its output: a surer lead than a similar name. */
static void suggest_from_weight(const struct site *site, struct pack_diag *diag, bool output)
{
    const struct pack_graph_node *meant = output ? site->node : site->producer;
    if (diag->is_folded)
        return;
    if (!meant || !(output ? site->use.through_node : site->use.through_output)) {
        meant = NULL;
        PACK_EACH (node, site->graph->main->nodes)
            if (!meant && reads(node, site->weight->name))
                meant = node;
    }
    const char *name = !meant   ? NULL
                       : output ? pack_graph_operand(&meant->outputs, 0)
                                : meant->name;
    if (!pack_is_blank(name))
        pack_diag_help(site->checker->sink, diag, "did you mean `%s`?", name);
}

static bool check_names(const struct site *site)
{
    const struct pack_lora_target *target = site->target;
    const char *path = site->graph->file->path;
    if (!site->node) {
        struct pack_diag *diag = PACK_LORA_REPORT(
            site->checker, lora_node_missing, target->node_name.span,
            "target `%s`: `%s` has no node `%s`", target->id.text, path, target->node_name.text);
        suggest_from_weight(site, diag, false);
    } else if (!site->producer) {
        struct pack_diag *diag =
            PACK_LORA_REPORT(site->checker, lora_output_missing, target->output_name.span,
                             "target `%s`: no node of `%s` gives `%s`", target->id.text, path,
                             target->output_name.text);
        suggest_from_weight(site, diag, true);
    }
    return site->node && site->producer;
}

static bool check_wiring(const struct site *site)
{
    const struct pack_lora_target *target = site->target;
    const struct pack_weight_use *use = &site->use;
    bool node_fits = use->through_node || reads(site->node, site->weight->name);
    bool output_fits = use->through_output || (node_fits && site->producer == site->node) ||
                       (use->consumer && pack_streq(site->producer->op, "Add") &&
                        reads(site->producer, use->consumer->outputs.items[0]));
    if (node_fits && output_fits)
        return true;
    if (node_fits) {
        struct pack_diag *diag = PACK_LORA_REPORT(
            site->checker, lora_target_miswired, target->output_name.span,
            "target `%s`: in `%s`, `%s` is not an output of node `%s`", target->id.text,
            site->graph->file->path, target->output_name.text, target->node_name.text);
        suggest_from_weight(site, diag, true);
        return false;
    }
    /* Of the three names, blame the one that does not fit the other two. */
    bool weight_is_odd = site->producer == site->node;
    struct pack_diag *diag = PACK_LORA_REPORT(
        site->checker, lora_target_miswired,
        weight_is_odd ? target->initializer.span : target->node_name.span,
        "target `%s`: in `%s`, node `%s` does not use the weight `%s`", target->id.text,
        site->graph->file->path, target->node_name.text, target->initializer.text);
    if (!weight_is_odd)
        suggest_from_weight(site, diag, false);
    return false;
}

static bool check_features(const struct site *site)
{
    const struct pack_lora_target *target = site->target;
    int64_t in = site->use.input_features, out = site->use.output_features;
    if (in < 1 || out < 1 || (in == target->input_features && out == target->output_features))
        return true;
    const char *type = pack_type_format(site->checker->arena, &site->weight->type);
    const char *layout = site->use.out_by_in ? "[out, in]" : "[in, out]";
    if (in == target->output_features && out == target->input_features) {
        PACK_LORA_REPORT(
            site->checker, lora_orientation, pack_node_span(target->node, "input_features"),
            "target `%s` has `input_features` and `output_features` swapped: `%s` uses "
            "`%s`, %s, as %s, from %" PRId64 " to %" PRId64 " features",
            target->id.text, site->graph->file->path, site->weight->name, type, layout, in, out);
        return false;
    }
    bool input = in != target->input_features;
    const char *key = input ? "input_features" : "output_features";
    PACK_LORA_REPORT(site->checker, lora_features_mismatch, pack_node_span(target->node, key),
                     "target `%s` has `%s` %" PRId64 ", but the graph has %" PRId64
                     ": `%s` uses `%s`, %s, as %s",
                     target->id.text, key, input ? target->input_features : target->output_features,
                     input ? in : out, site->graph->file->path, site->weight->name, type, layout);
    return false;
}

static void check_dtype(const struct site *site)
{
    struct pack_name stated = site->target->activation_dtype;
    enum pack_dtype dtype = pack_dtype_from_name(stated.text);
    if (pack_dtype_is_float(dtype) && site->use.consumer && site->use.dtype &&
        dtype != site->use.dtype)
        PACK_LORA_REPORT(site->checker, lora_dtype_mismatch, stated.span,
                         "target `%s` has `activation_dtype` %s, but `%s` multiplies by `%s` in %s",
                         site->target->id.text, stated.text, site->graph->file->path,
                         site->weight->name, pack_dtype_name(site->use.dtype));
}

static void check_graph_inputs(const struct site *site)
{
    struct pack_lora_checker *checker = site->checker;
    const struct pack_node *inputs = pack_node_get(site->target->node, "graph_inputs");
    if (inputs && !pack_lora_is_blamed(checker, inputs))
        pack_require_inputs(&checker->batch, &pack_rule_lora_graph_inputs_missing, site->graph,
                            inputs,
                            pack_format(checker->arena, "target `%s`", site->target->id.text));
}

/* Reshapes, vendor operators and subgraphs can hide the product from pack_graph_follow_weight(). */
static bool is_out_of_sight(const struct site *site)
{
    if (!site->node)
        return pack_graph_has_inner_node(site->graph, site->target->node_name.text);
    if (!site->weight || site->use.consumer)
        return false;
    for (size_t i = 0; i < LEADING_OPERANDS; i++) {
        const char *input = pack_graph_operand(&site->node->inputs, i);
        if (reads(pack_graph_producer(site->graph, input), site->weight->name))
            return true;
    }
    return false;
}

/* A damaged graph has findings of its own, so the target is passed over. */
static bool is_damaged(const struct site *site)
{
    uint64_t bytes;
    const struct pack_graph_tensor *weight = site->weight;
    if (weight && weight->extent.length &&
        (!pack_type_bytes(&weight->type, &bytes) || bytes != weight->extent.length))
        return true;
    for (size_t i = 0; site->node && i < LEADING_OPERANDS; i++)
        if (pack_graph_is_dangling(site->graph, pack_graph_operand(&site->node->inputs, i)))
            return true;
    return pack_graph_is_dangling(site->graph, site->target->initializer.text) ||
           pack_graph_is_dangling(site->graph, site->target->output_name.text);
}

static bool check_site(struct site *site)
{
    const struct pack_lora_target *target = site->target;
    site->weight = pack_graph_initializer(site->graph, target->initializer.text);
    site->node = pack_graph_node_named(site->graph, target->node_name.text);
    site->producer = pack_graph_producer(site->graph, target->output_name.text);
    site->use = pack_graph_follow_weight(site->graph, target->initializer.text,
                                         target->node_name.text, target->output_name.text);
    if (is_damaged(site))
        return false;
    if (!is_out_of_sight(site)) {
        if (!site->weight) {
            report_initializer(site);
            return false;
        }
        if (check_names(site) && !check_wiring(site))
            return false;
    }
    if (!site->use.consumer)
        pack_not_checked(site->checker->sink, "the features of some LoRA targets",
                         "their weights do not lead plainly to a MatMul or Gemm");
    check_dtype(site);
    check_graph_inputs(site);
    return check_features(site);
}

void pack_check_lora_graphs(struct pack_lora_checker *checker)
{
    PACK_EACH (target, checker->adapters->targets) {
        if (pack_lora_is_blamed(checker, target->node))
            continue;
        struct site site = {checker, target, .graph = pack_lora_graph(checker, target)};
        if (!site.graph)
            pack_not_checked(checker->sink, "LoRA targets against their graph",
                             "the graph could not be read");
        else if (!check_site(&site))
            pack_lora_blame(checker, target->node);
    }
}
