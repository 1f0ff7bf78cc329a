/* A prepared graph: values as numbered slots, and nodes as steps in an order of execution. Every
 * subgraph, and every call of a function, is a block with slots of its own. */
#ifndef PACK_INFER_PLAN_H
#define PACK_INFER_PLAN_H

#include "infer/infer.h"

/* Both stay unknown. */
enum {
    PACK_SLOT_ABSENT,    /* an operand that is left empty */
    PACK_SLOT_UNDEFINED, /* a name with no definition, or with two */
    PACK_FIRST_SLOT,
};

struct pack_slot {
    const char *name;
    const struct pack_graph_tensor *stored;  /* an initializer, or NULL */
    const struct pack_declared_shape *shape; /* that value_info states, or NULL */
    uint32_t producer;      /* of an inner one: the position of its node in the body */
    uint32_t next_released; /* see pack_infer_step.first_released */
    uint8_t declared;       /* the enum pack_dtype that a port or value_info states */
    bool is_output;         /* of its block */
    bool is_constant;       /* it depends on no input */
};

struct pack_block;
struct pack_op;

struct pack_infer_step {
    const struct pack_graph_node *source;   /* as it stands in its body */
    const struct pack_graph_node *node;     /* with the attributes of a function's caller */
    const struct pack_signature *signature; /* NULL if there is none that the node fits */
    void (*apply)(struct pack_op *op);      /* NULL if the operator has no rule */
    struct pack_block *blocks;              /* its subgraphs or its function, as a list */

    /* Ranges of the plan's `operands`: its inputs, then all that its blocks read. */
    uint32_t first_read, end_read;
    uint32_t first_output;   /* the slots of its outputs follow one another */
    uint32_t first_released; /* a list, ended by 0, of the inner slots that it is the last to use */

    bool is_view;     /* its output is the memory of its first input */
    bool has_failed;  /* on the declared shapes */
    bool is_constant; /* its outputs on the declared shapes hold for every request */
};

struct pack_block {
    const struct pack_graph_body *body;
    const char *attribute; /* that holds it; NULL for the main graph and a function */
    struct pack_block *next;
    struct pack_infer_step *steps; /* as many as the body has nodes */

    /* Its slots: the inputs in order, the initializers, and the inner ones that steps produce. */
    uint32_t first_slot, first_inner, end_slot;
    uint32_t first_result; /* where the plan's `operands` has the slots of its outputs */
    bool is_typed;
};

struct pack_infer_plan {
    const struct pack_graph *graph;
    int32_t release;
    PACK_VEC(struct pack_block *) blocks; /* the main graph's first */
    PACK_VEC(struct pack_slot) slots;
    PACK_VEC(uint32_t) operands;
    size_t step_count;
    struct pack_strings without_rule;

    struct pack_dry_tensor *values; /* of each slot, on the declared shapes */
    struct pack_evaluation declared;
    struct pack_dry_tensor **spare_values; /* the copy that each later evaluation works on */
};

/* All but the values and their evaluation. */
struct pack_infer_plan *pack_infer_plan_build(struct pack_arena *arena,
                                              const struct pack_graph *graph, int32_t release);

/* Puts a block's steps in an order of execution, and notes when each slot is released. */
void pack_infer_plan_order(struct pack_arena *scratch, struct pack_infer_plan *plan,
                           struct pack_block *block);

/* PACK_SLOT_ABSENT past the last. */
uint32_t pack_infer_step_input(const struct pack_infer_plan *plan,
                               const struct pack_infer_step *step, size_t input);

#endif
