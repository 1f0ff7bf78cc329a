/* Reductions, running sums and losses. */
#include "infer/op.h"

/* Returns whether output 0 has its shape, and then gives the reduced axes as bits. */
static bool give_reduced(struct pack_op *op, struct pack_nums axes, uint64_t *out_reduced)
{
    struct pack_nums sizes = pack_op_shape(op, 0);
    bool keeps = pack_graph_int(op->node, "keepdims", 1) == 1;
    if (keeps)
        pack_op_give_rank(op, 0, sizes.count);
    if (!pack_op_require_axes(op, axes, sizes.count, out_reduced))
        return false;
    if (!axes.count && pack_graph_int(op->node, "noop_with_empty_axes", 0) != 1)
        *out_reduced = UINT64_MAX;
    struct pack_num dims[PACK_MAX_GRAPH_RANK];
    int rank = 0;
    for (int axis = 0; axis < sizes.count; axis++)
        if (keeps || !(*out_reduced >> axis & 1))
            dims[rank++] = *out_reduced >> axis & 1 ? PACK_NUM(1) : sizes.items[axis];
    pack_op_give(op, 0, (struct pack_nums){rank, dims});
    return true;
}

static bool reduce_named_axes(struct pack_op *op, uint64_t *out_reduced)
{
    pack_op_require_rank(op, 1, 1, 1);
    return give_reduced(op, pack_op_list(op, "axes", 1), out_reduced);
}

static void reduce(struct pack_op *op)
{
    uint64_t reduced;
    reduce_named_axes(op, &reduced);
}

/* The place in the output of element `index` of the input. */
static int64_t reduced_index(const struct pack_dry_tensor *input, uint64_t reduced, int64_t index)
{
    int64_t at = 0, stride = 1;
    for (int axis = input->rank - 1; axis >= 0; axis--) {
        int64_t size = input->dims[axis].value;
        if (!(reduced >> axis & 1)) {
            at += index % size * stride;
            stride *= size;
        }
        index /= size;
    }
    return at;
}

static void fold_reduction(struct pack_op *op, uint64_t reduced, int64_t neutral,
                           struct pack_num (*combine)(struct pack_arena *, struct pack_num,
                                                      struct pack_num))
{
    const struct pack_dry_tensor *input = pack_op_input(op, 0);
    struct pack_num *elements =
        input->elements && !pack_dry_is_real(input) ? pack_op_fold(op) : NULL;
    for (int i = 0; elements && i < pack_op_output(op, 0)->count; i++)
        elements[i] = PACK_NUM(neutral);
    for (int i = 0; elements && i < input->count; i++) {
        struct pack_num *result = &elements[reduced_index(input, reduced, i)];
        *result = combine(op->arena, *result, input->elements[i]);
        if (!pack_dtype_holds(input->dtype, result->value))
            *result = PACK_NUM_UNKNOWN;
    }
}

static void reduce_sum(struct pack_op *op)
{
    const struct pack_dry_tensor *input = pack_op_input(op, 0);
    struct pack_num sum = pack_dry_uniform(input);
    uint64_t reduced;
    if (!reduce_named_axes(op, &reduced))
        return;
    if (!sum.origin)
        fold_reduction(op, reduced, 0, pack_num_add);
    for (int axis = 0; axis < input->rank; axis++)
        if (reduced >> axis & 1)
            sum = pack_num_mul(op->arena, input->dims[axis], sum);
    pack_op_output(op, 0)->least = pack_op_output(op, 0)->most = sum;
}

static void reduce_product(struct pack_op *op)
{
    uint64_t reduced;
    if (reduce_named_axes(op, &reduced))
        fold_reduction(op, reduced, 1, pack_num_mul);
}

static void reduce_to_extreme(struct pack_op *op)
{
    const struct pack_dry_tensor *input = pack_op_input(op, 0);
    struct pack_dry_tensor *output = pack_op_output(op, 0);
    reduce(op);
    pack_op_keep_uniform(op);
    /* Without elements, a range tells only what some request gives. */
    if (pack_dry_length(output) == 1 && input->elements)
        output->least = output->most =
            pack_streq(op->node->op, "ReduceMax") ? input->most : input->least;
}

static void find_extreme(struct pack_op *op)
{
    uint64_t reduced;
    give_reduced(op, PACK_SHAPE(pack_op_int(op, "axis", 0)), &reduced);
}

static int accumulate_along(struct pack_op *op)
{
    pack_op_require_int(op, "exclusive", 0, 0, 1);
    pack_op_require_int(op, "reverse", 0, 0, 1);
    pack_op_require_scalar(op, 1);
    pack_op_require_rank(op, 0, 1, PACK_MAX_GRAPH_RANK);
    pack_op_same_shape(op);
    return pack_op_require_axis(op, pack_dry_uniform(pack_op_input(op, 1)),
                                pack_op_input(op, 0)->rank);
}

static void cumulative_product(struct pack_op *op)
{
    accumulate_along(op);
}

static void cumulative_sum(struct pack_op *op)
{
    const struct pack_dry_tensor *input = pack_op_input(op, 0);
    int axis = accumulate_along(op);
    if (axis == PACK_UNKNOWN || pack_op_flag(op, "exclusive", false) ||
        pack_op_flag(op, "reverse", false))
        return;
    struct pack_num first = pack_dry_uniform(input),
                    last = pack_num_mul(op->arena, input->dims[axis], first);
    pack_op_output(op, 0)->least = pack_num_min(first, last);
    pack_op_output(op, 0)->most = pack_num_max(last, first);
    struct pack_num *elements =
        input->elements && !pack_dry_is_real(input) ? pack_op_fold(op) : NULL;
    int64_t strides[PACK_MAX_GRAPH_RANK];
    pack_op_strides(op, 0, strides);
    for (int i = 0; elements && i < input->count; i++) {
        bool is_first = i / strides[axis] % input->dims[axis].value == 0;
        elements[i] = pack_num_add(op->arena, is_first ? PACK_NUM(0) : elements[i - strides[axis]],
                                   input->elements[i]);
    }
}

static void loss(struct pack_op *op)
{
    struct pack_nums scores = pack_op_shape(op, 0);
    if (pack_streq(pack_op_text(op, "reduction", "mean"), "none"))
        pack_op_give_like(op, 0, 1);
    else
        pack_op_give_rank(op, 0, 0);
    pack_op_give_like(op, 1, 0);
    if (!pack_op_require_rank(op, 0, 2, PACK_MAX_GRAPH_RANK))
        return;
    pack_op_require_shape(op, 1, pack_nums_splice(op->arena, scores, 1, 1, PACK_SCALAR_SHAPE));
    pack_op_require_rank(op, 2, 1, 1);
}

const struct pack_op_rule pack_reduction_rules[] = {
    {"ReduceMean ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceSumSquare", reduce},
    {"ReduceSum", reduce_sum},
    {"ReduceProd", reduce_product},
    {"ReduceMax ReduceMin", reduce_to_extreme},
    {"ArgMax ArgMin", find_extreme},
    {"CumSum", cumulative_sum},
    {"CumProd", cumulative_product},
    {"NegativeLogLikelihoodLoss SoftmaxCrossEntropyLoss", loss},
    {0},
};
