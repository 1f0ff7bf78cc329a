/* What the checks within a graph have learnt, as it bears on the graph's ports. */
#include "check/ports/ports.h"
#include "diag/rules/graph.def"
#include "diag/rules/inference.def"
#include "infer/infer.h"
#include "runtime/target.h"

struct pack_type pack_output_type(const struct pack_check *check, const struct pack_graph *graph,
                                  const struct pack_graph_port *output)
{
    const struct pack_infer_plan *plan =
        pack_infer_prepare(graph, pack_target_ort(check->options->target));
    const struct pack_dry_tensor *made =
        &pack_infer_declared(plan)->outputs[output - graph->main->outputs.items];
    if (made->rank == PACK_UNKNOWN || output->type.rank == PACK_UNKNOWN)
        return output->type;
    struct pack_type type = pack_dry_type(check->arena, made);
    type.dtype = output->type.dtype;
    /* Under another rank, only the width that is declared still says something. */
    int shift = output->type.rank - type.rank;
    for (int axis = shift ? type.rank - 1 : 0; axis >= 0 && axis < type.rank; axis++) {
        if (type.dims[axis].size == PACK_UNKNOWN && axis + shift >= 0)
            type.dims[axis] = output->type.dims[axis + shift];
    }
    return type;
}

void pack_fold_undefined_port(struct pack_sink *sink, struct pack_diag *diag)
{
    pack_diag_fold(sink, diag,
                   diag->subject.name ? pack_sink_find(sink, &pack_rule_graph_undefined_value,
                                                       diag->subject.file, diag->subject.name)
                                      : NULL);
}

void pack_fold_mistyped_port(struct pack_sink *sink, struct pack_diag *diag)
{
    static const struct pack_rule *const symptoms[] = {
        &pack_rule_graph_operand_type, &pack_rule_graph_operand_mismatch,
        &pack_rule_graph_value_type,   &pack_rule_graph_port_mismatch,
        &pack_rule_graph_node_fails,
    };
    for (size_t i = 0; i < PACK_COUNT_OF(symptoms) && !diag->is_folded; i++) {
        for (struct pack_diag *found;
             (found = pack_sink_find(sink, symptoms[i], diag->subject.file, NULL));)
            pack_diag_fold(sink, diag, found);
    }
}
