/* Contracts that fix a size which has to vary. */
#include <inttypes.h>

#include "check/workflow/checker.h"

#include "diag/rules/type.def"

static void check_fixed_rows(struct pack_workflow_checker *checker,
                             const struct pack_contract *contract, const char *kind,
                             struct pack_name name)
{
    int64_t axis = pack_contract_row_axis(contract);
    int64_t size =
        axis == PACK_UNKNOWN ? PACK_UNKNOWN : pack_type_extent(&contract->type, (int)axis);
    if (!PACK_IS_BLAMED(checker->sink, contract) && size != PACK_UNKNOWN &&
        size != contract->factor)
        pack_report_cause(checker->sink, pack_format(checker->arena, "rows %" PRId64, size),
                          &pack_rule_type_fixed_size, pack_node_span(contract->node, "shape"),
                          "%s `%s` fixes its request axis at %" PRId64
                          ", so a single request does not fit",
                          kind, name.text, size);
}

void pack_check_workflow_fixed_sizes(struct pack_workflow_checker *checker)
{
    if (!pack_workflow_find(checker, &pack_rule_type_layout_mismatch)) {
        struct pack_contract_list contracts = pack_program_contracts(checker->program);
        PACK_EACH (use, contracts)
            check_fixed_rows(checker, use->contract, use->kind, use->name);
    }
    PACK_EACH (cell, checker->program->cells) {
        int64_t size = PACK_IS_BLAMED(checker->sink, cell) ||
                               PACK_IS_BLAMED(checker->sink, &cell->contract) ||
                               cell->axis == PACK_UNKNOWN
                           ? PACK_UNKNOWN
                           : pack_type_extent(&cell->contract.type, (int)cell->axis);
        if (size > 0 && pack_workflow_cell(checker, cell)->carry)
            pack_report_cause(checker->sink, "recurrence", &pack_rule_type_fixed_size,
                              pack_node_span(cell->contract.node, "shape"),
                              "cell `%s` changes size on axis %" PRId64
                              ", but its shape fixes that axis at %" PRId64,
                              cell->name.text, cell->axis, size);
    }
}
