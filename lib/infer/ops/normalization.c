/* Normalizations. */
#include "infer/op.h"

/* A scale or bias broadcasts to the input. */
static void layer_normalization(struct pack_op *op)
{
    struct pack_nums shape = pack_op_shape(op, 0);
    int axis = pack_op_require_axis(op, pack_op_int(op, "axis", -1), shape.count);
    pack_op_same_shape(op);
    for (size_t i = 1; i < op->output_count; i++)
        pack_op_give_dtype(op, i, "stash_type", PACK_FLOAT32);
    if (axis == PACK_UNKNOWN)
        return;
    pack_op_require_broadcast(op, 1, shape);
    pack_op_require_broadcast(op, 2, shape);
    for (size_t i = 1; i < op->output_count; i++) {
        struct pack_num *dims = pack_op_give(op, i, shape);
        for (int reduced = axis; reduced < shape.count; reduced++)
            dims[reduced] = PACK_NUM(1);
    }
}

static void require_per_channel(struct pack_op *op, struct pack_num channels)
{
    for (size_t i = 1; i < op->input_count; i++)
        pack_op_require_shape(op, i, PACK_SHAPE(channels));
}

static void batch_normalization(struct pack_op *op)
{
    struct pack_num channels =
        pack_op_input(op, 0)->rank == 1 ? PACK_NUM(1) : pack_op_size(op, 0, 1);
    if (pack_op_flag(op, "spatial", true))
        require_per_channel(op, channels);
    if (op->since >= 14 && op->output_count != (pack_op_flag(op, "training_mode", false) ? 3 : 1))
        PACK_OP_REFUSE(op, "has %zu outputs, but gives 3 in `training_mode` and else 1",
                       op->output_count);
    pack_op_same_shape(op);
    for (size_t i = 1; i < op->output_count; i++)
        pack_op_give_like(op, i, 3);
}

static void instance_normalization(struct pack_op *op)
{
    pack_op_require_rank(op, 0, 3, PACK_MAX_GRAPH_RANK);
    require_per_channel(op, pack_op_size(op, 0, 1));
    pack_op_same_shape(op);
}

static void group_normalization(struct pack_op *op)
{
    struct pack_num groups = pack_op_require_int(op, "num_groups", 1, 1, INT64_MAX),
                    channels = pack_op_size(op, 0, 1);
    pack_op_require_rank(op, 0, 2, PACK_MAX_GRAPH_RANK);
    pack_op_require_multiple(op, 0, 1, groups, NULL);
    for (size_t i = 1; i < op->input_count; i++)
        if (pack_dry_length(pack_op_input(op, i)) != 1)
            pack_op_require_count(op, i, op->since < 21 ? groups : channels,
                                  op->since < 21 ? "one for each group" : "one for each channel");
    pack_op_same_shape(op);
}

static void lp_normalization(struct pack_op *op)
{
    pack_op_require_int(op, "p", 2, 1, 2);
    pack_op_require_axis(op, pack_op_int(op, "axis", -1), pack_op_input(op, 0)->rank);
    pack_op_same_shape(op);
}

static void local_response_normalization(struct pack_op *op)
{
    struct pack_num size = pack_op_require_int(op, "size", 1, 1, INT64_MAX);
    pack_op_same_shape(op);
    op->is_cpu_only = true;
    pack_op_require_rank(op, 0, 4, 4);
    if (size.value % 2 == 0)
        pack_op_fail(op, size, PACK_NUM_UNKNOWN, "needs `size` to be odd, but it is %" PRId64,
                     size.value);
}

const struct pack_op_rule pack_normalization_rules[] = {
    {"LayerNormalization SimplifiedLayerNormalization RMSNormalization", layer_normalization},
    {"BatchNormalization", batch_normalization},
    {"InstanceNormalization", instance_normalization},
    {"GroupNormalization", group_normalization},
    {"LpNormalization", lp_normalization},
    {"LRN", local_response_normalization},
    {"MeanVarianceNormalization", pack_op_same_shape},
    {0},
};
