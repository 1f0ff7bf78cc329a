/* Functions of one tensor that keep its shape. */
#include "infer/op.h"

static void identity(struct pack_op *op)
{
    struct pack_dry_tensor *output = pack_op_output(op, 0);
    *output = *pack_op_input(op, 0);
    output->stored = NULL;
    op->is_view = true;
}

static void gelu(struct pack_op *op)
{
    pack_op_require_text(op, "approximate", "none", "none tanh");
    pack_op_same_shape(op);
}

static void softmax(struct pack_op *op)
{
    pack_op_require_axis(op, pack_op_int(op, "axis", op->since < 13 ? 1 : -1),
                         pack_op_input(op, 0)->rank);
    pack_op_same_shape(op);
}

static struct pack_num clipped(const struct pack_op *op, struct pack_num value)
{
    if (pack_op_has_input(op, 1))
        value = pack_num_max(value, pack_dry_uniform(pack_op_input(op, 1)));
    if (pack_op_has_input(op, 2))
        value = pack_num_min(value, pack_dry_uniform(pack_op_input(op, 2)));
    return value;
}

static void clip(struct pack_op *op)
{
    const struct pack_dry_tensor *input = pack_op_input(op, 0);
    pack_op_require_scalar(op, 1);
    pack_op_require_scalar(op, 2);
    pack_op_same_shape(op);
    pack_op_output(op, 0)->least = clipped(op, input->least);
    pack_op_output(op, 0)->most = clipped(op, input->most);
    struct pack_num *elements =
        input->elements && !pack_dry_is_real(input) ? pack_op_fold(op) : NULL;
    for (int i = 0; elements && i < input->count; i++)
        elements[i] = clipped(op, input->elements[i]);
}

static void dropout(struct pack_op *op)
{
    pack_op_require_rank(op, 1, 0, 0);
    pack_op_require_rank(op, 2, 0, 0);
    pack_op_same_shape(op);
    pack_op_give_like(op, 1, 0);
}

const struct pack_op_rule pack_activation_rules[] = {
    {"Identity MemcpyFromHost MemcpyToHost", identity},
    {"Relu Sigmoid Tanh Erf Sqrt Reciprocal Exp Log Sin Cos Tan Sinh Cosh Asin Acos Atan Asinh "
     "Acosh Atanh Round Sign IsNaN IsInf BitwiseNot Elu Celu Selu LeakyRelu ThresholdedRelu "
     "HardSigmoid HardSwish Swish Mish Softplus Softsign Shrink Affine Scale ScaledTanh "
     "ParametricSoftplus",
     pack_op_same_shape},
    {"Gelu", gelu},
    {"Softmax LogSoftmax Hardmax", softmax},
    {"Clip", clip},
    {"Dropout", dropout},
    {0},
};
