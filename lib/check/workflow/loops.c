/* Lists of steps, and what steers a loop. */
#include "check/workflow/claims.h"

#include "diag/rules/loop.def"
#include "diag/rules/ssa.def"

static void check_not_empty(struct pack_workflow_checker *checker, const struct pack_node *owner,
                            const char *what)
{
    const struct pack_node *list = pack_node_get(owner, "steps");
    if (list && list->kind == PACK_NODE_LIST && list->count == 0)
        pack_report(checker->sink, &pack_rule_ssa_empty_steps, list->span, "%s has no steps", what);
}

static void check_iteration(struct pack_workflow_checker *checker, const struct pack_loop *loop)
{
    const struct pack_contract *contract = &loop->iteration_contract;
    const struct pack_type *type = &contract->type;
    if (!loop->iteration.value || PACK_IS_BLAMED(checker->sink, contract) ||
        type->rank == PACK_UNKNOWN)
        return;
    bool is_shaped = type->rank == 0 || (type->rank == 1 && type->dims);
    if (type->dtype != PACK_INT64 || !is_shaped)
        pack_report(checker->sink, &pack_rule_loop_iteration_type,
                    is_shaped ? contract->dtype.span : contract->span,
                    "the iteration `%s` is declared %s, but must be int64, of rank 0 or with a "
                    "shape of one dimension",
                    loop->iteration.name.text, pack_type_format(checker->arena, type));
}

static void check_limit(struct pack_workflow_checker *checker, const struct pack_ref *ref,
                        enum pack_control_use control, const char *purpose)
{
    const struct pack_node *literal = pack_workflow_literal(checker->sink, ref->value);
    if (!pack_check_workflow_control_ref(checker, ref, control, &pack_rule_loop_bound_type,
                                         purpose) ||
        pack_node_int(literal, 1) > 0)
        return;
    struct pack_diag *diag = pack_report_cause(
        checker->sink, pack_cause_in(checker->sink, "no room", literal), &pack_rule_loop_no_room,
        literal->span, "`%s` is always %s, which as %s allows nothing", ref->name.text,
        literal->text, purpose);
    pack_diag_relate(checker->sink, diag, ref->name.span, "used here");
}

static void check_bounds(struct pack_workflow_checker *checker, const struct pack_carry *carry)
{
    /* The runtime that owns a group keeps a length for each row. */
    enum pack_control_use control =
        carry->cell && (carry->cell->group_name.text || PACK_IS_BLAMED(checker->sink, carry->cell))
            ? PACK_CONTROL_ROW_COUNTS
            : PACK_CONTROL_COUNT;
    pack_check_workflow_control_ref(checker, &carry->increment, control, &pack_rule_loop_bound_type,
                                    "the `increment` of a cell");
    check_limit(checker, &carry->max, control, "the `max` of a cell");
}

static void check_condition(struct pack_workflow_checker *checker, const struct pack_step *step)
{
    const struct pack_loop *loop = &step->loop;
    const struct pack_value *value = loop->continue_when.value;
    struct pack_span span = loop->continue_when.name.span;
    if (!value ||
        !pack_check_workflow_control_ref(checker, &loop->continue_when, PACK_CONTROL_ROW_FLAGS,
                                         &pack_rule_loop_condition_type, "`continue_when`"))
        return;
    bool is_carried = value->kind == PACK_VALUE_CELL && value->step == step;
    const struct pack_value *start = is_carried ? value->carry->initial.value : value;
    if (!pack_node_bool(pack_workflow_literal(checker->sink, start), true)) {
        struct pack_diag *diag =
            pack_report(checker->sink, &pack_rule_loop_never_runs, span,
                        "`%s` starts as false, so the body never runs", value->name.text);
        pack_diag_relate(checker->sink, diag, start->input->fallback->span, "its value");
        if (loop->until_eos)
            diag->severity = PACK_ERROR;
    } else if (loop->until_eos && value->kind != PACK_VALUE_ITERATION &&
               (!is_carried || pack_workflow_carry_is_constant(checker->sink, value->carry))) {
        pack_report(checker->sink, &pack_rule_loop_constant_condition,
                    is_carried ? value->carry->next.name.span : span,
                    "the loop is to end at an end token, but its condition `%s` never changes",
                    value->name.text);
    }
}

static void check_loop(struct pack_workflow_checker *checker, const struct pack_step *step)
{
    check_not_empty(checker, step->node, "this loop");
    check_limit(checker, &step->loop.max_iterations, PACK_CONTROL_COUNT, "`max_iterations`");
    check_iteration(checker, &step->loop);
    PACK_EACH (carry, step->loop.carries)
        check_bounds(checker, carry);
    check_condition(checker, step);
}

void pack_check_workflow_loops(struct pack_workflow_checker *checker)
{
    check_not_empty(checker, checker->program->workflow, "the workflow");
    PACK_EACH (step, checker->program->all_steps) {
        if ((*step)->kind == PACK_STEP_SEQUENCE)
            check_not_empty(checker, (*step)->node, "this sequence");
        else if ((*step)->kind == PACK_STEP_LOOP)
            check_loop(checker, *step);
    }
}
