/* Nodes that turn a cache input into a cache output, against what the two ports are called. */
#include "check/graph/checker.h"
#include "format/onnx/port_names.h"

/* The operand that a node extends, and the result that it becomes. */
static const struct {
    const char *domain, *op;
    size_t past, present;
} paths[] = {
    {"", "Concat", 0, 0},
    {"", "TensorScatter", 0, 0},
    {"", "Attention", 4, 1},
    {"", "Attention", 5, 2},
    {"com.microsoft", "GroupQueryAttention", 3, 1},
    {"com.microsoft", "GroupQueryAttention", 4, 2},
    {"com.microsoft", "MultiHeadAttention", 6, 1},
    {"com.microsoft", "MultiHeadAttention", 7, 2},
};

/* The cache that a port's name stands for, as in "key 3"; NULL if it names none. */
static const char *cache_of(struct pack_arena *arena, struct pack_port_hint hint)
{
    return hint.role && hint.layer != PACK_UNKNOWN
               ? pack_format(arena, "%s %lld", hint.role, (long long)hint.layer)
               : NULL;
}

/* Outputs may be numbered apart from inputs. So a path is crossed only if the output's own input
 * is there, and the input's own output too. `ports` has the caches of each side. */
static bool report_crossing(struct pack_graph_checker *checker, const struct pack_graph_node *node,
                            const char *past, const char *present, struct pack_map *ports)
{
    const struct pack_graph_body *body = checker->graph->main;
    const struct pack_graph_ports *sides[] = {&body->inputs, &body->outputs};
    struct pack_port_hint taken = pack_port_hint(past), given = pack_port_hint(present);
    if (!taken.role || !given.role || taken.layer == PACK_UNKNOWN || given.layer == PACK_UNKNOWN ||
        (taken.layer == given.layer && pack_streq(taken.role, given.role)))
        return false;
    for (size_t side = 0; side < PACK_COUNT_OF(sides); side++) {
        if (ports[side].count)
            continue;
        PACK_EACH (port, *sides[side]) {
            const char *cache = cache_of(checker->scratch, pack_port_hint(port->name));
            if (cache)
                pack_map_put(checker->scratch, &ports[side], cache, port);
        }
    }
    const struct pack_graph_port *own_input =
        pack_map_get(&ports[0], cache_of(checker->scratch, given));
    if (!own_input || !pack_map_get(&ports[1], cache_of(checker->scratch, taken)))
        return false;
    PACK_GRAPH_REPORT(checker, graph_crossed_cache,
                      "%s makes the output `%s` from the input `%s`, and not from `%s`",
                      pack_node_format(checker->scratch, body, node), present, past,
                      own_input->name);
    return true;
}

/* Two ports that changed places cross two paths, so only the first is reported. */
void pack_check_graph_cache_paths(struct pack_graph_checker *checker)
{
    const struct pack_graph *graph = checker->graph;
    struct pack_map ports[2] = {{0}};
    PACK_EACH (node, graph->main->nodes) {
        for (size_t i = 0; i < PACK_COUNT_OF(paths); i++) {
            const char *past = pack_graph_operand(&node->inputs, paths[i].past);
            const char *present = pack_graph_operand(&node->outputs, paths[i].present);
            if (past && present && pack_graph_is_op(node, paths[i].domain, paths[i].op) &&
                pack_graph_input(graph, past) && pack_graph_output(graph, present) &&
                report_crossing(checker, node, past, present, ports))
                return;
        }
    }
}
