/* Products of matrices. */
#include <string.h>

#include "infer/op.h"

static void require_inner_sizes(struct pack_op *op, size_t left, int left_axis, size_t right,
                                int right_axis)
{
    struct pack_num columns = pack_op_size(op, left, left_axis),
                    rows = pack_op_size(op, right, right_axis);
    if (pack_num_differ(columns, rows))
        pack_op_fail(op, rows, columns,
                     "cannot multiply %s by %s: the inner sizes are %" PRId64 " and %" PRId64,
                     pack_op_describe(op, left), pack_op_describe(op, right), columns.value,
                     rows.value);
}

static struct pack_nums batch_of(struct pack_nums shape)
{
    return (struct pack_nums){shape.count > 2 ? shape.count - 2 : 0, shape.items};
}

static void give_product(struct pack_op *op, size_t left, size_t right)
{
    struct pack_nums a = pack_op_shape(op, left), b = pack_op_shape(op, right);
    pack_op_require_rank(op, left, 1, PACK_MAX_GRAPH_RANK);
    pack_op_require_rank(op, right, 1, PACK_MAX_GRAPH_RANK);
    if (a.count < 1 || b.count < 1)
        return;
    require_inner_sizes(op, left, -1, right, b.count > 1 ? -2 : -1);
    struct pack_nums batch = pack_op_broadcast(op, batch_of(a), batch_of(b));
    struct pack_num *dims = pack_op_give_rank(op, 0, batch.count + (a.count > 1) + (b.count > 1));
    for (int axis = 0; axis < batch.count; axis++)
        *dims++ = batch.items[axis];
    if (a.count > 1)
        *dims++ = a.items[a.count - 2];
    if (b.count > 1)
        *dims = b.items[b.count - 1];
}

void pack_op_matmul(struct pack_op *op)
{
    give_product(op, 0, 1);
}

/* A scale or zero point is one number, or has one for each column. */
static void require_per_column(struct pack_op *op, size_t input, size_t matrix)
{
    if (pack_op_input(op, input)->rank == 1 && !pack_num_is(pack_op_size(op, input, 0), 1))
        pack_op_require_size(op, input, 0, pack_op_size(op, matrix, -1), "one for each column");
}

static void matmul_integer(struct pack_op *op)
{
    give_product(op, 0, 1);
    require_per_column(op, 3, 1);
    op->is_cpu_only = true;
    pack_op_require_scalar(op, 2);
}

static void matmul_quantized(struct pack_op *op)
{
    static const size_t scalars[] = {1, 2, 6, 7};
    give_product(op, 0, 3);
    require_per_column(op, 4, 3);
    require_per_column(op, 5, 3);
    for (size_t i = 0; i < PACK_COUNT_OF(scalars); i++)
        pack_op_require_scalar(op, scalars[i]);
}

static void gemm(struct pack_op *op)
{
    bool turns_a = pack_op_flag(op, "transA", false), turns_b = pack_op_flag(op, "transB", false);
    pack_op_require_rank(op, 0, 2, 2);
    pack_op_require_rank(op, 1, 2, 2);
    require_inner_sizes(op, 0, !turns_a, 1, turns_b);
    struct pack_nums shape =
        PACK_SHAPE(pack_op_size(op, 0, turns_a), pack_op_size(op, 1, !turns_b));
    pack_op_require_broadcast(op, 2, shape);
    pack_op_give(op, 0, shape);
}

static void determinant(struct pack_op *op)
{
    if (!pack_op_require_rank(op, 0, 2, PACK_MAX_GRAPH_RANK))
        return;
    pack_op_require_size(op, 0, -1, pack_op_size(op, 0, -2), "to be square");
    pack_op_give(op, 0, batch_of(pack_op_shape(op, 0)));
}

enum {
    LABELS = 128
};

struct einsum {
    struct pack_num sizes[LABELS]; /* by letter */
    int uses[LABELS];
    struct pack_nums ellipsis;
};

static bool is_label(char letter)
{
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
}

static int count_labels(const char *term, size_t length)
{
    int count = 0;
    for (size_t i = 0; i < length; i++)
        count += is_label(term[i]);
    return count;
}

/* Returns whether the input has a known rank that fits the term. */
static bool bind_labels(struct pack_op *op, struct einsum *sum, size_t input, const char *term,
                        size_t length)
{
    struct pack_nums shape = pack_op_shape(op, input);
    int labels = count_labels(term, length), axis = 0;
    const char *dots = memchr(term, '.', length);
    if (!pack_op_require_rank(op, input, labels, dots ? PACK_MAX_GRAPH_RANK : labels))
        return false;
    for (const char *at = term; at < term + length; at++) {
        if (at == dots) {
            struct pack_nums covered = {shape.count - labels,
                                        shape.count ? shape.items + axis : NULL};
            sum->ellipsis = pack_op_broadcast(op, sum->ellipsis, covered);
            axis += covered.count;
        } else if (is_label(*at)) {
            struct pack_num *size = &sum->sizes[(int)*at], own = shape.items[axis];
            if (!sum->uses[(int)*at]++ || pack_num_is(*size, 1))
                *size = own;
            else if (!pack_num_is(own, 1))
                *size = pack_op_require_size(op, input, axis, *size, "as its label has elsewhere");
            axis++;
        }
    }
    return true;
}

/* Without an arrow, the result has the ellipsis and then each letter that is used once, in order.
 */
static const char *implied_result(struct pack_op *op, const struct einsum *sum)
{
    struct pack_buffer result = {.arena = op->arena};
    pack_buffer_puts(&result, "...");
    for (int letter = 0; letter < LABELS; letter++)
        if (sum->uses[letter] == 1)
            pack_buffer_putc(&result, (char)letter);
    return pack_buffer_text(&result);
}

static void give_labelled(struct pack_op *op, const struct einsum *sum, const char *result)
{
    const char *dots = strchr(result, '.');
    int rank = count_labels(result, strlen(result)) + (dots ? sum->ellipsis.count : 0);
    struct pack_num *dims = pack_op_give_rank(op, 0, rank);
    for (const char *at = result; *at; at++) {
        for (int axis = 0; at == dots && axis < sum->ellipsis.count; axis++)
            *dims++ = sum->ellipsis.items[axis];
        if (is_label(*at) && !sum->uses[(int)*at])
            PACK_OP_REFUSE(op, "gives its result the label `%c`, which no operand has", *at);
        if (is_label(*at))
            *dims++ = sum->sizes[(int)*at];
    }
}

static void einsum(struct pack_op *op)
{
    const char *equation = pack_op_text(op, "equation", NULL);
    if (!equation)
        return;
    const char *arrow = strstr(equation, "->"), *term = equation;
    struct einsum sum = {0};
    bool is_known = true;
    for (size_t input = 0; input < op->input_count; input++) {
        size_t length = strcspn(term, ",-");
        if ((term[length] == ',') != (input + 1 < op->input_count)) {
            PACK_OP_REFUSE(op, "has %zu operands, which `%.200s` does not", op->input_count,
                           equation);
            return;
        }
        is_known &= bind_labels(op, &sum, input, term, length);
        term += length + 1;
    }
    if (is_known)
        give_labelled(op, &sum, arrow ? arrow + 2 : implied_result(op, &sum));
}

const struct pack_op_rule pack_matrix_rules[] = {
    {"MatMul", pack_op_matmul},
    {"MatMulInteger", matmul_integer},
    {"QLinearMatMul", matmul_quantized},
    {"Gemm", gemm},
    {"Det", determinant},
    {"Einsum", einsum},
    {0},
};
