/* Runs the checks of a workflow. Where one defect would upset several of them, the one that names
 * its cause best comes first. */
#include "check/workflow/claims.h"

static bool is_in_doubt(const struct pack_step *step)
{
    if (step->kind == PACK_STEP_LOOP) {
        PACK_EACH (carry, step->loop.carries) {
            if (!carry->cell)
                return true;
        }
    }
    return step->node->tainted || (step->kind == PACK_STEP_EMIT && !step->emit.output);
}

static struct pack_audit begin(struct pack_check *check)
{
    struct pack_program *program = check->program;
    struct pack_arena *arena = check->arena;
    struct pack_audit audit = {
        .check = check,
        .arena = arena,
        .sink = check->sink,
        .program = program,
        .sides = PACK_NEW_ARRAY(arena, struct pack_port_notes,
                                program->components.count * PACK_DIRECTIONS),
        .cells = PACK_NEW_ARRAY(arena, struct pack_cell_notes, program->cells.count),
        .graph_findings =
            PACK_NEW_ARRAY(arena, struct pack_graph_findings, program->components.count),
        .typing = PACK_NEW(arena, struct pack_typing),
    };
    pack_map_reserve(arena, &audit.values, program->values.count);
    PACK_EACH (item, program->values) {
        const struct pack_value *value = *item;
        pack_map_put(arena, &audit.values, value->name.text, value);
        if (value->kind == PACK_VALUE_CELL && value->carry->cell)
            pack_audit_cell(&audit, value->carry->cell)->carry = value->carry;
    }
    PACK_EACH (step, program->all_steps)
        audit.steps_in_doubt = audit.steps_in_doubt || is_in_doubt(*step);
    return audit;
}

static void audit_workflow(struct pack_audit *audit)
{
    /* Names, then wiring, then types: a misspelt or crossed port often has the wrong type too. */
    pack_audit_contracts(audit);
    pack_audit_invokes(audit);
    pack_audit_aliases(audit);
    pack_audit_wiring(audit);
    pack_audit_carries(audit);
    pack_audit_purposes(audit);
    pack_audit_types(audit);

    pack_audit_roles(audit);
    pack_audit_overrides(audit);
    pack_audit_loops(audit);
    pack_audit_branches(audit);
    pack_audit_cells(audit);
    pack_audit_groups(audit);
    pack_audit_growth(audit);
    pack_audit_serving(audit);
    pack_audit_emits(audit);
    pack_audit_effects(audit);
    pack_audit_sessions(audit);

    /* These only warn, and so give way to the errors above. */
    pack_audit_coverage(audit);
    pack_audit_row_axes(audit);
    if (pack_audit_is_sound(audit)) {
        pack_audit_row_symbols(audit);
        pack_audit_fixed_sizes(audit);
        pack_audit_crossings(audit);
        pack_audit_unused(audit);
    }

    pack_count_checked(audit->sink, "steps", audit->program->all_steps.count);
    pack_count_checked(audit->sink, "values", audit->program->values.count);
    pack_count_checked(audit->sink, "cells", audit->program->cells.count);
}

void pack_check_workflow(struct pack_check *check)
{
    struct pack_audit audit = begin(check);
    pack_audit_artifacts(&audit);
    if (audit.program->workflow)
        audit_workflow(&audit);
    pack_audit_sizes(&audit);
    pack_audit_token_ids(&audit);
}
