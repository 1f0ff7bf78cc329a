/* Elementwise arithmetic, comparisons and logic, with broadcasting. */
#include <math.h>

#include "infer/op.h"

/* How an operator folds. */
struct arithmetic {
    struct pack_num (*integer)(struct pack_arena *arena, struct pack_num, struct pack_num);
    double (*real)(double, double); /* may be NULL */
    bool is_monotone;               /* in either operand, while the other is fixed */
};

/* The element of an input that broadcasts to element `index` of output 0. */
static struct pack_num element_for(struct pack_op *op, size_t input, int64_t index)
{
    const struct pack_dry_tensor *from = pack_op_input(op, input), *to = pack_op_output(op, 0);
    if (!from->elements || !from->count)
        return PACK_NUM_UNKNOWN;
    int64_t at = 0, stride = 1;
    for (int back = 1; back <= from->rank; back++) {
        int64_t size = from->dims[from->rank - back].value, full = to->dims[to->rank - back].value;
        at += index % full % size * stride;
        index /= full;
        stride *= size;
    }
    return from->elements[at];
}

static void give_broadcast(struct pack_op *op)
{
    struct pack_nums shape = pack_op_shape(op, 0);
    for (size_t i = 1; i < op->input_count; i++)
        shape = pack_op_broadcast(op, shape, pack_op_shape(op, i));
    pack_op_output(op, 0)->rank = shape.count;
    pack_op_output(op, 0)->dims = shape.items;
}

/* Results that wrap around, and floats that are not computed as here, are not followed. */
static struct pack_num in_output_type(struct pack_op *op, struct pack_num result)
{
    enum pack_dtype dtype = pack_op_output(op, 0)->dtype;
    if (dtype == PACK_FLOAT32)
        result.real = (float)result.real;
    else if (dtype != PACK_FLOAT64 &&
             (pack_dry_is_real(pack_op_output(op, 0)) || !pack_dtype_holds(dtype, result.value)))
        return PACK_NUM_UNKNOWN;
    return result;
}

static struct pack_num combine(struct pack_op *op, struct arithmetic how, struct pack_num left,
                               struct pack_num right)
{
    if (!pack_dry_is_real(pack_op_input(op, 0)))
        return in_output_type(op, how.integer(op->arena, left, right));
    if (!how.real)
        return PACK_NUM_UNKNOWN;
    struct pack_num result = pack_num_derive(op->arena, 0, left, right);
    result.real = how.real(left.real, right.real);
    return in_output_type(op, result);
}

static void combine_ranges(struct pack_op *op, struct arithmetic how)
{
    const struct pack_dry_tensor *left = pack_op_input(op, 0), *right = pack_op_input(op, 1);
    int uniforms = !!pack_dry_uniform(left).origin + !!pack_dry_uniform(right).origin;
    if (uniforms < (how.is_monotone ? 1 : 2))
        return;
    struct pack_num one = combine(op, how, left->least, right->least);
    struct pack_num other = combine(op, how, left->most, right->most);
    pack_op_output(op, 0)->least = pack_num_min(one, other);
    pack_op_output(op, 0)->most = pack_num_max(one, other);
}

static void binary(struct pack_op *op, struct arithmetic how)
{
    const struct pack_dry_tensor *left = pack_op_input(op, 0), *right = pack_op_input(op, 1);
    give_broadcast(op);
    if (op->input_count != 2 || left->dtype != right->dtype)
        return;
    struct pack_num *elements = left->elements && right->elements ? pack_op_fold(op) : NULL;
    for (int i = 0; elements && i < pack_op_output(op, 0)->count; i++)
        elements[i] = combine(op, how, element_for(op, 0, i), element_for(op, 1, i));
    if (!elements)
        combine_ranges(op, how);
}

/* Defines the rule of an operator that gives `expression` of the integers `a` and `b`. */
#define INTEGER_RULE(name, is_monotone, expression)                                                \
    static struct pack_num name##_integers(struct pack_arena *arena, struct pack_num left,         \
                                           struct pack_num right)                                  \
    {                                                                                              \
        int64_t a = left.value, b = right.value;                                                   \
        return pack_num_derive(arena, expression, left, right);                                    \
    }                                                                                              \
    static void name(struct pack_op *op)                                                           \
    {                                                                                              \
        binary(op, (struct arithmetic){name##_integers, NULL, is_monotone});                       \
    }

INTEGER_RULE(equal, false, a == b)
INTEGER_RULE(less, true, a < b)
INTEGER_RULE(less_or_equal, true, a <= b)
INTEGER_RULE(greater, true, a > b)
INTEGER_RULE(greater_or_equal, true, a >= b)
INTEGER_RULE(both, false, (a & b))
INTEGER_RULE(either, false, a | b)
INTEGER_RULE(just_one, false, a ^ b)
INTEGER_RULE(least, true, a < b ? a : b)
INTEGER_RULE(most, true, a > b ? a : b)

/* The same for one that also folds floats. */
#define NUMBER_RULE(name, integer, is_monotone, expression)                                        \
    static double name##_reals(double a, double b)                                                 \
    {                                                                                              \
        return expression;                                                                         \
    }                                                                                              \
    static void name(struct pack_op *op)                                                           \
    {                                                                                              \
        binary(op, (struct arithmetic){integer, name##_reals, is_monotone});                       \
    }

NUMBER_RULE(add, pack_num_add, true, a + b)
NUMBER_RULE(subtract, pack_num_sub, true, a - b)
NUMBER_RULE(multiply, pack_num_mul, true, (a * b))
NUMBER_RULE(divide, pack_num_div, pack_dry_uniform(pack_op_input(op, 1)).origin != NULL, a / b)

/* With the sign of the divisor. */
static struct pack_num floored_remainder(struct pack_arena *arena, struct pack_num left,
                                         struct pack_num right)
{
    if (right.value == 0 || right.value == -1)
        return PACK_NUM_UNKNOWN;
    int64_t rest = left.value % right.value;
    bool has_other_sign = rest && (rest < 0) != (right.value < 0);
    return pack_num_derive(arena, has_other_sign ? rest + right.value : rest, left, right);
}

static void modulo(struct pack_op *op)
{
    enum pack_dtype dtype = pack_op_input(op, 0)->dtype;
    bool needs_fmod = op->since < 28 && (pack_dtype_is_float(dtype) || dtype == PACK_FLOAT64);
    if (pack_op_require_int(op, "fmod", 0, needs_fmod, 1).value)
        give_broadcast(op);
    else
        binary(op, (struct arithmetic){floored_remainder, NULL, false});
}

static void bit_shift(struct pack_op *op)
{
    pack_op_require_text(op, "direction", "LEFT", "LEFT RIGHT");
    give_broadcast(op);
}

static void where(struct pack_op *op)
{
    const struct pack_dry_tensor *condition = pack_op_input(op, 0);
    give_broadcast(op);
    struct pack_num *elements = condition->elements ? pack_op_fold(op) : NULL;
    for (int i = 0; elements && i < pack_op_output(op, 0)->count; i++) {
        struct pack_num choice = element_for(op, 0, i);
        if (choice.origin)
            elements[i] = element_for(op, choice.value ? 1 : 2, i);
    }
    if (pack_dry_uniform(condition).origin) {
        const struct pack_dry_tensor *chosen = pack_op_input(op, condition->most.value ? 1 : 2);
        pack_op_output(op, 0)->least = chosen->least;
        pack_op_output(op, 0)->most = chosen->most;
    }
}

static void unary(struct pack_op *op, int64_t (*integer)(int64_t), double (*real)(double))
{
    const struct pack_dry_tensor *input = pack_op_input(op, 0);
    bool is_real = pack_dry_is_real(input);
    pack_op_same_shape(op);
    struct pack_num *elements =
        input->elements && (is_real ? !!real : !!integer) ? pack_op_fold(op) : NULL;
    for (int i = 0; elements && i < input->count; i++) {
        struct pack_num element = input->elements[i];
        if (is_real)
            element.real = real(element.real);
        else if (element.value != INT64_MIN)
            element.value = integer(element.value);
        elements[i] = in_output_type(op, element);
    }
}

static int64_t negated(int64_t value)
{
    return -value;
}

static int64_t inverted(int64_t value)
{
    return !value;
}

static void negate(struct pack_op *op)
{
    unary(op, negated, NULL);
}

static void invert(struct pack_op *op)
{
    unary(op, inverted, NULL);
}

static void absolute(struct pack_op *op)
{
    unary(op, imaxabs, fabs);
}

static void round_down(struct pack_op *op)
{
    unary(op, NULL, floor);
}

static void round_up(struct pack_op *op)
{
    unary(op, NULL, ceil);
}

const struct pack_op_rule pack_arithmetic_rules[] = {
    {"Add", add},
    {"Sub", subtract},
    {"Mul", multiply},
    {"Div", divide},
    {"Mod", modulo},
    {"Min", least},
    {"Max", most},
    {"Equal", equal},
    {"Less", less},
    {"LessOrEqual", less_or_equal},
    {"Greater", greater},
    {"GreaterOrEqual", greater_or_equal},
    {"And BitwiseAnd", both},
    {"Or BitwiseOr", either},
    {"Xor BitwiseXor", just_one},
    {"BitShift", bit_shift},
    {"Pow Sum Mean PRelu StringConcat SwiGLU", give_broadcast},
    {"Where", where},
    {"Neg", negate},
    {"Not", invert},
    {"Abs", absolute},
    {"Floor", round_down},
    {"Ceil", round_up},
    {0},
};
