/* The ONNX walker, every check of a graph, its dry run, and the search for each weight's use. */
#include "checked.h"
#include "format/onnx/flow.h"
#include "format/onnx/summary.h"
#include "infer/infer.h"

/* Every size that an input leaves open becomes `size`, and every integer in it 1. */
static void evaluate(struct pack_arena *arena, const struct pack_graph *graph, int64_t size)
{
    const struct pack_graph_ports *ports = &graph->main->inputs;
    const struct pack_dry_tensor **inputs =
        PACK_NEW_ARRAY(arena, const struct pack_dry_tensor *, ports->count);
    for (size_t i = 0; i < ports->count; i++) {
        const struct pack_type *type = &ports->items[i].type;
        int rank = type->rank == PACK_UNKNOWN ? 2 : type->rank;
        struct pack_num *dims = PACK_NEW_ARRAY(arena, struct pack_num, (size_t)rank);
        for (int axis = 0; axis < rank; axis++) {
            int64_t fixed = pack_type_extent(type, axis);
            dims[axis] = pack_num_given(arena, fixed == PACK_UNKNOWN ? size : fixed, graph);
        }
        struct pack_dry_tensor *input = PACK_NEW(arena, struct pack_dry_tensor);
        *input = (struct pack_dry_tensor){
            .rank = rank, .dims = dims, .least = PACK_NUM(1), .most = PACK_NUM(1)};
        inputs[i] = input;
    }
    pack_infer_evaluate(arena, pack_infer_prepare(graph, pack_ort_newest()), inputs);
}

static void examine(struct pack_check *check, struct pack_store *store, struct pack_slice input)
{
    pack_store_add(store, "data", input);
    const struct pack_graph *graph = pack_require_graph(
        check, pack_store_add(store, "model.onnx", input), (struct pack_span){0}, "the graph");
    if (!graph)
        return;
    pack_graph_summarize(check->arena, graph);
    evaluate(check->arena, graph, 0);
    evaluate(check->arena, graph, 2);
    evaluate(check->arena, graph, INT64_MAX);
    PACK_EACH (tensor, graph->main->initializers)
        pack_graph_follow_weight(graph, tensor->name, "p", "y");
}
