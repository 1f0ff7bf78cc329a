/* The types that a component declares for its ports, against those of its graph. */
#include <inttypes.h>

#include "check/blame.h"
#include "check/ports/checker.h"
#include "diag/rules/abi.def"
#include "format/metadata/limits.h"
#include "format/onnx/port_names.h"
#include "program/contracts.h"

struct declared_port {
    struct pack_sink *sink;
    const struct pack_stage *stage;
    const struct pack_contract *contract;
    const struct pack_graph_port *actual;
    const char *noun;
};

/* The ports of all layers drift together, so there the two values are the cause. */
static struct pack_diag *report_drift(const struct declared_port *port,
                                      const struct pack_rule *rule, struct pack_span span,
                                      int64_t declared, int64_t actual)
{
    struct pack_arena *arena = port->sink->arena;
    const char *cause = NULL;
    if (pack_name_is_numbered(port->actual->name))
        cause = pack_cause_in(
            port->sink, pack_format(arena, "%s %" PRId64 " %" PRId64, rule->id, declared, actual),
            port->stage);
    return pack_report_cause(
        port->sink, cause, rule, span, "%s `%s` of `%s` is declared %s, but the graph `%s` has %s",
        port->noun, port->actual->name, port->stage->name.text,
        pack_type_format(arena, &port->contract->type), port->stage->artifact.text,
        pack_type_format(arena, &port->actual->type));
}

/* Gives whether the two types agree. */
static bool check_type(const struct declared_port *port, enum pack_direction side)
{
    const struct pack_contract *contract = port->contract;
    const struct pack_type *declared = &contract->type, *actual = &port->actual->type;
    const struct pack_graph *graph = port->stage->graph;
    if (declared->dtype && actual->dtype && declared->dtype != actual->dtype) {
        struct pack_diag *diag = report_drift(port, &pack_rule_abi_dtype_mismatch,
                                              contract->dtype.span, declared->dtype, actual->dtype);
        pack_fold_retyped_port(port->sink, diag, graph, port->actual);
        return false;
    }
    if (pack_sizes_differ(declared->rank, actual->rank)) {
        report_drift(port, &pack_rule_abi_rank_mismatch, pack_contract_rank_span(contract),
                     declared->rank, actual->rank);
        return false;
    }
    for (int axis = 0; axis < declared->rank; axis++) {
        int64_t stated = pack_type_extent(declared, axis), size = pack_type_extent(actual, axis);
        if (!pack_sizes_differ(stated, size))
            continue;
        struct pack_span span = pack_contract_axis_span(contract, axis);
        struct pack_diag *diag =
            report_drift(port, &pack_rule_abi_dimension_mismatch, span, stated, size);
        pack_diag_edit(port->sink, diag, span, "%" PRId64, size);
        if (side == PACK_OUTWARD)
            pack_fold_retyped_port(port->sink, diag, graph, port->actual);
        return false;
    }
    return true;
}

/* Two declarations that are true of the graph, and that the format's loader refuses even so. */
static void check_loader_quirks(const struct declared_port *port, enum pack_direction side)
{
    struct pack_sink *sink = port->sink;
    const struct pack_contract *contract = port->contract;
    const struct pack_stage *stage = port->stage;
    if (pack_is_one_of(contract->dtype.text, "float8_e4m3 fp8_e4m3")) {
        pack_report_cause(sink, pack_cause_in(sink, "fp8", stage), &pack_rule_abi_dtype_mismatch,
                          contract->dtype.span,
                          "%s `%s` of `%s` is declared `%s`, a spelling that matches no graph",
                          port->noun, port->actual->name, stage->name.text, contract->dtype.text)
            ->help = "write `float8_e4m3fn`";
        PACK_BLAME(sink, contract);
    } else if (side == PACK_INWARD && port->actual->is_tensor &&
               port->actual->type.rank == PACK_UNKNOWN && contract->type.rank > 0) {
        pack_report_cause(sink, pack_cause_in(sink, "no shape", stage),
                          &pack_rule_abi_rank_mismatch, pack_contract_rank_span(contract),
                          "input `%s` of `%s` is declared with rank %d, but the graph `%s` states "
                          "no shape, which some loaders read as rank 0",
                          port->actual->name, stage->name.text, contract->type.rank,
                          stage->artifact.text)
            ->severity = PACK_WARNING;
    }
}

void pack_check_declared_types(const struct pack_port_checker *checker)
{
    const struct pack_stage *stage = checker->claims->stage;
    for (enum pack_direction side = 0; side < PACK_DIRECTIONS; side++) {
        PACK_EACH (declared, *pack_stage_ports(stage, side)) {
            const struct declared_port port = {
                checker->check->sink, stage, &declared->contract,
                pack_graph_port(stage->graph, side, declared->name.text),
                pack_direction_noun(side)};
            if (port.actual && port.actual->type.rank <= PACK_MAX_CONTRACT_RANK &&
                !PACK_IS_BLAMED(port.sink, port.contract) && check_type(&port, side))
                check_loader_quirks(&port, side);
        }
    }
}
