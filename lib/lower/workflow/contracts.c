/* Each tensor contract by itself. One that contradicts itself gives its values no type. */
#include <inttypes.h>

#include "diag/suggest.h"
#include "lower/workflow/lowering.h"
#include "program/contracts.h"

#include "diag/rules/type.def"

static void report_dtype(struct pack_sink *sink, const struct pack_contract *contract,
                         const char *kind, const char *name)
{
    const char *spelling = contract->dtype.text;
    struct pack_diag *diag = pack_report_cause(
        sink, pack_format(sink->arena, "dtype %s", spelling), &pack_rule_type_unknown_dtype,
        contract->dtype.span, "%s `%s` has the dtype `%s`, which a workflow cannot use", kind, name,
        spelling);
    struct pack_suggestion nearest = {.wanted = spelling};
    for (enum pack_dtype dtype = 0; dtype < PACK_DTYPE_COUNT; dtype++) {
        if (pack_dtype_is_integer(dtype) || pack_dtype_is_float(dtype) || dtype == PACK_BOOL)
            pack_suggest_offer(&nearest, pack_dtype_name(dtype));
    }
    if (pack_dtype_from_name(spelling) == PACK_DTYPE_UNKNOWN)
        pack_diag_suggest(sink, diag, &nearest);
}

static bool check_rank(struct pack_sink *sink, const struct pack_contract *contract,
                       const char *kind, const char *name)
{
    const struct pack_node *rank = pack_node_get(contract->node, "rank");
    const struct pack_node *shape = pack_node_get(contract->node, "shape");
    if (!rank || !shape || rank->rejected || shape->rejected ||
        pack_node_int(rank, 0) == (int64_t)shape->count)
        return true;
    struct pack_diag *diag =
        pack_report_cause(sink, NULL, &pack_rule_type_rank_shape_mismatch, rank->span,
                          "%s `%s` has `rank: %s`, but its shape lists %zu dimension%s", kind, name,
                          rank->text, shape->count, pack_plural(shape->count));
    pack_diag_relate(sink, diag, shape->span, "the shape");
    return false;
}

static bool check_layout(struct pack_sink *sink, const struct pack_contract *contract,
                         const char *kind, const char *name)
{
    int rank = contract->type.rank;
    if (contract->factor == 0)
        pack_report_cause(sink, NULL, &pack_rule_type_invalid_layout,
                          pack_node_span(contract->node, "batch_layout.factor"),
                          "%s `%s` has 0 rows per request; `factor` must be at least 1", kind,
                          name);
    else if (rank != PACK_UNKNOWN && pack_contract_row_axis(contract) >= rank)
        pack_report_cause(sink, NULL, &pack_rule_type_invalid_layout,
                          pack_node_span(contract->node, "batch_layout.axis"),
                          "%s `%s` keeps its requests on axis %" PRId64 ", but has rank %d", kind,
                          name, contract->axis, rank);
    else
        return true;
    return false;
}

static void check_contract(struct pack_sink *sink, struct pack_contract *contract, const char *kind,
                           struct pack_name name)
{
    if (!contract->node)
        return;
    if (contract->dtype.text && contract->type.dtype == PACK_DTYPE_UNKNOWN) {
        report_dtype(sink, contract, kind, name.text);
        contract->broken = true;
    }
    if (!check_rank(sink, contract, kind, name.text) ||
        !check_layout(sink, contract, kind, name.text))
        contract->broken = true;
}

void pack_lower_check_contracts(struct pack_lowering *lowering)
{
    struct pack_contract_list contracts = pack_program_contracts(lowering->program);
    PACK_EACH (use, contracts)
        check_contract(lowering->sink, use->contract, use->kind, use->name);
}
