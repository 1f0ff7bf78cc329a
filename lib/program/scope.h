/* The names that are visible at one point of a walk over the steps. There is one table: leaving a
 * loop body or a case undoes its definitions, so nothing is ever copied. */
#ifndef PACK_PROGRAM_SCOPE_H
#define PACK_PROGRAM_SCOPE_H

#include "program/program.h"

struct pack_scope {
    struct pack_program *program; /* its `final_scope` is the table */
    struct pack_sink *sink;
    PACK_VEC(const char *) visible;     /* in order of definition */
    PACK_VEC(struct pack_name) missing; /* reads that found nothing */
    struct pack_diag *renamed; /* the finding for a result that took another value's name */
    const char *lost_block;    /* help, if a block that would define many values is absent */
    bool results_in_doubt;     /* what some step defines could not be read */
    bool cells_in_doubt;       /* some carry names the wrong cell */
};

/* Gives `ref` a new value made from `value`, unless its name is absent. */
void pack_scope_define(struct pack_scope *scope, struct pack_ref *ref, struct pack_value value);

void pack_scope_read(struct pack_scope *scope, struct pack_ref *ref);

/* Forgets what has been defined since `visible.count` was `mark`. */
void pack_scope_leave(struct pack_scope *scope, size_t mark);

/* Reports the reads that found nothing. Last, because later definitions explain many of them. */
void pack_scope_finish(struct pack_scope *scope);

#endif
