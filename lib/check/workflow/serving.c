/* The values through which a server learns which rows go on, and how far each has come. */
#include "check/workflow/claims.h"

#include "diag/rules/serving.def"

static void check_value(struct pack_workflow_checker *checker, const struct pack_ref *ref,
                        enum pack_control_use control, const char *field)
{
    const struct pack_contract *contract = pack_workflow_final_contract(checker->sink, ref->value);
    if (!pack_check_workflow_control_ref(checker, ref, control, &pack_rule_serving_value_type,
                                         field) ||
        !contract || contract->type.rank != 1 || pack_contract_row_axis(contract) == 0)
        return;
    struct pack_diag *diag =
        pack_report(checker->sink, &pack_rule_serving_value_type, ref->name.span,
                    "`%s` has no request axis, but as %s it needs one", ref->name.text, field);
    pack_diag_relate(checker->sink, diag, contract->span, "its contract");
    PACK_BLAME(checker->sink, contract);
}

void pack_check_workflow_serving(struct pack_workflow_checker *checker)
{
    const struct pack_program *program = checker->program;
    const struct pack_node *serving = pack_node_get(program->workflow, "serving");
    if (!serving)
        return;
    check_value(checker, &program->active, PACK_CONTROL_ROW_FLAGS, "`serving.active`");
    check_value(checker, &program->done, PACK_CONTROL_ROW_FLAGS, "`serving.done`");
    check_value(checker, &program->accepted_len, PACK_CONTROL_ROW_COUNTS, "`serving.accepted_len`");
    if (program->done.value && program->done.value == program->active.value)
        pack_report(checker->sink, &pack_rule_serving_same_flag, program->done.name.span,
                    "`%s` is both `active` and `done`", program->done.name.text);
    if (serving->has_rejected)
        return;
    bool has_members = false;
    PACK_EACH (cell, program->cells)
        has_members = has_members || cell->group_name.text;
    if (program->groups.count == 0 && !has_members)
        pack_report(checker->sink, &pack_rule_serving_incomplete,
                    pack_node_span(serving, "state_service"), "`serving` has no state group");
    else if (!program->accepted_len.name.text)
        pack_report(checker->sink, &pack_rule_serving_incomplete,
                    pack_node_key(program->workflow, "serving")->span,
                    "`serving` has no `accepted_len`");
}
