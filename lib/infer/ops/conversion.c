/* Changes of the element type: casts and quantization. */
#include <math.h>

#include "infer/op.h"

enum {
    LAST_DTYPE = PACK_DTYPE_COUNT + 1 /* two types of six bits follow those that are listed */
};

static struct pack_num converted(struct pack_num element, bool is_real, enum pack_dtype to)
{
    const double exact_limit = 0x1p62;
    if (to == PACK_FLOAT32 || to == PACK_FLOAT64) {
        double real = is_real ? element.real : (double)element.value;
        element.real = to == PACK_FLOAT32 ? (float)real : real;
    } else if (to == PACK_BOOL) {
        element.value = is_real ? element.real != 0 : element.value != 0;
    } else if (!pack_dtype_is_integer(to) || (is_real && !(fabs(element.real) < exact_limit))) {
        return PACK_NUM_UNKNOWN;
    } else {
        element.value = is_real ? (int64_t)element.real : element.value;
        return pack_dtype_holds(to, element.value) ? element : PACK_NUM_UNKNOWN;
    }
    return element;
}

static void convert(struct pack_op *op)
{
    const struct pack_dry_tensor *input = pack_op_input(op, 0);
    struct pack_dry_tensor *output = pack_op_output(op, 0);
    pack_op_same_shape(op);
    op->is_view = input->dtype == output->dtype;
    struct pack_num *elements = input->elements ? pack_op_fold(op) : NULL;
    for (int i = 0; elements && i < input->count; i++)
        elements[i] = converted(input->elements[i], pack_dry_is_real(input), output->dtype);
    if (output->dtype == PACK_BOOL && (!input->least.origin || input->least.value < 0))
        return;
    struct pack_num least = converted(input->least, false, output->dtype);
    struct pack_num most = converted(input->most, false, output->dtype);
    if (least.origin && most.origin) {
        output->least = least;
        output->most = most;
    }
}

static void cast(struct pack_op *op)
{
    if (op->since >= 6) /* before that, `to` was a name */
        pack_op_require_int(op, "to", 0, 1, LAST_DTYPE);
    pack_op_give_dtype(op, 0, "to", PACK_DTYPE_UNKNOWN);
    convert(op);
}

static void bit_cast(struct pack_op *op)
{
    pack_op_require_int(op, "to", 0, 1, LAST_DTYPE);
    pack_op_give_dtype(op, 0, "to", PACK_DTYPE_UNKNOWN);
    unsigned from = pack_dtype_bits(pack_op_input(op, 0)->dtype);
    unsigned to = pack_dtype_bits(pack_op_output(op, 0)->dtype);
    if (from && to && from != to)
        pack_op_fail_input(op, 0, PACK_NUM_UNKNOWN, pack_op_int(op, "to", 0),
                           "have elements of %u bits, as its result has", to);
    pack_op_same_shape(op);
}

/* One scale for the tensor, one for each index of an axis, or one for each block along it. */
static void require_scales(struct pack_op *op)
{
    const struct pack_dry_tensor *scale = pack_op_input(op, 1);
    struct pack_num block = pack_op_require_int(op, "block_size", 0, 0, INT64_MAX);
    if (!block.value && scale->rank <= 1 &&
        !pack_num_differ(pack_dry_size(scale, 0), PACK_NUM(1))) {
        if (pack_dry_length(scale) == 1)
            pack_op_require_scalar(op, 2);
        return;
    }
    struct pack_nums shape = pack_op_shape(op, 0);
    int axis = pack_op_require_axis(op, pack_op_int(op, "axis", 1), shape.count);
    if (axis == PACK_UNKNOWN)
        return;
    struct pack_num size = shape.items[axis];
    shape = block.value ? pack_nums_splice(op->arena, shape, axis, 1,
                                           PACK_SHAPE(pack_num_ceil_div(op->arena, size, block)))
                        : PACK_SHAPE(size);
    pack_op_require_shape(op, 1, shape);
    pack_op_require_shape(op, 2, shape);
}

static void quantize(struct pack_op *op)
{
    if (!pack_op_has_input(op, 2))
        pack_op_give_dtype(op, 0, "output_dtype", PACK_UINT8);
    require_scales(op);
    pack_op_same_shape(op);
}

static void dequantize(struct pack_op *op)
{
    pack_op_give_dtype(op, 0, "output_dtype", pack_op_input(op, 1)->dtype);
    require_scales(op);
    pack_op_same_shape(op);
}

static void quantize_dynamically(struct pack_op *op)
{
    pack_op_same_shape(op);
    pack_op_give_rank(op, 1, 0);
    pack_op_give_rank(op, 2, 0);
}

const struct pack_op_rule pack_conversion_rules[] = {
    {"Cast", cast},
    {"CastLike", convert},
    {"BitCast", bit_cast},
    {"QuantizeLinear", quantize},
    {"DequantizeLinear", dequantize},
    {"DynamicQuantizeLinear", quantize_dynamically},
    {0},
};
