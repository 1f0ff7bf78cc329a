/* What an operator's rule works with. A rule states the conditions that the kernel enforces and
 * gives the outputs' shapes. Operand counts, attribute types and element types are checked before
 * it is called, from the signature, which also gives the outputs their types.
 *
 * Only the first failed condition counts, and the outputs are then discarded. Reading an axis that
 * is not there gives an unknown, so a rule rarely needs to return early. */
#ifndef PACK_INFER_OP_H
#define PACK_INFER_OP_H

#include <inttypes.h>

#include "infer/plan.h"

/* One node, being evaluated. */
struct pack_op {
    struct pack_arena *arena;
    const struct pack_graph_node *node; /* in a function, with the caller's attributes */
    int since;                          /* the opset in which this form of the operator arrived */
    int32_t release;                    /* of ONNX Runtime */
    size_t input_count, output_count;   /* with those left empty */
    uint64_t workspace_bytes;           /* a rule may set it: what the kernel holds while it runs */
    bool is_view;                       /* a rule may set it: output 0 is the memory of input 0 */
    bool is_cpu_only; /* a rule sets it before conditions that only the CPU's kernel has */
    bool has_failed;

    /* The engine's own. */
    struct pack_walk *walk;
    const struct pack_infer_step *step;
    struct pack_dry_tensor *values; /* the walk's, by slot */
    const uint32_t *input_slots;
    struct pack_dry_tensor spare;
};

/* A family is an array of these that ends in a zeroed one, and is listed in rules.c. */
struct pack_op_rule {
    const char *names; /* separated by spaces */
    void (*apply)(struct pack_op *op);
};

/* NULL if the operator has none. */
const struct pack_op_rule *pack_op_rule_find(const char *domain, const char *name);

/* Operands. An absent input is wholly unknown, and what is given to an absent output is dropped. */

bool pack_op_has_input(const struct pack_op *op, size_t input);
bool pack_op_has_output(const struct pack_op *op, size_t output);

static inline const struct pack_dry_tensor *pack_op_input(const struct pack_op *op, size_t input)
{
    return &op->values[input < op->input_count ? op->input_slots[input] : PACK_SLOT_ABSENT];
}

static inline struct pack_nums pack_op_shape(const struct pack_op *op, size_t input)
{
    return pack_dry_shape(pack_op_input(op, input));
}

static inline struct pack_num pack_op_size(const struct pack_op *op, size_t input, int64_t axis)
{
    return pack_dry_size(pack_op_input(op, input), axis);
}

/* "`x` (float32[2, 3])". */
const char *pack_op_describe(const struct pack_op *op, size_t input);

/* Attributes. */

bool pack_op_has(const struct pack_op *op, const char *name);
struct pack_num pack_op_int(const struct pack_op *op, const char *name, int64_t fallback);
const struct pack_origin *pack_op_origin(const struct pack_op *op, const char *name);
bool pack_op_flag(const struct pack_op *op, const char *name, bool fallback);
double pack_op_real(const struct pack_op *op, const char *name, double fallback);
const char *pack_op_text(const struct pack_op *op, const char *name, const char *fallback);
struct pack_nums pack_op_ints(const struct pack_op *op, const char *name); /* empty if absent */

/* A list that early opsets take as an attribute and later ones as an input; empty if neither. */
struct pack_nums pack_op_list(const struct pack_op *op, const char *name, size_t input);

/* Conditions. */

/* The text continues the node's name. `found` and `expected` lead the caller to the cause. */
void pack_op_fail(struct pack_op *op, struct pack_num found, struct pack_num expected,
                  const char *format, ...) PACK_PRINTF(4, 5);

/* For a condition that no number breaks. */
#define PACK_OP_REFUSE(op, ...) pack_op_fail(op, PACK_NUM_UNKNOWN, PACK_NUM_UNKNOWN, __VA_ARGS__)

/* "needs `x` (float32[2, 3]) to <what the format says>", which blames that input. */
void pack_op_fail_input(struct pack_op *op, size_t input, struct pack_num found,
                        struct pack_num expected, const char *format, ...) PACK_PRINTF(5, 6);

/* Whether the rank is known, and within the bounds. */
bool pack_op_require_rank(struct pack_op *op, size_t input, int least, int most);

/* `what` names the expected size, as in "the hidden size". Returns whichever of the two is known.
 */
struct pack_num pack_op_require_size(struct pack_op *op, size_t input, int64_t axis,
                                     struct pack_num expected, const char *what);
void pack_op_require_count(struct pack_op *op, size_t input, struct pack_num expected,
                           const char *what);
void pack_op_require_shape(struct pack_op *op, size_t input, struct pack_nums expected);

/* Returns the quotient. `what` names the divisor, and may be NULL. */
struct pack_num pack_op_require_multiple(struct pack_op *op, size_t input, int axis,
                                         struct pack_num divisor, const char *what);

/* Of rank 0, or of rank 1 with one element. */
void pack_op_require_scalar(struct pack_op *op, size_t input);

/* Every element of the input is an index into that axis of the input `table`, and may count from
 * its end. */
void pack_op_require_indices(struct pack_op *op, size_t input, size_t table, int64_t axis);

/* No element of the input is less. */
void pack_op_require_least(struct pack_op *op, size_t input, int64_t least);

/* The attribute, which must lie within the bounds, or be one of the space-separated words. */
struct pack_num pack_op_require_int(struct pack_op *op, const char *name, int64_t fallback,
                                    int64_t least, int64_t most);
const char *pack_op_require_text(struct pack_op *op, const char *name, const char *fallback,
                                 const char *words);

/* An axis among `rank`, counted from the front. PACK_UNKNOWN if either is unknown, or it fails. */
int pack_op_require_axis(struct pack_op *op, struct pack_num axis, int rank);

/* Returns whether the rank and every axis are known and sound, and then gives the axes as bits. */
bool pack_op_require_axes(struct pack_op *op, struct pack_nums axes, int rank, uint64_t *out_bits);

/* The shape that two broadcast to; of unknown count if either is. */
struct pack_nums pack_op_broadcast(struct pack_op *op, struct pack_nums left,
                                   struct pack_nums right);

/* The input broadcasts to `shape` without changing it. */
void pack_op_require_broadcast(struct pack_op *op, size_t input, struct pack_nums shape);

/* Outputs. Each starts with its type and no shape. */

#define PACK_SHAPE(...)                                                                            \
    ((struct pack_nums){(int)(sizeof(struct pack_num[]){__VA_ARGS__} / sizeof(struct pack_num)),   \
                        (struct pack_num[]){__VA_ARGS__}})
#define PACK_SCALAR_SHAPE ((struct pack_nums){0, NULL})

struct pack_num *pack_op_copy(const struct pack_op *op, struct pack_nums nums);
struct pack_dry_tensor *pack_op_output(struct pack_op *op, size_t output);

/* Gives an output a copy of the shape, and returns its sizes, which the rule may still change. If
 * the rank is unknown they belong to nothing. There is room for the rank in either case. */
struct pack_num *pack_op_give(struct pack_op *op, size_t output, struct pack_nums shape);

/* The same, with every size unknown. */
struct pack_num *pack_op_give_rank(struct pack_op *op, size_t output, int rank);

/* The shape of an input, as it is, or with another size on one axis. */
void pack_op_give_like(struct pack_op *op, size_t output, size_t input);
void pack_op_give_resized(struct pack_op *op, size_t output, size_t input, int64_t axis,
                          struct pack_num size);

/* Unknown elements for output 0 to fill in, once it has its shape; NULL unless it is small. */
struct pack_num *pack_op_fold(struct pack_op *op);

/* Output 0, once it has its shape, takes from input 0 the element at `offset` plus the sum of its
 * own coordinates times `strides`. */
void pack_op_fold_moved(struct pack_op *op, int64_t offset, const int64_t *strides);

/* The row-major strides of an input that has elements. */
void pack_op_strides(const struct pack_op *op, size_t input, int64_t *out_strides);

/* Output 0 holds every element of input 0 and no other; or only some of them. */
void pack_op_keep_range(struct pack_op *op);
void pack_op_keep_uniform(struct pack_op *op);

/* The same in the same order, so that output 0 is a view of input 0. */
void pack_op_keep_elements(struct pack_op *op);

/* Gives an output the type that an attribute numbers, if it is present and not 0. */
void pack_op_give_dtype(struct pack_op *op, size_t output, const char *attribute,
                        enum pack_dtype fallback);

/* Rules that several families share. */

void pack_op_same_shape(struct pack_op *op);
void pack_op_matmul(struct pack_op *op);

#endif
