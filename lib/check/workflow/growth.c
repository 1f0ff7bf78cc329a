/* Cells that grow on an axis which their recurrence holds fixed, as the ports' symbols show. */
#include <string.h>

#include "check/workflow/checker.h"
#include "lower/runtime_driven.h"

#include "diag/rules/state.def"

static const char *symbol_at(const struct pack_binding *binding, int64_t axis)
{
    const struct pack_type *type = binding->actual     ? &binding->actual->type
                                   : binding->declared ? &binding->declared->contract.type
                                                       : NULL;
    return pack_type_symbol(type, axis);
}

/* "length + 1" after "length". */
static bool adds_to(const char *after, const char *before)
{
    if (!pack_starts_with(after, before))
        return false;
    const char *rest = after + strlen(before);
    return rest[strspn(rest, " ")] == '+';
}

/* An input and an output that cannot share a buffer, of a cache that keeps every position. */
static bool appends_on(const struct pack_sink *sink, const struct pack_cell *cell, int64_t axis)
{
    const struct pack_group *group = cell->group;
    return group && !PACK_IS_BLAMED(sink, group) && axis == group->sequence_axis &&
           pack_streq(group->kind.text, "full_attention") &&
           pack_streq(group->aliasing.text, "forbidden") &&
           (!group->update.text || pack_streq(group->update.text, "append"));
}

static void check_growth(struct pack_workflow_checker *checker, const struct pack_binding *input,
                         const struct pack_carry *carry)
{
    const struct pack_cell *cell = carry->cell;
    const struct pack_binding *output = carry->next.value->binding;
    if (PACK_IS_BLAMED(checker->sink, cell) || PACK_IS_BLAMED(checker->sink, &cell->contract) ||
        cell->axis >= cell->contract.type.rank ||
        (cell->group && cell->recurrence != PACK_RECUR_INVARIANT))
        return;
    for (int axis = 0; axis < cell->contract.type.rank; axis++) {
        const char *before = symbol_at(input, axis), *after = symbol_at(output, axis);
        if (axis == cell->axis || !before || !after || pack_streq(before, after) ||
            !(adds_to(after, before) || appends_on(checker->sink, cell, axis)))
            continue;
        bool is_invariant = cell->recurrence == PACK_RECUR_INVARIANT;
        struct pack_diag *diag = pack_report_cause(
            checker->sink, cell->group ? pack_cause_in(checker->sink, "growth", cell->group) : NULL,
            &pack_rule_state_undeclared_growth,
            pack_node_span(cell->node, is_invariant ? "recurrence.kind" : "recurrence.axis"),
            "cell `%s` must keep its size on axis %d, but each trip takes it from `%s` to `%s`",
            cell->name.text, axis, before, after);
        pack_diag_relate(checker->sink, diag, output->port.span, "it grows here");
        PACK_BLAME(checker->sink, cell);
        return;
    }
}

void pack_check_workflow_growth(struct pack_workflow_checker *checker)
{
    /* Such a document calls its caches invariant, and the runtime grows them all the same. */
    if (pack_runtime_driven_decoder(checker->program))
        return;
    PACK_EACH (step, checker->program->invokes) {
        PACK_EACH (input, (*step)->invoke.inputs) {
            const struct pack_carry *carry =
                pack_ref_trusted(checker->sink, &input->ref) ? input->ref.value->carry : NULL;
            if (carry && carry->cell && pack_ref_trusted(checker->sink, &carry->next) &&
                carry->next.value->step == *step)
                check_growth(checker, input, carry);
        }
    }
}
