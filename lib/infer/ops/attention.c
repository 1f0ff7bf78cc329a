/* Attention and its state, as the default domain defines them. */
#include "infer/op.h"

/* The sizes of an input that is [batch, heads, length, width] or [batch, length, heads * width]. */
struct heads {
    struct pack_num batch, count, length, width;
};

static struct heads split_heads(struct pack_op *op, size_t input, const char *attribute)
{
    struct pack_num batch = pack_op_size(op, input, 0), last = pack_op_size(op, input, -1);
    if (!pack_op_require_rank(op, input, 3, 4))
        return (struct heads){0};
    if (pack_op_input(op, input)->rank == 4)
        return (struct heads){batch, pack_op_size(op, input, 1), pack_op_size(op, input, 2), last};
    struct pack_num count = pack_op_require_int(op, attribute, 0, 1, INT64_MAX);
    return (struct heads){batch, count, pack_op_size(op, input, 1),
                          pack_op_require_multiple(op, input, 2, count, NULL)};
}

static void require_same(struct pack_op *op, size_t input, struct pack_num found,
                         struct pack_num expected, const char *what)
{
    if (pack_num_differ(found, expected))
        pack_op_fail_input(op, input, found, expected, "have %" PRId64 " as its %s, not %" PRId64,
                           expected.value, what, found.value);
}

static void attention(struct pack_op *op)
{
    enum {
        QUERY,
        KEY,
        VALUE,
        MASK,
        PAST_KEY,
        PAST_VALUE,
        LENGTHS
    };
    struct heads q = split_heads(op, QUERY, "q_num_heads"),
                 k = split_heads(op, KEY, "kv_num_heads");
    struct heads v = split_heads(op, VALUE, "kv_num_heads");
    require_same(op, KEY, k.batch, q.batch, "batch size");
    require_same(op, KEY, k.width, q.width, "head size");
    require_same(op, VALUE, v.count, k.count, "number of heads");
    require_same(op, VALUE, v.length, k.length, "length");
    if (pack_num_leaves_remainder(q.count, k.count))
        pack_op_fail(op, k.count, q.count,
                     "cannot share %" PRId64 " key heads among %" PRId64 " query heads",
                     k.count.value, q.count.value);
    if (pack_op_has_input(op, PAST_KEY) != pack_op_has_input(op, PAST_VALUE))
        PACK_OP_REFUSE(op, "has only one of `past_key` and `past_value`");
    struct pack_num past =
        pack_op_has_input(op, PAST_KEY) ? pack_op_size(op, PAST_KEY, 2) : PACK_NUM(0);
    struct pack_num total = pack_num_add(op->arena, past, k.length);
    pack_op_require_shape(op, PAST_KEY, PACK_SHAPE(q.batch, k.count, past, k.width));
    pack_op_require_shape(op, PAST_VALUE, PACK_SHAPE(q.batch, v.count, past, v.width));
    pack_op_require_broadcast(op, LENGTHS, PACK_SHAPE(q.batch));
    pack_op_require_broadcast(op, MASK, PACK_SHAPE(q.batch, q.count, q.length, PACK_NUM_UNKNOWN));
    if (op->since < 24 ||
        pack_num_less(total, pack_op_size(op, MASK, -1))) /* later, a short one is padded */
        pack_op_require_size(op, MASK, -1, total, "the number of keys");
    if (pack_op_input(op, QUERY)->rank == 4)
        pack_op_give(op, 0, PACK_SHAPE(q.batch, q.count, q.length, v.width));
    else if (pack_op_input(op, QUERY)->rank == 3)
        pack_op_give(op, 0,
                     PACK_SHAPE(q.batch, q.length, pack_num_mul(op->arena, q.count, v.width)));
    pack_op_give(op, 1, PACK_SHAPE(q.batch, k.count, total, k.width));
    pack_op_give(op, 2, PACK_SHAPE(q.batch, v.count, total, v.width));
    struct pack_dry_tensor scores = {.dtype = PACK_FLOAT32, .rank = 4};
    scores.dims = pack_op_give(op, 3, PACK_SHAPE(q.batch, q.count, q.length, total));
    op->workspace_bytes = pack_dry_bytes(&scores);
}

static void rotary_embedding(struct pack_op *op)
{
    enum {
        X,
        COSINES,
        SINES,
        POSITIONS
    };
    struct heads x = split_heads(op, X, "num_heads");
    struct pack_num rotated = pack_op_require_int(op, "rotary_embedding_dim", 0, 0, INT64_MAX);
    if (pack_num_less(x.width, rotated))
        pack_op_fail_input(op, X, x.width, rotated,
                           "have heads of at least %" PRId64 ", the size that it rotates",
                           rotated.value);
    struct pack_num half = pack_num_div(op->arena, rotated.value ? rotated : x.width, PACK_NUM(2));
    if (pack_op_has_input(op, POSITIONS)) {
        pack_op_require_shape(op, COSINES, PACK_SHAPE(pack_op_size(op, COSINES, 0), half));
        pack_op_require_shape(op, POSITIONS, PACK_SHAPE(x.batch, x.length));
        pack_op_require_indices(op, POSITIONS, COSINES, 0);
        pack_op_require_least(op, POSITIONS, 0);
    } else {
        pack_op_require_shape(op, COSINES, PACK_SHAPE(x.batch, x.length, half));
    }
    pack_op_require_shape(op, SINES, pack_op_shape(op, COSINES));
    pack_op_same_shape(op);
}

static void linear_attention(struct pack_op *op)
{
    enum {
        QUERY,
        KEY,
        VALUE,
        PAST
    };
    pack_op_require_text(op, "update_rule", "linear", "linear gated delta gated_delta");
    pack_op_require_rank(op, QUERY, 3, 3);
    struct heads q = split_heads(op, QUERY, "q_num_heads"),
                 k = split_heads(op, KEY, "kv_num_heads");
    struct heads v = split_heads(op, VALUE, "kv_num_heads");
    struct pack_nums state = PACK_SHAPE(q.batch, k.count, k.width, v.width);
    require_same(op, KEY, k.width, q.width, "head size");
    for (size_t input = KEY; input < op->input_count; input++)
        if (input != PAST)
            pack_op_require_shape(op, input, PACK_SHAPE(q.batch, q.length, PACK_NUM_UNKNOWN));
    pack_op_require_shape(op, PAST, state);
    pack_op_give(op, 0, PACK_SHAPE(q.batch, q.length, pack_num_mul(op->arena, q.count, v.width)));
    pack_op_give(op, 1, state);
    if (!pack_op_has_input(op, PAST))
        pack_op_output(op, 1)->dtype = pack_op_input(op, QUERY)->dtype;
}

static void causal_convolution(struct pack_op *op)
{
    enum {
        X,
        WEIGHTS,
        BIAS,
        PAST
    };
    struct pack_num channels = pack_op_size(op, X, 1), taps = pack_op_size(op, WEIGHTS, 2);
    struct pack_nums state =
        PACK_SHAPE(pack_op_size(op, X, 0), channels, pack_num_sub(op->arena, taps, PACK_NUM(1)));
    pack_op_require_rank(op, X, 3, 3);
    pack_op_require_shape(op, WEIGHTS, PACK_SHAPE(channels, PACK_NUM(1), taps));
    pack_op_require_shape(op, BIAS, PACK_SHAPE(channels));
    pack_op_require_shape(op, PAST, state);
    pack_op_same_shape(op);
    pack_op_give(op, 1, state);
}

const struct pack_op_rule pack_attention_rules[] = {
    {"Attention", attention},
    {"RotaryEmbedding", rotary_embedding},
    {"LinearAttention", linear_attention},
    {"CausalConvWithState", causal_convolution},
    {0},
};
