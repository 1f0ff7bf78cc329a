/* Operators that read or write at indices, or find them. */
#include "infer/op.h"

static void give_spliced(struct pack_op *op, struct pack_nums outer, int axis, int dropped,
                         struct pack_nums inner)
{
    pack_op_give(op, 0, pack_nums_splice(op->arena, outer, axis, dropped, inner));
}

static void fold_gather(struct pack_op *op, int axis)
{
    const struct pack_dry_tensor *data = pack_op_input(op, 0), *indices = pack_op_input(op, 1);
    struct pack_num *elements = data->elements && indices->elements ? pack_op_fold(op) : NULL;
    if (!elements || !data->count)
        return;
    int64_t strides[PACK_MAX_GRAPH_RANK], size = data->dims[axis].value;
    pack_op_strides(op, 0, strides);
    for (int i = 0; i < pack_op_output(op, 0)->count; i++) {
        int64_t inner = strides[axis], outer = i / inner / indices->count;
        struct pack_num index = indices->elements[i / inner % indices->count];
        if (index.origin && index.value >= -size && index.value < size)
            elements[i] =
                data->elements[(outer * size + (index.value + size) % size) * inner + i % inner];
    }
}

static void gather(struct pack_op *op)
{
    struct pack_nums data = pack_op_shape(op, 0), indices = pack_op_shape(op, 1);
    int axis = pack_op_require_axis(op, pack_op_int(op, "axis", 0), data.count);
    pack_op_keep_uniform(op);
    if (axis == PACK_UNKNOWN)
        return;
    pack_op_require_indices(op, 1, 0, axis);
    give_spliced(op, data, axis, 1, indices);
    fold_gather(op, axis);
}

/* Input 1 has an index along `axis` for some of the places in input 0. */
static void require_element_indices(struct pack_op *op)
{
    int rank = pack_op_input(op, 0)->rank;
    int axis = pack_op_require_axis(op, pack_op_int(op, "axis", 0), rank);
    if (axis == PACK_UNKNOWN)
        return;
    pack_op_require_rank(op, 1, rank, rank);
    for (int other = 0; other < rank; other++) {
        struct pack_num most = pack_op_size(op, 0, other), size = pack_op_size(op, 1, other);
        if (other != axis && pack_num_less(most, size))
            pack_op_fail_input(op, 1, size, most, "have at most %" PRId64 " on axis %d, as %s has",
                               most.value, other, pack_op_describe(op, 0));
    }
    pack_op_require_indices(op, 1, 0, axis);
}

static void gather_elements(struct pack_op *op)
{
    require_element_indices(op);
    pack_op_give_like(op, 0, 1);
    pack_op_keep_uniform(op);
}

static void scatter_elements(struct pack_op *op)
{
    require_element_indices(op);
    pack_op_require_shape(op, 2, pack_op_shape(op, 1));
    pack_op_same_shape(op);
}

/* Gives output 0 the shape of what the tuples of input 1 select in input 0. */
static void give_selected(struct pack_op *op, int batch_axes)
{
    struct pack_nums data = pack_op_shape(op, 0), indices = pack_op_shape(op, 1);
    struct pack_num depth = pack_op_size(op, 1, -1);
    if (!pack_op_require_rank(op, 0, batch_axes + 1, PACK_MAX_GRAPH_RANK) ||
        !pack_op_require_rank(op, 1, batch_axes + 1, PACK_MAX_GRAPH_RANK) || !depth.origin)
        return;
    if (depth.value > data.count - batch_axes) {
        pack_op_fail_input(op, 1, depth, PACK_NUM_UNKNOWN,
                           "have at most %d on its last axis, to index %s", data.count - batch_axes,
                           pack_op_describe(op, 0));
        return;
    }
    if (depth.value == 1)
        pack_op_require_indices(op, 1, 0, batch_axes);
    give_spliced(op, data, 0, batch_axes + (int)depth.value,
                 (struct pack_nums){indices.count - 1, indices.items});
}

static void gather_nd(struct pack_op *op)
{
    give_selected(op, (int)pack_op_require_int(op, "batch_dims", 0, 0, PACK_MAX_GRAPH_RANK).value);
    pack_op_keep_uniform(op);
}

static void scatter_nd(struct pack_op *op)
{
    give_selected(op, 0);
    pack_op_require_shape(op, 2, pack_dry_shape(pack_op_output(op, 0)));
    pack_op_same_shape(op);
}

static void tensor_scatter(struct pack_op *op)
{
    struct pack_nums cache = pack_op_shape(op, 0);
    bool wraps =
        pack_streq(pack_op_require_text(op, "mode", "linear", "linear circular"), "circular");
    int axis = pack_op_require_axis(op, pack_op_int(op, "axis", -2), cache.count);
    pack_op_same_shape(op);
    if (axis == PACK_UNKNOWN)
        return;
    struct pack_num end = pack_op_size(op, 1, axis);
    pack_op_require_shape(op, 1, pack_nums_splice(op->arena, cache, axis, 1, PACK_SHAPE(end)));
    pack_op_require_shape(op, 2, PACK_SHAPE(cache.items[0]));
    pack_op_require_least(op, 2, 0);
    if (!wraps)
        end = pack_num_or(pack_num_add(op->arena, pack_op_input(op, 2)->most, end), end);
    if (pack_num_less(cache.items[axis], end))
        pack_op_fail_input(op, 0, cache.items[axis], end,
                           "have at least %" PRId64 " on axis %d, to hold the update", end.value,
                           axis);
}

static void one_hot(struct pack_op *op)
{
    struct pack_nums indices = pack_op_shape(op, 0);
    struct pack_num depth = pack_dry_uniform(pack_op_input(op, 1));
    pack_op_require_scalar(op, 1);
    pack_op_require_shape(op, 2, PACK_SHAPE(PACK_NUM(2)));
    pack_op_require_least(op, 1, 1);
    if (indices.count == PACK_UNKNOWN)
        return;
    int axis = pack_op_require_axis(op, pack_op_int(op, "axis", -1), indices.count + 1);
    if (axis != PACK_UNKNOWN)
        give_spliced(op, indices, axis, 0, PACK_SHAPE(depth));
}

static void non_zero(struct pack_op *op)
{
    const struct pack_dry_tensor *input = pack_op_input(op, 0);
    struct pack_num *dims = pack_op_give_rank(op, 0, 2), fill = pack_dry_uniform(input);
    if (input->rank != PACK_UNKNOWN)
        dims[0] = PACK_NUM(input->rank ? input->rank : 1);
    if (fill.origin)
        dims[1] = fill.value ? pack_dry_count(op->arena, input) : fill;
}

/* Output 0 keeps an unknown number of the slices along `axis`; without one, of the elements. */
static void give_some_slices(struct pack_op *op)
{
    if (!pack_op_has(op, "axis")) {
        pack_op_give_rank(op, 0, 1);
        return;
    }
    int axis = pack_op_require_axis(op, pack_op_int(op, "axis", 0), pack_op_input(op, 0)->rank);
    pack_op_give_resized(op, 0, 0, axis, PACK_NUM_UNKNOWN);
}

static void unique(struct pack_op *op)
{
    give_some_slices(op);
    for (size_t i = 1; i < op->output_count; i++)
        pack_op_give_rank(op, i, 1);
}

static void top_k(struct pack_op *op)
{
    struct pack_num k =
        op->since < 10 ? pack_op_int(op, "k", 0) : pack_dry_uniform(pack_op_input(op, 1));
    int axis = pack_op_require_axis(op, pack_op_int(op, "axis", -1), pack_op_input(op, 0)->rank);
    struct pack_num size = pack_op_size(op, 0, axis);
    pack_op_require_shape(op, 1, PACK_SHAPE(PACK_NUM(1)));
    if (pack_num_less(size, k))
        pack_op_fail_input(op, 0, size, k,
                           "have at least %" PRId64 " on axis %d, the number that it picks",
                           k.value, axis);
    pack_op_give_resized(op, 0, 0, axis, k);
    pack_op_give_resized(op, 1, 0, axis, k);
}

const struct pack_op_rule pack_indexing_rules[] = {
    {"Gather", gather},
    {"GatherElements", gather_elements},
    {"GatherND", gather_nd},
    {"ScatterElements Scatter", scatter_elements},
    {"ScatterND", scatter_nd},
    {"TensorScatter", tensor_scatter},
    {"OneHot", one_hot},
    {"NonZero", non_zero},
    {"Compress", give_some_slices},
    {"Unique", unique},
    {"TopK", top_k},
    {0},
};
