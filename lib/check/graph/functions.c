/* A file's own functions: their imports, and the nodes that call them. */
#include "check/graph/checker.h"
#include "infer/sort.h"

static void check_call(struct pack_graph_checker *checker, const struct pack_graph_body *body,
                       const struct pack_graph_node *node, const struct pack_graph_body *function)
{
    bool has_spare_inputs = node->inputs.count > function->inputs.count;
    if (has_spare_inputs || node->outputs.count > function->outputs.count)
        PACK_GRAPH_REPORT(checker, graph_node_signature,
                          "%s has %zu %s, where its function has %zu",
                          pack_node_format(checker->scratch, body, node),
                          has_spare_inputs ? node->inputs.count : node->outputs.count,
                          has_spare_inputs ? "inputs" : "outputs",
                          has_spare_inputs ? function->inputs.count : function->outputs.count);
}

static void check_body(struct pack_graph_checker *checker, struct pack_dependencies *calls,
                       const struct pack_graph_body *body)
{
    const struct pack_graph_body *top = body;
    while (top->parent)
        top = top->parent;
    bool lacks_import = false;
    PACK_EACH (node, body->nodes) {
        if (top->domain && !lacks_import && !pack_opset_find(&top->opsets, node->domain)) {
            lacks_import = true;
            PACK_GRAPH_REPORT(checker, graph_domain_not_imported,
                              "%s is of the domain `%s`, which the function does not import",
                              pack_node_format(checker->scratch, body, node),
                              *node->domain ? node->domain : "ai.onnx");
        }
        const struct pack_graph_body *function = pack_graph_function(checker->graph, node);
        if (!function)
            continue;
        check_call(checker, body, node, function);
        PACK_APPEND(checker->scratch, *calls,
                    (struct pack_dependency){top->position, function->position});
    }
}

void pack_check_graph_functions(struct pack_graph_checker *checker)
{
    const struct pack_graph *graph = checker->graph;
    if (!graph->function_domains.count)
        return;
    struct pack_dependencies calls = {0};
    PACK_EACH (body, graph->bodies)
        check_body(checker, &calls, *body);
    size_t recursive = pack_sort_by_need(checker->scratch, graph->bodies.count, calls).on_cycle;
    if (recursive < graph->bodies.count)
        PACK_GRAPH_REPORT(checker, graph_cycle, "function `%.200s` is called recursively",
                          graph->bodies.items[recursive]->name);
}
