#include "program/prefill.h"

#include "format/onnx/flow.h"

enum {
    MOST_STEPS = 8,           /* between the last product and the logits, or a weight and its use */
    NEGATIVE_AXES_OPSET = 11, /* from which Slice counts axes from the end */
};

/* Each makes a position's result depend on the length or the extremes of the whole call: a scale
 * that is measured on the spot, or rotary tables that change with the context. */
static bool looks_at_whole_call(const struct pack_graph_node *node)
{
    return pack_starts_with(node->op, "DynamicQuantize") || pack_starts_with(node->op, "Random") ||
           pack_is_one_of(node->op, "If Loop Scan ReduceMax Multinomial");
}

static bool attends_both_ways(const struct pack_graph_node *node)
{
    return pack_streq(node->op, "GroupQueryAttention") && !pack_graph_int(node, "causal", 1);
}

/* Attention that is causal by itself, or a comparison of positions that makes it so. */
static bool shows_causality(const struct pack_graph_node *node)
{
    return pack_is_one_of(node->op,
                          "GroupQueryAttention Trilu Less LessOrEqual Greater GreaterOrEqual") ||
           pack_graph_int(node, "unidirectional", 0) || pack_graph_int(node, "is_causal", 0);
}

static bool is_causal(const struct pack_graph *graph)
{
    bool shown = false;
    PACK_EACH (body, graph->bodies) {
        PACK_EACH (node, (*body)->nodes) {
            if (looks_at_whole_call(node) || attends_both_ways(node))
                return false;
            shown = shown || shows_causality(node);
        }
    }
    return shown && graph->needs.count == 0;
}

bool pack_prefill_can_split(const struct pack_program *program)
{
    if (program->kind != PACK_PROGRAM_GENERATOR || program->geometry->states.count == 0 ||
        pack_map_get(&program->input_index, PACK_IMAGE_INPUT))
        return false;
    /* A quantized cache gives later pieces rounded keys, where one call has the exact ones. */
    PACK_EACH (state, program->geometry->states) {
        if (state->kind == PACK_STATE_CROSS_CACHE || !pack_dtype_is_float(state->dtype))
            return false;
    }
    size_t decoders = 0;
    PACK_EACH (stage, program->components) {
        if (stage->graph && pack_stage_port_with_role(stage, "logits") &&
            (decoders++ > 0 || !is_causal(stage->graph)))
            return false;
    }
    return decoders == 1;
}

/* The stored tensor that the value is, or is a form of; else NULL. */
static const struct pack_graph_tensor *stored_source(const struct pack_graph *graph,
                                                     const char *value)
{
    for (int steps = 0; value && steps < MOST_STEPS; steps++) {
        const struct pack_graph_node *node = pack_graph_producer(graph, value);
        if (!node)
            return pack_graph_initializer(graph, value);
        const struct pack_graph_attribute *constant = pack_graph_attribute(node, "value");
        if (pack_streq(node->op, "Constant"))
            return constant ? constant->tensor : NULL;
        if (!pack_is_one_of(node->op, "Identity Cast Transpose DequantizeLinear"))
            return NULL;
        value = pack_graph_operand(&node->inputs, 0);
    }
    return NULL;
}

/* A bias or a scale that every position gets alike. */
static bool is_same_for_all(const struct pack_graph *graph, const char *value)
{
    const struct pack_graph_tensor *stored = stored_source(graph, value);
    return stored && (stored->type.rank < 2 || pack_type_extent(&stored->type, -2) == 1);
}

/* The operand of a node that works on each position by itself, as a soft cap does; else NULL. */
static const char *scores_before(const struct pack_graph *graph, const struct pack_graph_node *node)
{
    const char *left = pack_graph_operand(&node->inputs, 0),
               *right = pack_graph_operand(&node->inputs, 1);
    if (pack_is_one_of(node->op, "Identity Cast Tanh"))
        return left;
    if (!pack_is_one_of(node->op, "Add Sub Mul Div"))
        return NULL;
    return is_same_for_all(graph, right) ? left : is_same_for_all(graph, left) ? right : NULL;
}

static size_t count_readers(const struct pack_graph *graph, const char *value)
{
    size_t count = 0;
    PACK_EACH (body, graph->bodies) {
        PACK_EACH (node, (*body)->nodes) {
            PACK_EACH (input, node->inputs)
                count += pack_streq(*input, value);
        }
    }
    return count;
}

const char *pack_prefill_head_input(const struct pack_program *program,
                                    const struct pack_stage *stage)
{
    const struct pack_graph *graph = stage->graph;
    const char *value = pack_stage_port_with_role(stage, "logits");
    const struct pack_graph_port *logits = graph ? pack_graph_output(graph, value) : NULL;
    const struct pack_opset *opset = logits ? pack_opset_find(&graph->opsets, "") : NULL;
    if (program->kind != PACK_PROGRAM_GENERATOR || !opset || opset->version < NEGATIVE_AXES_OPSET ||
        graph->needs.count > 0 || logits->type.rank != 3 ||
        pack_type_extent(&logits->type, -2) != PACK_UNKNOWN || count_readers(graph, value) > 0)
        return NULL;
    for (int steps = 0; steps < MOST_STEPS; steps++) {
        const struct pack_graph_node *node = pack_graph_producer(graph, value);
        if (!node)
            return NULL;
        bool is_head = pack_is_one_of(node->op, "MatMul MatMulNBits") &&
                       stored_source(graph, pack_graph_operand(&node->inputs, 1));
        value = is_head ? pack_graph_operand(&node->inputs, 0) : scores_before(graph, node);
        if (!value || count_readers(graph, value) != 1)
            return NULL;
        if (is_head)
            return value;
    }
    return NULL;
}
