#include "infer/contrib/contrib.h"

struct pack_num pack_op_require_positive(struct pack_op *op, const char *name, int64_t fallback)
{
    return pack_op_require_int(op, name, fallback, 1, INT32_MAX);
}

void pack_op_require_present(struct pack_op *op, size_t input, const char *name, const char *reason)
{
    if (!pack_op_has_input(op, input))
        PACK_OP_REFUSE(op, "lacks input %zu, `%s`, which it needs %s", input, name, reason);
}

void pack_op_require_pair(struct pack_op *op, size_t first, const char *names)
{
    if (pack_op_has_input(op, first) != pack_op_has_input(op, first + 1))
        PACK_OP_REFUSE(op, "has only one of %s (inputs %zu and %zu), but needs both or neither",
                       names, first, first + 1);
}

void pack_op_require_one_or(struct pack_op *op, size_t input, int64_t axis,
                            struct pack_num expected, const char *what)
{
    if (!pack_num_is(pack_op_size(op, input, axis), 1))
        pack_op_require_size(op, input, axis, expected, what);
}

void pack_op_require_rows(struct pack_op *op, size_t table, struct pack_num least,
                          struct pack_num most)
{
    struct pack_num rows = pack_op_size(op, table, 0);
    if (pack_num_less(least, PACK_NUM(0)))
        pack_op_fail(op, least, PACK_NUM_UNKNOWN, "is given the position %" PRId64, least.value);
    else if (rows.origin && most.origin && most.value >= rows.value)
        pack_op_fail_input(op, table, rows, most, "have a row for position %" PRId64, most.value);
}

void pack_op_require_attention_bias(struct pack_op *op, size_t input, struct pack_nums scores)
{
    pack_op_require_rank(op, input, 4, 4);
    pack_op_require_one_or(op, input, 0, scores.items[0], "the batch size");
    pack_op_require_one_or(op, input, 1, scores.items[1], "the number of heads");
    pack_op_require_size(op, input, 2, scores.items[2], "the number of new positions");
    pack_op_require_size(op, input, 3, scores.items[3], "the number of all positions");
}

void pack_op_hold(struct pack_op *op, struct pack_nums shape)
{
    op->workspace_bytes += pack_dry_bytes(
        &(struct pack_dry_tensor){.dtype = PACK_FLOAT32, .rank = shape.count, .dims = shape.items});
}
