/* Helpers for the checks of a workflow. */
#include "check/workflow/checker.h"

struct pack_port_notes *pack_workflow_side(const struct pack_workflow_checker *checker,
                                           const struct pack_stage *stage, enum pack_direction side)
{
    return &checker->sides[(stage - checker->program->components.items) * PACK_DIRECTIONS + side];
}

struct pack_cell_notes *pack_workflow_cell(const struct pack_workflow_checker *checker,
                                           const struct pack_cell *cell)
{
    return &checker->cells[cell - checker->program->cells.items];
}

void pack_workflow_late(const struct pack_workflow_checker *checker, struct pack_diag *diag,
                        enum pack_severity earlier)
{
    bool is_refused = pack_metadata_late_severity(checker->program->metadata) == PACK_ERROR;
    diag->severity = is_refused ? PACK_ERROR : earlier;
}

struct pack_diag *pack_workflow_find(const struct pack_workflow_checker *checker,
                                     const struct pack_rule *rule)
{
    return pack_sink_find(checker->sink, rule, checker->program->metadata->file->path, NULL);
}

const struct pack_node *pack_workflow_literal(const struct pack_sink *sink,
                                              const struct pack_value *value)
{
    bool is_literal =
        value && value->kind == PACK_VALUE_INPUT && !PACK_IS_BLAMED(sink, value->input) &&
        value->input->source == PACK_SOURCE_LITERAL && !value->input->externally_suppliable;
    return is_literal ? value->input->fallback : NULL;
}

bool pack_workflow_is_sound(const struct pack_workflow_checker *checker)
{
    PACK_EACH (diag, checker->sink->diags) {
        if ((*diag)->severity == PACK_ERROR &&
            pack_streq((*diag)->span.file, checker->program->metadata->file->path))
            return false;
    }
    return true;
}

const char *pack_workflow_origin(const struct pack_value *value)
{
    return value->binding ? value->binding->port.text : pack_name_last_part(value->name.text);
}

const struct pack_contract *pack_workflow_final_contract(const struct pack_sink *sink,
                                                         const struct pack_value *value)
{
    if (value && value->kind == PACK_VALUE_CELL)
        value = pack_ref_trusted(sink, &value->carry->next);
    return value && value->contract && !PACK_IS_BLAMED(sink, value->contract) ? value->contract
                                                                              : NULL;
}

bool pack_workflow_precedes_loop(const struct pack_value *value, const struct pack_carry *carry)
{
    const struct pack_value *cell = carry->self.value;
    return value->slot < cell->slot && value->step != cell->step;
}

bool pack_workflow_carry_is_constant(const struct pack_sink *sink, const struct pack_carry *carry)
{
    const struct pack_value *next = pack_ref_trusted(sink, &carry->next);
    return next && carry->self.value &&
           (next == carry->self.value || pack_workflow_precedes_loop(next, carry));
}
