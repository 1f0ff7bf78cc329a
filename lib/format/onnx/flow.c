/* Producers and consumers in the main graph. */
#include "format/onnx/flow.h"

#include <string.h>

/* Nodes looked at for one weight. It also ends the search in a graph with a cycle. */
enum {
    MOST_VISITS = 256
};

/* A node that takes a value where a weight would go. */
struct use {
    const struct pack_graph_node *node;
    const struct use *next;
};

struct flow {
    struct pack_map nodes, inner_nodes, producers, uses;
};

struct search {
    const struct flow *flow;
    const struct pack_graph *graph;
    const struct pack_graph_tensor *weight;
    const char *node_name, *output_name;
    struct pack_weight_use best;
    int visits;
};

static bool multiplies(const struct pack_graph_node *node)
{
    return pack_graph_is_op(node, "", "MatMul") || pack_graph_is_op(node, "", "Gemm") ||
           pack_graph_is_op(node, "com.microsoft", "MatMulNBits");
}

static bool passes_on(const struct pack_graph_node *node)
{
    return pack_graph_is_op(node, "", "Transpose") || pack_graph_is_op(node, "", "Cast") ||
           pack_graph_is_op(node, "", "Identity") || pack_streq(node->op, "DequantizeLinear");
}

static void index_node(struct pack_arena *arena, struct flow *flow,
                       const struct pack_graph_node *node)
{
    if (*node->name)
        pack_map_put(arena, &flow->nodes, node->name, node);
    PACK_EACH (output, node->outputs)
        if (**output)
            pack_map_put(arena, &flow->producers, *output, node);
    bool is_product = multiplies(node);
    const char *operand = pack_graph_operand(&node->inputs, is_product ? 1 : 0);
    if (!operand || !pack_graph_operand(&node->outputs, 0) || !(is_product || passes_on(node)))
        return;
    struct use *use = PACK_NEW(arena, struct use);
    void **first = pack_map_slot(arena, &flow->uses, operand, strlen(operand));
    *use = (struct use){node, *first};
    *first = use;
}

static const struct flow *flow_of(const struct pack_graph *graph)
{
    static const char key;
    void **memo = pack_file_memo(graph->file, &key);
    if (*memo)
        return *memo;
    struct pack_arena *arena = pack_store_arena(graph->file->store);
    struct flow *flow = PACK_NEW(arena, struct flow);
    pack_map_reserve(arena, &flow->nodes, graph->main->nodes.count);
    pack_map_reserve(arena, &flow->producers, graph->main->nodes.count);
    PACK_EACH (node, graph->main->nodes)
        index_node(arena, flow, node);
    PACK_EACH (body, graph->bodies)
        if (*body != graph->main)
            PACK_EACH (node, (*body)->nodes)
                pack_map_add(arena, &flow->inner_nodes, node->name);
    return *memo = flow;
}

bool pack_graph_has_inner_node(const struct pack_graph *graph, const char *name)
{
    return pack_map_get(&flow_of(graph)->inner_nodes, name) != NULL;
}

const struct pack_graph_node *pack_graph_node_named(const struct pack_graph *graph,
                                                    const char *name)
{
    return pack_map_get(&flow_of(graph)->nodes, name);
}

const struct pack_graph_node *pack_graph_producer(const struct pack_graph *graph, const char *value)
{
    return pack_map_get(&flow_of(graph)->producers, value);
}

bool pack_graph_is_dangling(const struct pack_graph *graph, const char *value)
{
    return !pack_graph_initializer(graph, value) && !pack_graph_producer(graph, value) &&
           !pack_graph_input(graph, value) && pack_map_get(&flow_of(graph)->uses, value);
}

static enum pack_dtype scales_dtype(const struct search *search, const struct pack_graph_node *node,
                                    size_t position)
{
    const struct pack_graph_tensor *scales =
        pack_graph_initializer(search->graph, pack_graph_operand(&node->inputs, position));
    return scales ? scales->type.dtype : PACK_DTYPE_UNKNOWN;
}

static void pass_through(const struct search *search, const struct pack_graph_node *node,
                         struct pack_weight_use *path)
{
    if (pack_streq(node->op, "Transpose")) {
        const struct pack_graph_attribute *order = pack_graph_attribute(node, "perm");
        if (!order || order->integers.count != 2 || order->integers.items[0] != 0)
            path->out_by_in = !path->out_by_in;
    } else if (pack_streq(node->op, "Cast")) {
        path->dtype = pack_dtype_from_onnx(pack_graph_int(node, "to", 0));
    } else if (pack_streq(node->op, "DequantizeLinear")) {
        path->quantized = true;
        path->dtype = scales_dtype(search, node, 1);
    }
}

static int named_steps(const struct pack_weight_use *path)
{
    return path->through_node + path->through_output;
}

static void arrive(struct search *search, const struct pack_graph_node *node,
                   struct pack_weight_use path)
{
    const struct pack_type *type = &search->weight->type;
    path.consumer = node;
    path.candidates = 1;
    if (pack_streq(node->op, "MatMulNBits")) {
        path.quantized = path.out_by_in = true;
        path.dtype = scales_dtype(search, node, 2);
        path.input_features = pack_graph_int(node, "K", PACK_UNKNOWN);
        path.output_features = pack_graph_int(node, "N", PACK_UNKNOWN);
    } else if (type->rank == 2) {
        path.out_by_in ^= pack_graph_int(node, "transB", 0) != 0;
        path.input_features = pack_type_extent(type, path.out_by_in ? 1 : 0);
        path.output_features = pack_type_extent(type, path.out_by_in ? 0 : 1);
    }
    if (!search->best.consumer || named_steps(&path) > named_steps(&search->best))
        search->best = path;
    else if (named_steps(&path) == named_steps(&search->best))
        search->best.candidates++;
}

static void follow(struct search *search, const char *value, const struct pack_weight_use *so_far)
{
    for (const struct use *use = pack_map_get(&search->flow->uses, value);
         use && search->visits++ < MOST_VISITS; use = use->next) {
        const struct pack_graph_node *node = use->node;
        struct pack_weight_use path = *so_far;
        path.through_node |= pack_streq(node->name, search->node_name);
        path.through_output |= pack_streq(node->outputs.items[0], search->output_name);
        if (multiplies(node)) {
            arrive(search, node, path);
        } else {
            pass_through(search, node, &path);
            follow(search, node->outputs.items[0], &path);
        }
    }
}

struct pack_weight_use pack_graph_follow_weight(const struct pack_graph *graph,
                                                const char *initializer, const char *node_name,
                                                const char *output_name)
{
    struct pack_weight_use start = {.input_features = PACK_UNKNOWN,
                                    .output_features = PACK_UNKNOWN};
    const struct pack_graph_tensor *weight = pack_graph_initializer(graph, initializer);
    if (!weight)
        return start;
    start.dtype = weight->type.dtype;
    struct search search = {flow_of(graph), graph, weight, node_name, output_name, start, 0};
    follow(&search, initializer, &start);
    return search.best;
}
