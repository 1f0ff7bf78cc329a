#include "evaluate.h"

#include <inttypes.h>

const struct pack_infer_plan *prepare_bytes(struct pack_slice model)
{
    struct pack_store *store = pack_store_in_memory(test_arena);
    const struct pack_graph *graph = pack_graph_read(pack_store_add(store, "model.onnx", model));
    ck_assert_int_eq(graph->problem.kind, PACK_PROBLEM_NONE);
    return pack_infer_prepare(graph, pack_ort_newest());
}

const struct pack_infer_plan *prepare(const char *listing)
{
    return prepare_bytes(test_graph_from_text(listing));
}

const char *outcome(const struct pack_evaluation *evaluation)
{
    if (evaluation->failures.count)
        return evaluation->failures.items[0].text;
    const struct pack_dry_tensor *output = &evaluation->outputs[0];
    const char *type = pack_dry_format(test_arena, output);
    if (output->elements && !pack_dry_is_real(output))
        return pack_format(test_arena, "%s = %s", type,
                           pack_nums_format(test_arena, pack_dry_list(output)));
    if (output->least.origin)
        return pack_format(test_arena, "%s from %" PRId64 " to %" PRId64, type, output->least.value,
                           output->most.value);
    return type;
}

const char *outcome_of(const char *listing)
{
    return outcome(pack_infer_declared(prepare(pack_format(test_arena, "%s\noutput y", listing))));
}
