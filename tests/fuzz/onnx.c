/* The ONNX walker, every check of a graph, and the search for each weight's use. */
#include "checked.h"
#include "format/onnx/flow.h"
#include "format/onnx/summary.h"

static void examine(struct pack_check *check, struct pack_store *store, struct pack_slice input)
{
    pack_store_add(store, "data", input);
    const struct pack_graph *graph = pack_require_graph(
        check, pack_store_add(store, "model.onnx", input), (struct pack_span){0}, "the graph");
    if (!graph)
        return;
    pack_graph_summarize(check->arena, graph);
    PACK_EACH (tensor, graph->main->initializers)
        pack_graph_follow_weight(graph, tensor->name, "p", "y");
}
