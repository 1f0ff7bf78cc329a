/* Operators that read a shape, or give the same elements another one. */
#include "infer/op.h"

static int clamp_axis(int64_t axis, int rank)
{
    if (axis < 0)
        return axis < -rank ? 0 : (int)axis + rank;
    return axis > rank ? rank : (int)axis;
}

static void shape(struct pack_op *op)
{
    struct pack_nums sizes = pack_op_shape(op, 0);
    if (sizes.count == PACK_UNKNOWN) {
        pack_op_give_rank(op, 0, 1);
        return;
    }
    int start = clamp_axis(pack_graph_int(op->node, "start", 0), sizes.count);
    int end = clamp_axis(pack_graph_int(op->node, "end", sizes.count), sizes.count);
    pack_op_give(op, 0, PACK_SHAPE(PACK_NUM(end > start ? end - start : 0)));
    struct pack_num *elements = pack_op_fold(op);
    for (int axis = start; axis < end; axis++)
        elements[axis - start] = sizes.items[axis];
}

static void size(struct pack_op *op)
{
    pack_op_give_rank(op, 0, 0);
    *pack_op_fold(op) = pack_dry_count(op->arena, pack_op_input(op, 0));
}

static void fail_reshape(struct pack_op *op, struct pack_num found, struct pack_num expected,
                         const char *reason)
{
    pack_op_fail(op, found, expected, "cannot give %s the shape %s%s", pack_op_describe(op, 0),
                 pack_nums_format(op->arena, pack_op_list(op, "shape", 1)), reason);
}

/* Axes that a 0 copies are left out of both products, so they may be unknown. */
static void reshape(struct pack_op *op)
{
    const struct pack_dry_tensor *data = pack_op_input(op, 0);
    struct pack_nums target = pack_op_list(op, "shape", 1);
    bool copies_zeros = pack_graph_int(op->node, "allowzero", 0) != 1;
    pack_op_require_rank(op, 1, 1, 1);
    pack_op_keep_elements(op);
    if (target.count == PACK_UNKNOWN)
        return;
    struct pack_num *dims = pack_op_give(op, 0, target), *open = NULL, wanted = PACK_NUM(1);
    struct pack_num held = pack_dry_product(op->arena, data, target.count, data->rank);
    for (int axis = 0; axis < target.count; axis++) {
        if (copies_zeros && pack_num_is(dims[axis], 0)) {
            if (data->rank != PACK_UNKNOWN && axis >= data->rank)
                fail_reshape(op, dims[axis], PACK_NUM_UNKNOWN, ", where a 0 copies no axis");
            dims[axis] = pack_dry_size(data, axis);
            continue;
        }
        if (axis < data->rank)
            held = pack_num_mul(op->arena, held, data->dims[axis]);
        if (pack_num_is(dims[axis], -1) && !open)
            open = &dims[axis];
        else if (pack_num_less(dims[axis], PACK_NUM(0)))
            fail_reshape(op, dims[axis], PACK_NUM_UNKNOWN,
                         ", where only one size may be -1, and none less");
        else
            wanted = pack_num_mul(op->arena, wanted, dims[axis]);
    }
    if (open)
        *open = pack_num_div(op->arena, held, wanted);
    if (pack_dry_length(data) == 0 && (open || pack_dry_length(pack_op_output(op, 0)) <= 0))
        return;
    if (open ? pack_num_leaves_remainder(held, wanted) : pack_num_differ(held, wanted))
        fail_reshape(op, held, wanted, "");
}

static void flatten(struct pack_op *op)
{
    const struct pack_dry_tensor *data = pack_op_input(op, 0);
    struct pack_num named = pack_op_int(op, "axis", 1);
    int axis = named.value == data->rank ? data->rank : pack_op_require_axis(op, named, data->rank);
    pack_op_give(op, 0,
                 PACK_SHAPE(pack_dry_product(op->arena, data, 0, axis),
                            pack_dry_product(op->arena, data, axis, data->rank)));
    pack_op_keep_elements(op);
}

static void squeeze(struct pack_op *op)
{
    struct pack_nums sizes = pack_op_shape(op, 0), axes = pack_op_list(op, "axes", 1);
    uint64_t named;
    pack_op_require_rank(op, 1, 1, 1);
    pack_op_keep_elements(op);
    if (!pack_op_require_axes(op, axes, sizes.count, &named))
        return;
    struct pack_num kept[PACK_MAX_GRAPH_RANK];
    int rank = 0;
    for (int axis = 0; axis < sizes.count; axis++) {
        if (named >> axis & 1)
            pack_op_require_size(op, 0, axis, (struct pack_num){{1}, axes.items[0].origin},
                                 "which it removes");
        else if (!named && !sizes.items[axis].origin)
            return;
        else if (named || sizes.items[axis].value != 1)
            kept[rank++] = sizes.items[axis];
    }
    pack_op_give(op, 0, (struct pack_nums){rank, kept});
}

static void unsqueeze(struct pack_op *op)
{
    struct pack_nums sizes = pack_op_shape(op, 0), axes = pack_op_list(op, "axes", 1);
    int rank = sizes.count + axes.count;
    pack_op_require_rank(op, 1, 0, 1);
    pack_op_keep_elements(op);
    if (sizes.count == PACK_UNKNOWN || axes.count == PACK_UNKNOWN)
        return;
    struct pack_num *dims = pack_op_give_rank(op, 0, rank);
    uint64_t named;
    if (!pack_op_require_axes(op, axes, rank, &named))
        return;
    if (__builtin_popcountll(named) != axes.count) {
        pack_op_fail(op, axes.items[0], PACK_NUM_UNKNOWN, "names an axis twice, in %s",
                     pack_nums_format(op->arena, axes));
        return;
    }
    for (int axis = 0, next = 0; axis < rank; axis++)
        dims[axis] = named >> axis & 1 ? PACK_NUM(1) : sizes.items[next++];
}

static void transpose(struct pack_op *op)
{
    struct pack_nums order = pack_op_ints(op, "perm");
    bool reverses = !pack_op_has(op, "perm");
    int rank = reverses ? pack_op_input(op, 0)->rank : order.count;
    uint64_t seen = 0;
    for (int i = 0; i < order.count; i++)
        if (order.items[i].value >= 0 && order.items[i].value < rank)
            seen |= UINT64_C(1) << order.items[i].value;
    if (__builtin_popcountll(seen) < order.count)
        pack_op_fail(op, order.items[0], PACK_NUM_UNKNOWN,
                     "needs `perm` to name each axis once, but it is %s",
                     pack_nums_format(op->arena, order));
    pack_op_keep_range(op);
    struct pack_num *dims = pack_op_give_rank(op, 0, rank);
    if (rank == PACK_UNKNOWN || !pack_op_require_rank(op, 0, rank, rank) || op->has_failed)
        return;
    int64_t strides[PACK_MAX_GRAPH_RANK], moved[PACK_MAX_GRAPH_RANK];
    pack_op_strides(op, 0, strides);
    for (int axis = 0; axis < rank; axis++) {
        int64_t from = reverses ? rank - 1 - axis : order.items[axis].value;
        dims[axis] = pack_op_size(op, 0, from);
        moved[axis] = strides[from];
    }
    pack_op_fold_moved(op, 0, moved);
}

static void expand(struct pack_op *op)
{
    struct pack_nums sizes = pack_op_shape(op, 0);
    struct pack_nums result = pack_op_broadcast(op, sizes, pack_dry_list(pack_op_input(op, 1)));
    pack_op_give(op, 0, result);
    pack_op_keep_range(op);
    if (!pack_op_input(op, 0)->elements || result.count == PACK_UNKNOWN)
        return;
    int64_t strides[PACK_MAX_GRAPH_RANK] = {0}, *own = strides + result.count - sizes.count;
    pack_op_strides(op, 0, own);
    for (int axis = 0; axis < sizes.count; axis++)
        own[axis] *= sizes.items[axis].value != 1;
    pack_op_fold_moved(op, 0, strides);
}

static void tile(struct pack_op *op)
{
    struct pack_nums sizes = pack_op_shape(op, 0), repeats = pack_dry_list(pack_op_input(op, 1));
    pack_op_require_rank(op, 1, 1, 1);
    if (sizes.count != PACK_UNKNOWN)
        pack_op_require_count(op, 1, PACK_NUM(sizes.count), "one for each axis");
    struct pack_num *dims = pack_op_give_rank(op, 0, sizes.count);
    for (int axis = 0; axis < sizes.count && axis < repeats.count; axis++)
        dims[axis] = pack_num_mul(op->arena, sizes.items[axis], repeats.items[axis]);
    pack_op_keep_range(op);
}

const struct pack_op_rule pack_reshaping_rules[] = {
    {"Shape", shape},         {"Size", size},
    {"Reshape", reshape},     {"Flatten", flatten},
    {"Squeeze", squeeze},     {"Unsqueeze", unsqueeze},
    {"Transpose", transpose}, {"Expand", expand},
    {"Tile", tile},           {0},
};
