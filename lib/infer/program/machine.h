/* The state of one dry run. Private to this folder. */
#ifndef PACK_INFER_PROGRAM_MACHINE_H
#define PACK_INFER_PROGRAM_MACHINE_H

#include "infer/program/dry_run.h"

struct pack_dry_machine {
    struct pack_arena *arena;
    const struct pack_program *program;
    int32_t release;
    struct pack_dry_result result;
    struct pack_dry_tensor *slots; /* by the slots of the program's values */
    int64_t work_left;
    int depth;             /* of loops */
    struct pack_num rows;  /* sequences that run together: the beams of a search */
    struct pack_num fresh; /* the positions that are being fed */
    struct pack_num total; /* those and the ones before them */
};

/* Unknown if nothing defines it. */
const struct pack_dry_tensor *pack_dry_read(const struct pack_dry_machine *machine,
                                            const struct pack_ref *ref);
void pack_dry_bind(struct pack_dry_machine *machine, const struct pack_ref *ref,
                   struct pack_dry_tensor tensor);

/* A size as a number that leads back to its key. */
struct pack_num pack_dry_stated(struct pack_dry_machine *machine, const struct pack_size *size);

/* A tensor with the sizes that a type fixes, which the caller may change through `out_dims`. */
struct pack_dry_tensor pack_dry_of_type(struct pack_dry_machine *machine,
                                        const struct pack_type *type, struct pack_num **out_dims);

/* Gives a tensor of integers its least and greatest element. */
struct pack_dry_tensor pack_dry_ranging(struct pack_dry_machine *machine,
                                        struct pack_dry_tensor tensor, struct pack_num least,
                                        struct pack_num most);

/* Records the misfit unless its two tensors have one shape, apart from `free_axis`. Returns whether
 * they have. */
bool pack_dry_require_fit(struct pack_dry_machine *machine, struct pack_dry_misfit misfit,
                          int64_t free_axis);

/* The one integer that the pack itself gives an input, else unknown. Accepts NULL. */
struct pack_num pack_dry_literal(const struct pack_input *input);

void pack_dry_bind_inputs(struct pack_dry_machine *machine);
void pack_dry_call_builtin(struct pack_dry_machine *machine, const struct pack_invoke *invoke);
void pack_dry_call_graph(struct pack_dry_machine *machine, const struct pack_invoke *invoke);

/* A state as the pack's runtime allocates it for so many positions. */
struct pack_dry_tensor pack_dry_allocate(struct pack_dry_machine *machine,
                                         const struct pack_state *state, struct pack_num positions);

/* Each adds to the result's memory: a call whose inner values took `inner_bytes` at most, and what
 * a trip leaves for the next. */
void pack_dry_measure_call(struct pack_dry_machine *machine, const struct pack_invoke *invoke,
                           uint64_t inner_bytes);
void pack_dry_measure_cells(struct pack_dry_machine *machine, const struct pack_loop *loop);

#endif
