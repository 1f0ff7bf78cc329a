/* Each tensor contract by itself. */
#include <inttypes.h>

#include "check/workflow/checker.h"
#include "diag/suggest.h"

#include "diag/rules/type.def"

static void report_dtype(struct pack_workflow_checker *checker,
                         const struct pack_contract *contract, const char *kind, const char *name)
{
    const char *spelling = contract->dtype.text;
    struct pack_diag *diag = pack_report_cause(
        checker->sink, pack_format(checker->arena, "dtype %s", spelling),
        &pack_rule_type_unknown_dtype, contract->dtype.span,
        "%s `%s` has the dtype `%s`, which a workflow cannot use", kind, name, spelling);
    struct pack_suggestion nearest = {.wanted = spelling};
    for (enum pack_dtype dtype = 0; dtype < PACK_DTYPE_COUNT; dtype++) {
        if (pack_dtype_is_integer(dtype) || pack_dtype_is_float(dtype) || dtype == PACK_BOOL)
            pack_suggest_offer(&nearest, pack_dtype_name(dtype));
    }
    if (pack_dtype_from_name(spelling) == PACK_DTYPE_UNKNOWN)
        pack_diag_suggest(checker->sink, diag, &nearest);
}

static bool check_rank(struct pack_workflow_checker *checker, const struct pack_contract *contract,
                       const char *kind, const char *name)
{
    const struct pack_node *rank = pack_node_get(contract->node, "rank");
    const struct pack_node *shape = pack_node_get(contract->node, "shape");
    if (!rank || !shape || rank->rejected || shape->rejected ||
        pack_node_int(rank, 0) == (int64_t)shape->count)
        return true;
    struct pack_diag *diag =
        pack_report_cause(checker->sink, NULL, &pack_rule_type_rank_shape_mismatch, rank->span,
                          "%s `%s` has `rank: %s`, but its shape lists %zu dimension%s", kind, name,
                          rank->text, shape->count, pack_plural(shape->count));
    pack_diag_relate(checker->sink, diag, shape->span, "the shape");
    return false;
}

static bool check_layout(struct pack_workflow_checker *checker,
                         const struct pack_contract *contract, const char *kind, const char *name)
{
    int rank = contract->type.rank;
    if (contract->factor == 0)
        pack_report_cause(checker->sink, NULL, &pack_rule_type_invalid_layout,
                          pack_workflow_span(contract->node, "batch_layout.factor"),
                          "%s `%s` has 0 rows per request; `factor` must be at least 1", kind,
                          name);
    else if (rank != PACK_UNKNOWN && pack_contract_row_axis(contract) >= rank)
        pack_report_cause(checker->sink, NULL, &pack_rule_type_invalid_layout,
                          pack_workflow_span(contract->node, "batch_layout.axis"),
                          "%s `%s` keeps its requests on axis %" PRId64 ", but has rank %d", kind,
                          name, contract->axis, rank);
    else
        return true;
    return false;
}

static void check_contract(struct pack_workflow_checker *checker, struct pack_contract *contract,
                           const char *kind, struct pack_name name)
{
    if (!contract->node)
        return;
    if (contract->dtype.text && contract->type.dtype == PACK_DTYPE_UNKNOWN) {
        report_dtype(checker, contract, kind, name.text);
        contract->broken = true;
    }
    if (!check_rank(checker, contract, kind, name.text) ||
        !check_layout(checker, contract, kind, name.text))
        contract->broken = true;
}

static void each_contract(struct pack_workflow_checker *checker,
                          void (*visit)(struct pack_workflow_checker *, struct pack_contract *,
                                        const char *kind, struct pack_name name))
{
    struct pack_program *program = checker->program;
    PACK_EACH (input, program->inputs)
        visit(checker, &input->contract, "input", input->self.name);
    PACK_EACH (output, program->outputs)
        visit(checker, &output->contract, "output", output->name);
    PACK_EACH (cell, program->cells)
        visit(checker, &cell->contract, "cell", cell->name);
    PACK_EACH (stage, program->components) {
        PACK_EACH (port, stage->inputs)
            visit(checker, &port->contract, "port", port->name);
        PACK_EACH (port, stage->outputs)
            visit(checker, &port->contract, "port", port->name);
    }
    PACK_EACH (step, program->all_steps) {
        struct pack_loop *loop = &(*step)->loop;
        if ((*step)->kind == PACK_STEP_LOOP && loop->iteration.name.text)
            visit(checker, &loop->iteration_contract, "iteration", loop->iteration.name);
    }
}

void pack_check_workflow_contracts(struct pack_workflow_checker *checker)
{
    each_contract(checker, check_contract);
}

static void check_fixed_rows(struct pack_workflow_checker *checker, struct pack_contract *contract,
                             const char *kind, struct pack_name name)
{
    int64_t axis = pack_contract_row_axis(contract);
    int64_t size =
        axis == PACK_UNKNOWN ? PACK_UNKNOWN : pack_type_extent(&contract->type, (int)axis);
    if (!contract->broken && size != PACK_UNKNOWN && size != contract->factor)
        pack_report_cause(checker->sink, pack_format(checker->arena, "rows %" PRId64, size),
                          &pack_rule_type_fixed_size, pack_workflow_span(contract->node, "shape"),
                          "%s `%s` fixes its request axis at %" PRId64
                          ", so a single request does not fit",
                          kind, name.text, size);
}

void pack_check_workflow_fixed_sizes(struct pack_workflow_checker *checker)
{
    if (!pack_workflow_find(checker, &pack_rule_type_layout_mismatch))
        each_contract(checker, check_fixed_rows);
    PACK_EACH (cell, checker->program->cells) {
        int64_t size = cell->broken || cell->contract.broken || cell->axis == PACK_UNKNOWN
                           ? PACK_UNKNOWN
                           : pack_type_extent(&cell->contract.type, (int)cell->axis);
        if (size > 0 && pack_workflow_cell(checker, cell)->carry)
            pack_report_cause(checker->sink, "recurrence", &pack_rule_type_fixed_size,
                              pack_workflow_span(cell->contract.node, "shape"),
                              "cell `%s` changes size on axis %" PRId64
                              ", but its shape fixes that axis at %" PRId64,
                              cell->name.text, cell->axis, size);
    }
}
