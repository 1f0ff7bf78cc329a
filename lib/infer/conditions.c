/* The conditions that many operators share. */
#include "infer/op.h"

bool pack_op_require_rank(struct pack_op *op, size_t input, int least, int most)
{
    int rank = pack_op_input(op, input)->rank;
    if (rank == PACK_UNKNOWN || (rank >= least && rank <= most))
        return rank != PACK_UNKNOWN;
    struct pack_num lead = pack_op_size(op, input, -1);
    if (least == most || most >= PACK_MAX_GRAPH_RANK)
        pack_op_fail_input(op, input, lead, PACK_NUM_UNKNOWN, "have %s%d ax%ss",
                           least == most ? "" : "at least ", least, least == 1 ? "i" : "e");
    else
        pack_op_fail_input(op, input, lead, PACK_NUM_UNKNOWN, "have %d %s %d axes", least,
                           most == least + 1 ? "or" : "to", most);
    return false;
}

struct pack_num pack_op_require_size(struct pack_op *op, size_t input, int64_t axis,
                                     struct pack_num expected, const char *what)
{
    struct pack_num size = pack_op_size(op, input, axis);
    if (pack_num_differ(size, expected))
        pack_op_fail_input(op, input, size, expected, "have %" PRId64 " on axis %" PRId64 ", %s",
                           expected.value, axis < 0 ? axis + pack_op_input(op, input)->rank : axis,
                           what);
    return pack_num_or(expected, size);
}

void pack_op_require_count(struct pack_op *op, size_t input, struct pack_num expected,
                           const char *what)
{
    int64_t length = pack_dry_length(pack_op_input(op, input));
    if (length != PACK_UNKNOWN && pack_num_differ(PACK_NUM(length), expected))
        pack_op_fail_input(op, input, pack_dry_count(op->arena, pack_op_input(op, input)), expected,
                           "have %" PRId64 " element%s, %s", expected.value,
                           pack_plural((uint64_t)expected.value), what);
}

void pack_op_require_shape(struct pack_op *op, size_t input, struct pack_nums expected)
{
    struct pack_nums shape = pack_op_shape(op, input);
    if (shape.count == PACK_UNKNOWN || expected.count == PACK_UNKNOWN)
        return;
    int axis = 0;
    while (axis < shape.count && axis < expected.count &&
           !pack_num_differ(shape.items[axis], expected.items[axis]))
        axis++;
    if (axis < shape.count || axis < expected.count)
        pack_op_fail_input(op, input, pack_op_size(op, input, axis < shape.count ? axis : -1),
                           axis < expected.count ? expected.items[axis] : PACK_NUM_UNKNOWN,
                           "have the shape %s", pack_nums_format(op->arena, expected));
}

struct pack_num pack_op_require_multiple(struct pack_op *op, size_t input, int axis,
                                         struct pack_num divisor, const char *what)
{
    struct pack_num size = pack_op_size(op, input, axis);
    if (pack_num_leaves_remainder(size, divisor))
        pack_op_fail_input(op, input, size, divisor, "have a multiple of %" PRId64 "%s on axis %d",
                           divisor.value, what ? pack_format(op->arena, " (%s)", what) : "", axis);
    return pack_num_div(op->arena, size, divisor);
}

void pack_op_require_scalar(struct pack_op *op, size_t input)
{
    struct pack_num size = pack_op_size(op, input, 0);
    if (pack_op_input(op, input)->rank > 1 || pack_num_differ(size, PACK_NUM(1)))
        pack_op_fail_input(op, input, size, PACK_NUM_UNKNOWN, "be a single number");
}

void pack_op_require_indices(struct pack_op *op, size_t input, size_t table, int64_t axis)
{
    const struct pack_dry_tensor *indices = pack_op_input(op, input);
    struct pack_num size = pack_op_size(op, table, axis);
    bool is_above = size.origin && indices->most.origin && indices->most.value >= size.value;
    if (!is_above && !(size.origin && pack_num_less(indices->least, PACK_NUM(-size.value))))
        return;
    struct pack_num index = is_above ? indices->most : indices->least;
    pack_op_fail(op, index, size,
                 "reads index %" PRId64 " of %s, which has %" PRId64 " on axis %" PRId64,
                 index.value, pack_op_describe(op, table), size.value, axis);
}

void pack_op_require_least(struct pack_op *op, size_t input, int64_t least)
{
    struct pack_num found = pack_op_input(op, input)->least;
    if (pack_num_less(found, PACK_NUM(least)))
        pack_op_fail_input(op, input, found, PACK_NUM_UNKNOWN,
                           "hold nothing below %" PRId64 ", but it holds %" PRId64, least,
                           found.value);
}

struct pack_num pack_op_require_int(struct pack_op *op, const char *name, int64_t fallback,
                                    int64_t least, int64_t most)
{
    struct pack_num value = pack_op_int(op, name, fallback);
    if (value.value >= least && value.value <= most)
        return value;
    const char *bound = value.value < least ? "at least " : "at most ";
    pack_op_fail(op, value, PACK_NUM_UNKNOWN, "needs `%s` to be %s%" PRId64 ", but it is %" PRId64,
                 name, least == most ? "" : bound, value.value < least ? least : most, value.value);
    return PACK_NUM_UNKNOWN;
}

const char *pack_op_require_text(struct pack_op *op, const char *name, const char *fallback,
                                 const char *words)
{
    const char *text = pack_op_text(op, name, fallback);
    if (pack_is_one_of(text, words))
        return text;
    struct pack_strings choices = pack_words(op->arena, words);
    PACK_OP_REFUSE(op, "needs `%s` to be %s%s, but it is `%.200s`", name,
                   choices.count > 1 ? "one of " : "",
                   pack_quote_list(op->arena, &choices, choices.count), text);
    return fallback;
}

int pack_op_require_axis(struct pack_op *op, struct pack_num axis, int rank)
{
    if (!axis.origin || rank == PACK_UNKNOWN)
        return PACK_UNKNOWN;
    if (axis.value >= -rank && axis.value < rank)
        return (int)(axis.value < 0 ? axis.value + rank : axis.value);
    pack_op_fail(op, axis, PACK_NUM_UNKNOWN, "names axis %" PRId64 ", but there %s %d, given %s",
                 axis.value, rank == 1 ? "is only" : "are", rank, pack_op_describe(op, 0));
    return PACK_UNKNOWN;
}

bool pack_op_require_axes(struct pack_op *op, struct pack_nums axes, int rank, uint64_t *out_bits)
{
    *out_bits = 0;
    if (axes.count == PACK_UNKNOWN || rank == PACK_UNKNOWN || rank > PACK_MAX_GRAPH_RANK)
        return false;
    for (int i = 0; i < axes.count; i++) {
        int axis = pack_op_require_axis(op, axes.items[i], rank);
        if (axis == PACK_UNKNOWN)
            return false;
        *out_bits |= UINT64_C(1) << axis;
    }
    return true;
}

static struct pack_num from_end(struct pack_nums shape, int back)
{
    return back <= shape.count ? shape.items[shape.count - back] : PACK_NUM(1);
}

static void fail_broadcast(struct pack_op *op, struct pack_nums left, struct pack_nums right,
                           int back)
{
    bool are_operands =
        left.items == pack_op_shape(op, 0).items && right.items == pack_op_shape(op, 1).items;
    struct pack_num one = from_end(left, back), other = from_end(right, back);
    pack_op_fail(op, other, one, "cannot broadcast %s with %s: %" PRId64 " is not %" PRId64,
                 are_operands ? pack_op_describe(op, 0) : pack_nums_format(op->arena, left),
                 are_operands ? pack_op_describe(op, 1) : pack_nums_format(op->arena, right),
                 one.value, other.value);
}

struct pack_nums pack_op_broadcast(struct pack_op *op, struct pack_nums left,
                                   struct pack_nums right)
{
    if (left.count == PACK_UNKNOWN || right.count == PACK_UNKNOWN)
        return (struct pack_nums){PACK_UNKNOWN, NULL};
    if (left.count == 0 || right.count == 0 ||
        (left.items == right.items && left.count == right.count))
        return left.count ? left : right;
    int rank = left.count > right.count ? left.count : right.count;
    struct pack_num *dims = PACK_NEW_ARRAY(op->arena, struct pack_num, (size_t)rank);
    for (int back = 1; back <= rank; back++) {
        struct pack_num one = from_end(left, back), other = from_end(right, back);
        if (pack_num_is(other, 1) && back <= left.count)
            dims[rank - back] = one;
        else if (pack_num_is(one, 1))
            dims[rank - back] = other;
        else if (pack_num_differ(one, other))
            fail_broadcast(op, left, right, back);
        else
            dims[rank - back] = pack_num_or(one, other);
    }
    return (struct pack_nums){rank, dims};
}

void pack_op_require_broadcast(struct pack_op *op, size_t input, struct pack_nums shape)
{
    struct pack_nums own = pack_op_shape(op, input);
    for (int back = 1; back <= own.count && shape.count != PACK_UNKNOWN; back++) {
        struct pack_num size = from_end(own, back), wanted = from_end(shape, back);
        if (back > shape.count || (!pack_num_is(size, 1) && pack_num_differ(size, wanted))) {
            pack_op_fail_input(op, input, size, wanted, "broadcast to %s",
                               pack_nums_format(op->arena, shape));
            return;
        }
    }
}
