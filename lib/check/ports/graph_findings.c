/* What the checks within a graph have learnt, as it bears on the graph's ports. */
#include "check/ports/checker.h"
#include "diag/rules/graph.def"
#include "diag/rules/inference.def"
#include "format/onnx/flow.h"
#include "infer/infer.h"
#include "runtime/target.h"

struct pack_type pack_port_type(const struct pack_check *check, const struct pack_graph *graph,
                                const struct pack_graph_port *port)
{
    if (port != pack_graph_output(graph, port->name))
        return port->type;
    const struct pack_infer_plan *plan =
        pack_infer_prepare(graph, pack_target_ort(check->options->target));
    const struct pack_dry_tensor *made =
        &pack_infer_declared(plan)->outputs[port - graph->main->outputs.items];
    if (made->rank == PACK_UNKNOWN || port->type.rank == PACK_UNKNOWN)
        return port->type;
    struct pack_type type = pack_dry_type(check->arena, made);
    type.dtype = port->type.dtype;
    /* Under another rank, only the width that is declared still says something. */
    int shift = port->type.rank - type.rank;
    for (int axis = shift ? type.rank - 1 : 0; axis >= 0 && axis < type.rank; axis++) {
        if (type.dims[axis].size == PACK_UNKNOWN && axis + shift >= 0)
            type.dims[axis] = port->type.dims[axis + shift];
    }
    return type;
}

/* A finding that stands for several has other causes too. */
static void fold(struct pack_sink *sink, struct pack_diag *diag, const struct pack_graph *graph,
                 const struct pack_rule *rule, const char *value)
{
    struct pack_diag *found =
        diag->is_folded ? NULL : pack_sink_find(sink, rule, graph->file->path, value);
    if (found && !found->more)
        pack_diag_fold(sink, diag, found);
}

void pack_fold_absent_port(struct pack_sink *sink, struct pack_diag *diag,
                           const struct pack_graph *graph, enum pack_direction side,
                           const char *port)
{
    if (side != PACK_DIRECTIONS && pack_graph_port(graph, side, ""))
        fold(sink, diag, graph, &pack_rule_graph_port_unnamed, NULL);
    else if (side == PACK_OUTWARD && pack_graph_producer(graph, port))
        fold(sink, diag, graph, &pack_rule_graph_undefined_output, NULL);
    else
        fold(sink, diag, graph, &pack_rule_graph_undefined_value, port);
}

void pack_fold_mistyped_port(struct pack_sink *sink, struct pack_diag *diag,
                             const struct pack_graph *graph)
{
    static const struct pack_rule *const symptoms[] = {
        &pack_rule_graph_operand_type, &pack_rule_graph_operand_mismatch,
        &pack_rule_graph_value_type,   &pack_rule_graph_port_mismatch,
        &pack_rule_graph_node_fails,
    };
    for (size_t i = 0; i < PACK_COUNT_OF(symptoms) && !diag->is_folded; i++) {
        for (struct pack_diag *found;
             (found = pack_sink_find(sink, symptoms[i], graph->file->path, NULL));)
            pack_diag_fold(sink, diag, found);
    }
}

void pack_fold_retyped_port(struct pack_sink *sink, struct pack_diag *diag,
                            const struct pack_graph *graph, const struct pack_graph_port *port)
{
    /* An input's dtype travels until it meets another operand, or reaches an output. */
    if (port != pack_graph_output(graph, port->name)) {
        pack_fold_mistyped_port(sink, diag, graph);
        return;
    }
    fold(sink, diag, graph, &pack_rule_graph_port_mismatch, port->name);
    fold(sink, diag, graph, &pack_rule_graph_output_width, port->name);
}
