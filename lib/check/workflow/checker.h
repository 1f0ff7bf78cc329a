/* What the checks of a workflow share, and the entry point of each. workflow.c fixes their order.
 */
#ifndef PACK_CHECK_WORKFLOW_CHECKER_H
#define PACK_CHECK_WORKFLOW_CHECKER_H

#include "check/blame.h"
#include "check/ports/ports.h"
#include "format/onnx/port_names.h"
#include "program/contracts.h"

/* What is known of a component's inputs, or of its outputs. The maps are keyed by port. */
struct pack_port_notes {
    struct pack_strings used; /* the ports that some invoke binds */
    struct pack_map bound;    /* to a binding of it */
    struct pack_map aliases;  /* to its alias, if it has exactly one */
};

struct pack_cell_notes {
    const struct pack_carry *carry; /* or NULL */
    PACK_VEC(const struct pack_alias *) aliases;
};

struct pack_workflow_checker {
    struct pack_check *check;
    struct pack_arena *arena;
    struct pack_sink *sink;
    const struct pack_program *program;
    struct pack_port_notes *sides; /* see pack_workflow_side() */
    struct pack_cell_notes *cells; /* see pack_workflow_cell() */
    struct pack_map values;        /* every value by name, in scope or not */

    bool steps_in_doubt;        /* some step could not be read, or names no known cell or output */
    struct pack_typing *typing; /* see claims.h */
};

struct pack_port_notes *pack_workflow_side(const struct pack_workflow_checker *checker,
                                           const struct pack_stage *stage,
                                           enum pack_direction side);
struct pack_cell_notes *pack_workflow_cell(const struct pack_workflow_checker *checker,
                                           const struct pack_cell *cell);

/* For a rule that the format gained without a new version: it is an error in the current dialect,
 * and has the severity `earlier` in the others. */
void pack_workflow_late(const struct pack_workflow_checker *checker, struct pack_diag *diag,
                        enum pack_severity earlier);

/* The first finding of a rule in the document, or NULL. Linear. */
struct pack_diag *pack_workflow_find(const struct pack_workflow_checker *checker,
                                     const struct pack_rule *rule);

/* Whether no error has been found in the document so far. */
bool pack_workflow_is_sound(const struct pack_workflow_checker *checker);

/* What a value is called where it comes from: its port, its cell or the end of its name. */
const char *pack_workflow_origin(const struct pack_value *value);

/* The contract of a value once its loop has ended, or NULL. A cell takes that of its `next`. */
const struct pack_contract *pack_workflow_final_contract(const struct pack_sink *sink,
                                                         const struct pack_value *value);

/* The default of an input that no caller can change, or NULL. Accepts NULL. */
const struct pack_node *pack_workflow_literal(const struct pack_sink *sink,
                                              const struct pack_value *value);

/* Whether a carry's `next` cannot change from one trip to the next. */
bool pack_workflow_carry_is_constant(const struct pack_sink *sink, const struct pack_carry *carry);

/* Whether `value` was defined before the loop that has `carry`. */
bool pack_workflow_precedes_loop(const struct pack_value *value, const struct pack_carry *carry);

/* Requires `name`, which a group gives as its `field`, to be a cell of one integer per row. */
void pack_check_workflow_length_cell(struct pack_workflow_checker *checker, struct pack_name name,
                                     const char *field);
void pack_check_workflow_scatter(struct pack_workflow_checker *checker,
                                 const struct pack_group *group);

void pack_check_workflow_artifacts(struct pack_workflow_checker *checker);
void pack_check_workflow_aliases(struct pack_workflow_checker *checker);
void pack_check_workflow_wiring(struct pack_workflow_checker *checker);
void pack_check_workflow_carries(struct pack_workflow_checker *checker);
void pack_check_workflow_purposes(struct pack_workflow_checker *checker);
void pack_check_workflow_types(struct pack_workflow_checker *checker);
void pack_check_workflow_roles(struct pack_workflow_checker *checker);
void pack_check_workflow_overrides(struct pack_workflow_checker *checker);
void pack_check_workflow_loops(struct pack_workflow_checker *checker);
void pack_check_workflow_branches(struct pack_workflow_checker *checker);
void pack_check_workflow_emits(struct pack_workflow_checker *checker);
void pack_check_workflow_effects(struct pack_workflow_checker *checker);
void pack_check_workflow_cells(struct pack_workflow_checker *checker);
void pack_check_workflow_groups(struct pack_workflow_checker *checker);
void pack_check_workflow_compression(struct pack_workflow_checker *checker);
void pack_check_workflow_coverage(struct pack_workflow_checker *checker);
void pack_check_workflow_sessions(struct pack_workflow_checker *checker);
void pack_check_workflow_growth(struct pack_workflow_checker *checker);
void pack_check_workflow_serving(struct pack_workflow_checker *checker);
void pack_check_workflow_crossings(struct pack_workflow_checker *checker);
void pack_check_workflow_row_axes(struct pack_workflow_checker *checker);
void pack_check_workflow_row_symbols(struct pack_workflow_checker *checker);
void pack_check_workflow_fixed_sizes(struct pack_workflow_checker *checker);
void pack_check_workflow_sizes(struct pack_workflow_checker *checker);
void pack_check_workflow_token_ids(struct pack_workflow_checker *checker);
void pack_check_workflow_unused(struct pack_workflow_checker *checker);

#endif
