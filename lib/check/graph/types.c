/* Element types and widths where a graph makes them evident. This is no full inference: a value is
 * unknown unless its operator leaves no doubt. */
#include <inttypes.h>
#include <string.h>

#include "check/graph/checker.h"

struct fact {
    enum pack_dtype dtype;
    int64_t width;  /* of the last axis, or PACK_UNKNOWN */
    int64_t height; /* of the first axis of a stored matrix, or PACK_UNKNOWN */
    const struct pack_graph_node *producer;
};

enum behaviour {
    COPIES,     /* type and shape of the first input */
    KEEPS_TYPE, /* type of the first input */
    JOINS,      /* all inputs and the result have one type */
    COMPARES,   /* all inputs have one type; the result is bool */
    GIVES_BOOL,
    GIVES_INT64,
    SPECIAL,
};

static const struct {
    enum behaviour behaviour;
    const char *operators;
} behaviours[] = {
    {COPIES, "Identity Relu Sigmoid Tanh Softmax LogSoftmax Neg Abs Exp Log Sqrt Erf Gelu Sin Cos"},
    {KEEPS_TYPE, "Reshape Unsqueeze Squeeze Gather GatherElements GatherND Slice Expand Tile Pad "
                 "Flatten Split ReduceMean ReduceSum ReduceMax ReduceMin CumSum Trilu Clip Pow "
                 "ScatterND ScatterElements"},
    {JOINS, "Add Sub Mul Div Mod MatMul Gemm Conv Concat Max Min Sum"},
    {COMPARES, "Equal Less Greater LessOrEqual GreaterOrEqual"},
    {GIVES_BOOL, "Not And Or Xor IsNaN IsInf"},
    {GIVES_INT64, "Shape Size ArgMax ArgMin NonZero"},
    {SPECIAL, "Cast Constant Transpose Where"},
};

struct inference {
    struct pack_graph_checker *checker;
    struct pack_map facts, behaviours;
};

static const struct fact nothing = {PACK_DTYPE_UNKNOWN, PACK_UNKNOWN, PACK_UNKNOWN, NULL};

static void index_behaviours(struct inference *inference)
{
    for (size_t i = 0; i < PACK_COUNT_OF(behaviours); i++) {
        for (const char *word = behaviours[i].operators; *word; word += strspn(word, " ")) {
            size_t length = strcspn(word, " ");
            *pack_map_slot(inference->checker->scratch, &inference->behaviours, word, length) =
                (void *)&behaviours[i].behaviour;
            word += length;
        }
    }
}

static struct fact fact_of_type(const struct pack_type *type, bool is_stored)
{
    return (struct fact){type->dtype, type->rank > 0 ? pack_type_extent(type, -1) : PACK_UNKNOWN,
                         is_stored && type->rank == 2 ? pack_type_extent(type, 0) : PACK_UNKNOWN,
                         NULL};
}

static struct fact fact_of(const struct inference *inference, const char *name)
{
    const struct fact *fact = pack_map_get(&inference->facts, name);
    if (fact)
        return *fact;
    const struct pack_graph_port *port = pack_graph_input(inference->checker->graph, name);
    if (port)
        return fact_of_type(&port->type, false);
    const struct pack_graph_tensor *tensor =
        pack_graph_initializer(inference->checker->graph, name);
    return tensor ? fact_of_type(&tensor->type, true) : nothing;
}

static struct fact operand(const struct inference *inference, const struct pack_graph_node *node,
                           size_t position)
{
    return fact_of(inference, pack_graph_operand(&node->inputs, position));
}

static void report_operands(struct inference *inference, const struct pack_graph_node *node,
                            size_t left, size_t right)
{
    struct pack_graph_checker *checker = inference->checker;
    if (!pack_batch_has(&checker->batch, &pack_rule_graph_operand_mismatch))
        PACK_GRAPH_REPORT(
            checker, graph_operand_mismatch,
            "%s needs operands of one type, but `%s` is %s and `%s` is %s",
            pack_graph_checker_node(checker, checker->graph->main, node), node->inputs.items[left],
            pack_dtype_name(operand(inference, node, left).dtype), node->inputs.items[right],
            pack_dtype_name(operand(inference, node, right).dtype));
}

static enum pack_dtype common_dtype(struct inference *inference, const struct pack_graph_node *node,
                                    size_t first)
{
    enum pack_dtype common = PACK_DTYPE_UNKNOWN;
    for (size_t i = first; i < node->inputs.count; i++) {
        enum pack_dtype dtype = operand(inference, node, i).dtype;
        if (common && dtype && dtype != common) {
            report_operands(inference, node, first, i);
            return PACK_DTYPE_UNKNOWN;
        }
        if (dtype && !common) {
            common = dtype;
            first = i;
        }
    }
    return common;
}

static struct fact infer_special(struct inference *inference, const struct pack_graph_node *node)
{
    struct fact first = operand(inference, node, 0), result = nothing;
    if (pack_streq(node->op, "Cast")) {
        result = first;
        result.dtype = pack_dtype_from_onnx(pack_graph_int(node, "to", 0));
    } else if (pack_streq(node->op, "Where")) {
        result.dtype = common_dtype(inference, node, 1);
    } else if (pack_streq(node->op, "Constant")) {
        const struct pack_graph_attribute *value = pack_graph_attribute(node, "value");
        if (value && value->tensor)
            result = fact_of_type(&value->tensor->type, true);
    } else {
        const struct pack_graph_attribute *order = pack_graph_attribute(node, "perm");
        bool swaps = !order || (order->integers.count == 2 && order->integers.items[0] == 1);
        result.dtype = first.dtype;
        if (swaps && first.height != PACK_UNKNOWN)
            result = (struct fact){first.dtype, first.height, first.width, NULL};
    }
    return result;
}

static struct fact infer(struct inference *inference, const struct pack_graph_node *node,
                         enum behaviour behaviour)
{
    struct fact result = nothing;
    switch (behaviour) {
    case COPIES:
        return operand(inference, node, 0);
    case KEEPS_TYPE:
        result.dtype = operand(inference, node, 0).dtype;
        break;
    case JOINS:
        result.dtype = common_dtype(inference, node, 0);
        if (pack_streq(node->op, "MatMul") && operand(inference, node, 1).height != PACK_UNKNOWN)
            result.width = operand(inference, node, 1).width;
        break;
    case COMPARES:
        common_dtype(inference, node, 0);
        result.dtype = PACK_BOOL;
        break;
    case GIVES_BOOL:
        result.dtype = PACK_BOOL;
        break;
    case GIVES_INT64:
        result.dtype = PACK_INT64;
        break;
    case SPECIAL:
        return infer_special(inference, node);
    }
    return result;
}

static void check_input(struct inference *inference, const struct pack_graph_port *port)
{
    struct pack_graph_checker *checker = inference->checker;
    const struct pack_graph_tensor *tensor = pack_graph_initializer(checker->graph, port->name);
    if (!tensor || pack_graph_port_takes(port, &tensor->type))
        return;
    PACK_GRAPH_REPORT(checker, graph_port_mismatch,
                      "input `%s` is declared as %s, but its initializer is %s", port->name,
                      pack_type_format(checker->scratch, &port->type),
                      pack_type_format(checker->scratch, &tensor->type));
    pack_map_put(checker->scratch, &inference->facts, port->name, &nothing);
}

static void check_output(struct inference *inference, const struct pack_graph_port *port)
{
    struct pack_graph_checker *checker = inference->checker;
    struct fact fact = fact_of(inference, port->name);
    int64_t width = fact_of_type(&port->type, false).width;
    bool other_dtype = fact.dtype && port->type.dtype && fact.dtype != port->type.dtype;
    if (!other_dtype &&
        (width == PACK_UNKNOWN || fact.width == PACK_UNKNOWN || width == fact.width))
        return;
    const char *source = fact.producer
                             ? pack_graph_checker_node(checker, checker->graph->main, fact.producer)
                             : "its definition";
    if (other_dtype)
        PACK_GRAPH_REPORT(checker, graph_port_mismatch,
                          "output `%s` is declared as %s, but %s gives %s", port->name,
                          pack_dtype_name(port->type.dtype), source, pack_dtype_name(fact.dtype))
            ->subject.name = port->name;
    else
        PACK_GRAPH_REPORT(checker, graph_output_width,
                          "the last axis of output `%s` is declared as %" PRId64
                          ", but %s gives %" PRId64,
                          port->name, width, source, fact.width)
            ->subject.name = port->name;
}

void pack_check_graph_types(struct pack_graph_checker *checker)
{
    if (pack_batch_has(&checker->batch, &pack_rule_graph_payload_size) ||
        pack_batch_has(&checker->batch, &pack_rule_graph_tensor_invalid) ||
        pack_batch_has(&checker->batch, &pack_rule_graph_duplicate_name))
        return;
    const struct pack_graph_body *body = checker->graph->main;
    struct inference inference = {.checker = checker};
    index_behaviours(&inference);
    pack_map_reserve(checker->scratch, &inference.facts, body->nodes.count);
    PACK_EACH (port, body->inputs)
        check_input(&inference, port);
    PACK_EACH (node, body->nodes) {
        const enum behaviour *behaviour = pack_map_get(&inference.behaviours, node->op);
        const char *output = pack_graph_operand(&node->outputs, 0);
        if (!behaviour || *node->domain || !output)
            continue;
        struct fact *fact = PACK_NEW(checker->scratch, struct fact);
        *fact = infer(&inference, node, *behaviour);
        fact->producer = node;
        pack_map_put(checker->scratch, &inference.facts, output, fact);
    }
    if (!pack_batch_has(&checker->batch, &pack_rule_graph_operand_mismatch))
        PACK_EACH (port, body->outputs)
            check_output(&inference, port);
}
