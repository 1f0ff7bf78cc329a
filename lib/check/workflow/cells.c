/* State cells by themselves: their recurrence, their owner and what they name. */
#include <inttypes.h>

#include "check/workflow/checker.h"

#include "diag/rules/state.def"

static bool check_recurrence(struct pack_workflow_checker *checker, const struct pack_cell *cell)
{
    int rank = cell->contract.type.rank;
    if (PACK_IS_BLAMED(checker->sink, &cell->contract) || rank == PACK_UNKNOWN || cell->axis < rank)
        return true;
    pack_report(checker->sink, &pack_rule_state_recurrence_axis,
                pack_node_span(cell->node, "recurrence.axis"),
                "cell `%s` changes size on axis %" PRId64 ", but has rank %d", cell->name.text,
                cell->axis, rank);
    return false;
}

static bool is_managed(const struct pack_cell *cell)
{
    return pack_is_one_of(pack_node_text_at(cell->node, "management"), "runtime external");
}

static bool check_management(struct pack_workflow_checker *checker, const struct pack_cell *cell)
{
    const char *owner = pack_node_text_at(cell->node, "management");
    const char *boundary = pack_node_text_at(cell->node, "release_boundary");
    const char *fault, *field = "release_boundary";
    if (cell->group && !pack_streq(owner, "runtime")) {
        fault = "is in a state group, so it needs `management: runtime`";
        field = owner ? "management" : "service_group";
    } else if (is_managed(cell) && !boundary) {
        fault = "is not managed by the workflow, so it needs a `release_boundary`";
        field = "management";
    } else if (!is_managed(cell) && boundary) {
        fault = "is managed by the workflow, so it takes no `release_boundary`";
    } else if (pack_streq(boundary, "session") && !cell->session) {
        fault = "is released with the session, so it needs `scope: session`";
    } else {
        return true;
    }
    pack_report_cause(checker->sink,
                      cell->group ? pack_cause_in(checker->sink, fault, cell->group) : NULL,
                      &pack_rule_state_management, pack_node_span(cell->node, field),
                      "cell `%s` %s", cell->name.text, fault);
    return false;
}

/* `published` holds the names of outputs and of emitted values. */
static void check_exposure(struct pack_workflow_checker *checker, const struct pack_cell *cell,
                           const struct pack_map *published)
{
    if (!is_managed(cell) || !pack_map_get(published, cell->name.text) ||
        (cell->group_name.text && (!cell->group || PACK_IS_BLAMED(checker->sink, cell->group) ||
                                   pack_node_get(cell->group->node, "checkpoint"))))
        return;
    pack_report_cause(checker->sink,
                      cell->group ? pack_cause_in(checker->sink, "exposed", cell->group) : NULL,
                      &pack_rule_state_exposed, cell->name.span,
                      "cell `%s` is published, but the workflow does not manage it and no group "
                      "gives it a `checkpoint`",
                      cell->name.text);
}

/* The scope rules have looked at these for a cell that is carried. */
static void check_name(struct pack_workflow_checker *checker, const struct pack_cell *cell,
                       struct pack_name name, const char *field)
{
    if (checker->program->steps.count > 0 && !pack_map_get(&checker->values, name.text) &&
        !pack_map_get(&checker->program->cell_index, name.text) &&
        pack_program_blame(checker->program, checker->sink, name.text))
        pack_report(checker->sink, &pack_rule_state_dangling_name, name.span,
                    "the `%s` of cell `%s` is `%s`, which nothing defines", field, cell->name.text,
                    name.text);
}

static void check_writers(struct pack_workflow_checker *checker, const struct pack_cell *cell)
{
    const struct pack_alias *first = NULL;
    PACK_EACH (item, pack_workflow_cell(checker, cell)->aliases) {
        const struct pack_alias *alias = *item;
        if (PACK_IS_BLAMED(checker->sink, alias) || alias->read_only ||
            !pack_map_get(&pack_workflow_side(checker, alias->component, PACK_OUTWARD)->bound,
                          alias->output.text))
            continue;
        if (first) {
            pack_report_cause(checker->sink, pack_cause_in(checker->sink, "writers", cell->group),
                              &pack_rule_state_several_writers, alias->output.span,
                              "both `%s` and `%s` write cell `%s`, and no loop carries it",
                              first->component_name.text, alias->component_name.text,
                              cell->name.text);
            return;
        }
        first = alias;
    }
}

/* An initializer that names both a cell and a value other than that cell means the value. */
static const struct pack_cell *initial_cell(const struct pack_workflow_checker *checker,
                                            const struct pack_cell *cell)
{
    const struct pack_value *value = pack_map_get(&checker->values, cell->initializer.text);
    const struct pack_cell *other =
        pack_map_get(&checker->program->cell_index, cell->initializer.text);
    return other == cell || pack_workflow_cell(checker, cell)->carry ||
                   (value && value->kind != PACK_VALUE_CELL)
               ? NULL
               : other;
}

static void check_cycles(struct pack_workflow_checker *checker)
{
    const struct pack_cell *cells = checker->program->cells.items;
    const struct pack_cell **reached_from =
        PACK_NEW_ARRAY(checker->arena, const struct pack_cell *, checker->program->cells.count);
    PACK_EACH (start, checker->program->cells) {
        const struct pack_cell *cell = start;
        for (; cell && !reached_from[cell - cells]; cell = initial_cell(checker, cell))
            reached_from[cell - cells] = start;
        if (cell && reached_from[cell - cells] == start)
            pack_workflow_late(checker,
                               pack_report(checker->sink, &pack_rule_state_initializer_cycle,
                                           cell->initializer.span,
                                           "cell `%s` starts from `%s`, which leads back to it",
                                           cell->name.text, cell->initializer.text),
                               PACK_WARNING);
    }
}

void pack_check_workflow_cells(struct pack_workflow_checker *checker)
{
    const struct pack_program *program = checker->program;
    struct pack_map published = {0};
    PACK_EACH (output, program->outputs)
        pack_map_add(checker->arena, &published, output->name.text);
    PACK_EACH (step, program->emits) {
        if ((*step)->emit.value.name.text)
            pack_map_add(checker->arena, &published, (*step)->emit.value.name.text);
    }
    PACK_EACH (cell, program->cells) {
        if (PACK_IS_BLAMED(checker->sink, cell) || !check_recurrence(checker, cell) ||
            !check_management(checker, cell)) {
            PACK_BLAME(checker->sink, cell);
            continue;
        }
        check_exposure(checker, cell, &published);
        if (pack_workflow_cell(checker, cell)->carry)
            continue;
        check_name(checker, cell, cell->initializer, "initializer");
        check_name(checker, cell, cell->increment, "increment");
        check_name(checker, cell, cell->max, "max");
        check_writers(checker, cell);
    }
    check_cycles(checker);
}
