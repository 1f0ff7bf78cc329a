/* Operators that make a tensor from attributes, or from a shape. */
#include <math.h>

#include "infer/walk.h"

static void constant_list(struct pack_op *op, const struct pack_graph_attribute *attribute,
                          enum pack_dtype dtype, bool is_list)
{
    const struct pack_origin *origin = pack_op_origin(op, attribute->name);
    struct pack_num length = {{(int64_t)attribute->length}, origin};
    pack_op_output(op, 0)->dtype = dtype;
    pack_op_give(op, 0, is_list ? PACK_SHAPE(length) : PACK_SCALAR_SHAPE);
    size_t count = !is_list              ? 1
                   : dtype == PACK_INT64 ? attribute->integers.count
                                         : attribute->reals.count;
    struct pack_num *elements = dtype == PACK_STRING ? NULL : pack_op_fold(op);
    for (size_t i = 0; elements && i < count; i++) {
        elements[i].origin = origin;
        if (dtype == PACK_INT64)
            elements[i].value = is_list ? attribute->integers.items[i] : attribute->integer;
        else
            elements[i].real = is_list ? attribute->reals.items[i] : attribute->real;
    }
}

static void constant(struct pack_op *op)
{
    if (!op->node->attributes.count) {
        PACK_OP_REFUSE(op, "has no value");
        return;
    }
    const struct pack_graph_attribute *value = &op->node->attributes.items[0];
    enum pack_attribute_type type = value->type;
    if (value->tensor)
        *pack_op_output(op, 0) = pack_dry_from_stored(op->arena, op->walk->plan->graph,
                                                      value->tensor, op->node->outputs.items[0]);
    else if (type == PACK_ATTRIBUTE_INT || type == PACK_ATTRIBUTE_INTS)
        constant_list(op, value, PACK_INT64, type == PACK_ATTRIBUTE_INTS);
    else if (type == PACK_ATTRIBUTE_FLOAT || type == PACK_ATTRIBUTE_FLOATS)
        constant_list(op, value, PACK_FLOAT32, type == PACK_ATTRIBUTE_FLOATS);
    else if (type == PACK_ATTRIBUTE_STRING || type == PACK_ATTRIBUTE_STRINGS)
        constant_list(op, value, PACK_STRING, type == PACK_ATTRIBUTE_STRINGS);
}

static void constant_of_shape(struct pack_op *op)
{
    const struct pack_graph_attribute *value = pack_graph_attribute(op->node, "value");
    struct pack_dry_tensor *output = pack_op_output(op, 0);
    output->dtype = PACK_FLOAT32;
    pack_op_require_rank(op, 0, 1, PACK_MAX_GRAPH_RANK);
    pack_op_give(op, 0, pack_dry_list(pack_op_input(op, 0)));
    if (!value || !value->tensor)
        return;
    struct pack_dry_tensor fill = pack_dry_from_stored(op->arena, op->walk->plan->graph,
                                                       value->tensor, op->node->outputs.items[0]);
    if (fill.rank != 1 || pack_dry_length(&fill) != 1)
        pack_op_fail(op, pack_dry_size(&fill, 0), PACK_NUM_UNKNOWN,
                     "needs `value` to have the shape [1], but it is %s",
                     pack_dry_format(op->arena, &fill));
    output->dtype = fill.dtype;
    output->least = output->most = pack_dry_uniform(&fill);
}

static struct pack_num first_element(const struct pack_op *op, size_t input)
{
    const struct pack_dry_tensor *tensor = pack_op_input(op, input);
    return tensor->elements && tensor->count == 1 ? tensor->elements[0] : PACK_NUM_UNKNOWN;
}

static struct pack_num count_real_steps(struct pack_op *op, struct pack_num start,
                                        struct pack_num limit, struct pack_num delta)
{
    double steps = ceil((limit.real - start.real) / delta.real);
    if (!(fabs(steps) < 0x1p53) || !delta.origin)
        return PACK_NUM_UNKNOWN;
    return pack_num_derive(op->arena, steps > 0 ? (int64_t)steps : 0, start, limit);
}

static void range(struct pack_op *op)
{
    struct pack_arena *arena = op->arena;
    struct pack_num start = first_element(op, 0), limit = first_element(op, 1),
                    delta = first_element(op, 2);
    /* Loading insists on scalars if it can see all three. The kernel also takes one axis. */
    bool are_stored = pack_op_input(op, 0)->stored && pack_op_input(op, 1)->stored &&
                      pack_op_input(op, 2)->stored;
    for (size_t i = 0; i < op->input_count; i++) {
        pack_op_require_scalar(op, i);
        pack_op_require_rank(op, i, 0, !are_stored);
    }
    if (pack_num_is(delta, 0))
        pack_op_fail_input(op, 2, delta, PACK_NUM_UNKNOWN, "be a step other than 0");
    if (pack_dry_is_real(pack_op_input(op, 0))) {
        pack_op_give(op, 0, PACK_SHAPE(count_real_steps(op, start, limit, delta)));
        return;
    }
    struct pack_num count = pack_num_ceil_div(arena, pack_num_sub(arena, limit, start), delta);
    count = pack_num_max(count, PACK_NUM(0));
    pack_op_give(op, 0, PACK_SHAPE(count));
    struct pack_num span = pack_num_mul(arena, pack_num_sub(arena, count, PACK_NUM(1)), delta);
    struct pack_num last = pack_num_add(arena, start, span);
    pack_op_output(op, 0)->least = pack_num_min(start, last);
    pack_op_output(op, 0)->most = pack_num_max(start, last);
    struct pack_num *elements = last.origin ? pack_op_fold(op) : NULL;
    for (int64_t i = 0; elements && i < count.value; i++)
        elements[i] = (struct pack_num){{start.value + i * delta.value}, last.origin};
}

static void shaped_like_input(struct pack_op *op)
{
    pack_op_give_dtype(op, 0, "dtype", pack_op_input(op, 0)->dtype);
    pack_op_same_shape(op);
}

static void eye_like(struct pack_op *op)
{
    pack_op_require_rank(op, 0, 2, 2);
    shaped_like_input(op);
}

static void random_tensor(struct pack_op *op)
{
    pack_op_give_dtype(op, 0, "dtype", PACK_FLOAT32);
    pack_op_give(op, 0, pack_op_ints(op, "shape"));
}

static void multinomial(struct pack_op *op)
{
    pack_op_give_dtype(op, 0, "dtype", PACK_INT32);
    pack_op_require_rank(op, 0, 2, 2);
    struct pack_num samples = pack_op_require_int(op, "sample_size", 1, 1, INT64_MAX);
    pack_op_give(op, 0, PACK_SHAPE(pack_op_size(op, 0, 0), samples));
}

const struct pack_op_rule pack_generator_rules[] = {
    {"Constant", constant},
    {"ConstantOfShape", constant_of_shape},
    {"Range", range},
    {"EyeLike", eye_like},
    {"RandomNormal RandomUniform", random_tensor},
    {"RandomNormalLike RandomUniformLike Bernoulli", shaped_like_input},
    {"Multinomial", multinomial},
    {0},
};
