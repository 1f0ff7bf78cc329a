/* Runs the checks of a workflow. Where one defect would upset several of them, the one that names
 * its cause best comes first. */
#include "check/workflow/claims.h"

#include "diag/rules/abi.def"
#include "diag/rules/ssa.def"

static bool is_in_doubt(const struct pack_step *step)
{
    if (step->kind == PACK_STEP_LOOP) {
        PACK_EACH (carry, step->loop.carries) {
            if (!carry->cell)
                return true;
        }
    }
    return step->node->has_rejected || (step->kind == PACK_STEP_EMIT && !step->emit.output);
}

static void note_bindings(struct pack_workflow_checker *checker, const struct pack_invoke *invoke)
{
    /* By name: an invoke that gets most ports wrong has been cut off from its component. */
    const struct pack_stage *stage =
        pack_map_get(&checker->program->component_index, invoke->component_name.text);
    for (enum pack_direction side = 0; stage && side < PACK_DIRECTIONS; side++) {
        struct pack_port_notes *notes = pack_workflow_side(checker, stage, side);
        pack_map_reserve(checker->arena, &notes->bound, pack_invoke_bindings(invoke, side)->count);
        PACK_EACH (binding, *pack_invoke_bindings(invoke, side)) {
            if (!pack_map_get(&notes->bound, binding->port.text))
                PACK_APPEND(checker->arena, notes->used, binding->port.text);
            pack_map_put(checker->arena, &notes->bound, binding->port.text, binding);
        }
    }
}

static struct pack_workflow_checker begin(struct pack_check *check)
{
    const struct pack_program *program = check->program;
    struct pack_arena *arena = check->arena;
    struct pack_workflow_checker checker = {
        .check = check,
        .arena = arena,
        .sink = check->sink,
        .program = program,
        .sides = PACK_NEW_ARRAY(arena, struct pack_port_notes,
                                program->components.count * PACK_DIRECTIONS),
        .cells = PACK_NEW_ARRAY(arena, struct pack_cell_notes, program->cells.count),
        .typing = PACK_NEW(arena, struct pack_typing),
    };
    pack_map_reserve(arena, &checker.values, program->values.count);
    PACK_EACH (item, program->values) {
        const struct pack_value *value = *item;
        pack_map_put(arena, &checker.values, value->name.text, value);
        if (value->kind == PACK_VALUE_CELL && value->carry->cell)
            pack_workflow_cell(&checker, value->carry->cell)->carry = value->carry;
    }
    PACK_EACH (step, program->all_steps)
        checker.steps_in_doubt = checker.steps_in_doubt || is_in_doubt(*step);
    PACK_EACH (step, program->invokes)
        note_bindings(&checker, &(*step)->invoke);
    return checker;
}

static void check_workflow(struct pack_workflow_checker *checker)
{
    static const struct pack_port_rules port_rules = {
        .missing = &pack_rule_abi_unknown_port,
        .undeclared = &pack_rule_ssa_undeclared_port,
        .unfed = &pack_rule_abi_unfed_input,
        .unbound = &pack_rule_ssa_unbound_port,
    };
    /* Names, then wiring, then types: a misspelt or crossed port often has the wrong type too. */
    pack_check_ports(checker->check, checker->program, &port_rules);
    pack_check_workflow_aliases(checker);
    pack_check_workflow_wiring(checker);
    pack_check_workflow_carries(checker);
    pack_check_workflow_purposes(checker);
    pack_check_workflow_types(checker);

    pack_check_workflow_roles(checker);
    pack_check_workflow_overrides(checker);
    pack_check_workflow_loops(checker);
    pack_check_workflow_branches(checker);
    pack_check_workflow_cells(checker);
    pack_check_workflow_groups(checker);
    pack_check_workflow_compression(checker);
    pack_check_workflow_growth(checker);
    pack_check_workflow_serving(checker);
    pack_check_workflow_emits(checker);
    pack_check_workflow_effects(checker);
    pack_check_workflow_sessions(checker);

    /* These only warn, and so give way to the errors above. */
    pack_check_workflow_coverage(checker);
    pack_check_workflow_row_axes(checker);
    if (pack_workflow_is_sound(checker)) {
        pack_check_workflow_row_symbols(checker);
        pack_check_workflow_fixed_sizes(checker);
        pack_check_workflow_crossings(checker);
        pack_check_workflow_unused(checker);
    }

    pack_count_checked(checker->sink, "steps", checker->program->all_steps.count);
    pack_count_checked(checker->sink, "values", checker->program->values.count);
    pack_count_checked(checker->sink, "cells", checker->program->cells.count);
}

void pack_check_workflow(struct pack_check *check)
{
    struct pack_workflow_checker checker = begin(check);
    check->confirmed_inputs = (struct pack_map){0};
    pack_check_workflow_artifacts(&checker);
    if (checker.program->workflow)
        check_workflow(&checker);
    pack_check_workflow_sizes(&checker);
    pack_check_workflow_token_ids(&checker);
}
