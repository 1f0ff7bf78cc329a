/* The state of one evaluation. Private to the engine and the rules of control flow. */
#ifndef PACK_INFER_WALK_H
#define PACK_INFER_WALK_H

#include "infer/op.h"

struct pack_walk {
    struct pack_arena *arena;
    const struct pack_infer_plan *plan;
    struct pack_slot *slots; /* the plan's, to be completed; NULL except on the declared shapes */
    struct pack_dry_tensor *values;
    struct pack_evaluation result;
    PACK_VEC(const char *) formats; /* of each failure */
    size_t failure_count;           /* with those that were counted with an earlier one */
    const struct pack_block *block;
    bool is_typing; /* this is the block's first evaluation */
    int doubts;     /* above 0, it is not known whether the block runs, and conditions are waived */
    int64_t work_left; /* operands that loops may still repeat */
    uint64_t numbers;  /* handled so far */
    uint64_t live_bytes;
};

/* Evaluates a block whose inputs are in their slots. False, having done nothing, when loops have
 * used up the work that one evaluation may take. */
bool pack_walk_block(struct pack_walk *walk, struct pack_block *block);

/* One of its outputs, afterwards. */
const struct pack_dry_tensor *pack_walk_result(const struct pack_walk *walk,
                                               const struct pack_block *block, size_t output);

/* Failures of types: of a declaration that no node is to blame for, and of the node. */
void pack_walk_fail_declaration(struct pack_walk *walk, const char *value, const char *format, ...)
    PACK_PRINTF(3, 4);
void pack_op_fail_types(struct pack_op *op, enum pack_failure_kind kind, const char *value,
                        const char *format, ...) PACK_PRINTF(4, 5);

/* Before the rule: holds the inputs to the signature, and gives the outputs the types that follow.
 * After it: holds the outputs to the signature and to what the graph declares. */
void pack_op_type_inputs(struct pack_op *op);
void pack_op_type_outputs(struct pack_op *op);

/* Holds the inputs of the block being evaluated to their declarations. */
void pack_walk_type_ports(struct pack_walk *walk);

/* A value as a file has it. */
struct pack_dry_tensor pack_dry_from_port(struct pack_arena *arena, const struct pack_graph *graph,
                                          const struct pack_graph_port *port);
struct pack_dry_tensor pack_dry_from_stored(struct pack_arena *arena,
                                            const struct pack_graph *graph,
                                            const struct pack_graph_tensor *stored,
                                            const char *name);

/* What a caller feeds, with the port's type, and origins that name the port. */
struct pack_dry_tensor pack_dry_from_fed(struct pack_arena *arena, const struct pack_graph *graph,
                                         const struct pack_graph_port *port,
                                         const struct pack_dry_tensor *fed);

/* The rule of a node that calls a function of the file. */
void pack_op_call(struct pack_op *op);

#endif
