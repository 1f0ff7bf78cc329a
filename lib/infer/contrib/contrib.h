/* What the rules for `com.microsoft` operators share. Their conditions are those of the CPU
 * kernels, which `make agreement` holds them against. */
#ifndef PACK_INFER_CONTRIB_CONTRIB_H
#define PACK_INFER_CONTRIB_CONTRIB_H

#include "infer/op.h"

/* An attribute that counts something, from 1 up. */
struct pack_num pack_op_require_positive(struct pack_op *op, const char *name, int64_t fallback);

/* `name` is the operand's name in the schema, and `reason` continues "needs it": "to rotate". */
void pack_op_require_present(struct pack_op *op, size_t input, const char *name,
                             const char *reason);

/* The input and the one after it are both there, or both absent. */
void pack_op_require_pair(struct pack_op *op, size_t first, const char *names);

/* The axis has the size 1, or `expected`. */
void pack_op_require_one_or(struct pack_op *op, size_t input, int64_t axis,
                            struct pack_num expected, const char *what);

/* Positions from `least` to `most` are rows of the input `table`. */
void pack_op_require_rows(struct pack_op *op, size_t table, struct pack_num least,
                          struct pack_num most);

/* What is added to attention scores: [batch or 1, heads or 1, new positions, all positions]. */
void pack_op_require_attention_bias(struct pack_op *op, size_t input, struct pack_nums scores);

/* Notes that the kernel holds a float32 tensor of this shape while it runs. */
void pack_op_hold(struct pack_op *op, struct pack_nums shape);

#endif
