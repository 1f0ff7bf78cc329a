/* Activations, alone or fused with a bias or a gate. */
#include "infer/contrib/contrib.h"

static void biased(struct pack_op *op)
{
    pack_op_require_rank(op, 0, 1, PACK_MAX_GRAPH_RANK);
    pack_op_require_shape(op, 1, PACK_SHAPE(pack_op_size(op, 0, -1)));
    pack_op_same_shape(op);
}

static void give_half(struct pack_op *op)
{
    pack_op_give_resized(op, 0, 0, -1,
                         pack_op_require_multiple(op, 0, -1, PACK_NUM(2), "a gate and its input"));
}

static void bias_split_gelu(struct pack_op *op)
{
    pack_op_require_shape(op, 1, PACK_SHAPE(pack_op_size(op, 0, -1)));
    give_half(op);
}

static void swi_glu(struct pack_op *op)
{
    pack_op_require_shape(op, 1, pack_op_shape(op, 0));
    if (pack_op_has_input(op, 1))
        pack_op_same_shape(op);
    else
        give_half(op);
}

static void gated_add(struct pack_op *op)
{
    enum {
        INPUT,
        GATED,
        GATE,
        GATE_WEIGHTS
    };
    int rank = pack_op_input(op, INPUT)->rank;
    pack_op_require_shape(op, GATED, pack_op_shape(op, INPUT));
    if (rank != PACK_UNKNOWN)
        pack_op_require_rank(op, GATE, rank, rank);
    for (int axis = 0; axis < rank - 1; axis++)
        pack_op_require_size(op, GATE, axis, pack_op_size(op, INPUT, axis), "as its input has");
    if (pack_op_has_input(op, GATE_WEIGHTS))
        pack_op_require_shape(op, GATE_WEIGHTS,
                              PACK_SHAPE(pack_op_size(op, GATE, -1), PACK_NUM(1)));
    else
        pack_op_require_size(op, GATE, -1, PACK_NUM(1), "one gate for each row");
    pack_op_same_shape(op);
}

const struct pack_op_rule pack_contrib_activation_rules[] = {
    {"Gelu QuickGelu ScaledSiLU QLinearSigmoid QLinearLeakyRelu QLinearSoftmax",
     pack_op_same_shape},
    {"FastGelu BiasGelu BiasAdd", biased},
    {"BiasSplitGelu", bias_split_gelu},
    {"SwiGLU", swi_glu},
    {"GatedAdd", gated_add},
    {0},
};
