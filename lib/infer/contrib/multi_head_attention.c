/* Attention in which every head has its own keys and values: MultiHeadAttention, and Attention,
 * which also projects its input. */
#include "infer/contrib/contrib.h"

enum {
    QUERY,
    KEY,
    VALUE
};

/* Where an operator takes its further operands. */
struct operands {
    size_t bias, mask, score_bias, past_key, past_length;
};

/* Of keys and values. */
struct sources {
    struct pack_num length, value_width;
};

/* Lengths or offsets per sequence, or a flag for each position or pair of positions. */
static void require_mask(struct pack_op *op, size_t mask, struct pack_nums scores)
{
    struct pack_num batch = scores.items[0], count = pack_op_size(op, mask, 0);
    int rank = pack_op_input(op, mask)->rank;
    if (rank == 1 && pack_num_differ(count, batch) && batch.value < INT32_MAX &&
        count.value != 2 * batch.value && count.value != 3 * batch.value + 2)
        pack_op_require_size(op, mask, 0, batch, "the batch size");
    if (rank > 1)
        pack_op_require_size(op, mask, 0, batch, "the batch size");
    if (rank == 3)
        pack_op_require_size(op, mask, 1, scores.items[2], "the number of new positions");
    if (rank == 2 || rank == 3)
        pack_op_require_size(op, mask, rank - 1, scores.items[3], "the number of all positions");
}

static struct sources read_sources(struct pack_op *op, struct pack_num heads,
                                   struct pack_num head_size)
{
    struct pack_num batch = pack_op_size(op, QUERY, 0), width = pack_op_size(op, QUERY, 2);
    int rank = pack_op_input(op, KEY)->rank;
    if (rank == 4) {
        struct pack_num length = pack_op_size(op, KEY, 2);
        pack_op_require_shape(op, KEY, PACK_SHAPE(batch, heads, length, head_size));
        pack_op_require_shape(op, VALUE, PACK_SHAPE(batch, heads, length, head_size));
        return (struct sources){length, width};
    }
    if (rank == PACK_UNKNOWN)
        return (struct sources){0};
    struct pack_num length = pack_op_size(op, KEY, 1);
    pack_op_require_shape(op, KEY, PACK_SHAPE(batch, length, width));
    pack_op_require_shape(op, VALUE, PACK_SHAPE(batch, length, PACK_NUM_UNKNOWN));
    return (struct sources){length, pack_op_size(op, VALUE, 2)};
}

static void attend(struct pack_op *op, struct operands at)
{
    struct pack_num heads = pack_op_require_positive(op, "num_heads", 0);
    struct pack_num batch = pack_op_size(op, QUERY, 0), length = pack_op_size(op, QUERY, 1);
    /* The packed forms hold keys or values in one tensor with something else. */
    if (pack_op_input(op, QUERY)->rank == 5 || pack_op_input(op, KEY)->rank == 5 ||
        pack_op_input(op, QUERY)->rank == PACK_UNKNOWN) {
        pack_op_give(op, 0, PACK_SHAPE(batch, length, PACK_NUM_UNKNOWN));
        return;
    }
    pack_op_require_rank(op, QUERY, 3, 3);
    pack_op_require_pair(op, KEY, "`key` and `value`");
    struct pack_num width = pack_op_size(op, QUERY, 2);
    struct pack_num head_size = pack_num_div(op->arena, width, heads);
    struct sources sources = read_sources(op, heads, head_size);
    struct pack_num both = pack_num_mul(op->arena, PACK_NUM(2), width);
    pack_op_require_shape(op, at.bias,
                          PACK_SHAPE(pack_num_add(op->arena, both, sources.value_width)));

    pack_op_require_pair(op, at.past_key, "`past_key` and `past_value`");
    struct pack_num past =
        pack_op_has_input(op, at.past_key) ? pack_op_size(op, at.past_key, 2) : PACK_NUM(0);
    pack_op_require_shape(op, at.past_key, PACK_SHAPE(batch, heads, past, head_size));
    pack_op_require_shape(op, at.past_key + 1, PACK_SHAPE(batch, heads, past, head_size));
    /* With the past length given, the cache is a buffer with room to spare. */
    bool in_place = pack_op_has_input(op, at.past_key) && pack_op_has_input(op, at.past_length);
    struct pack_num total =
        in_place ? PACK_NUM_UNKNOWN : pack_num_add(op->arena, past, sources.length);
    struct pack_nums scores = PACK_SHAPE(batch, heads, length, total);
    require_mask(op, at.mask, scores);
    pack_op_require_attention_bias(op, at.score_bias, scores);

    struct pack_num present = in_place ? past : total;
    struct pack_num value_size = pack_num_div(op->arena, sources.value_width, heads);
    pack_op_give(op, 0, PACK_SHAPE(batch, length, sources.value_width));
    pack_op_give(op, 1, PACK_SHAPE(batch, heads, present, head_size));
    pack_op_give(op, 2, PACK_SHAPE(batch, heads, present, value_size));
    pack_op_give(op, 3, scores);
    pack_op_hold(op, scores);
}

static void multi_head_attention(struct pack_op *op)
{
    attend(op, (struct operands){
                   .bias = 3, .mask = 4, .score_bias = 5, .past_key = 6, .past_length = 8});
    if (pack_op_input(op, QUERY)->rank == 3)
        pack_op_require_present(op, KEY, "key", "unless the query has rank 5");
    op->is_cpu_only = true;
    pack_op_require_rank(op, KEY, 3, 4);
}

static void decoder_masked_attention(struct pack_op *op)
{
    attend(op, (struct operands){
                   .mask = 3, .score_bias = 4, .past_key = 5, .past_length = 7, .bias = 10});
}

enum {
    INPUT,
    WEIGHTS,
    BIAS,
    MASK,
    PAST,
    SCORE_BIAS
};

/* The width of the values that the weights project to. That of the keys goes to `out_key_width`. */
static struct pack_num split_weights(struct pack_op *op, struct pack_num *out_key_width)
{
    struct pack_nums widths = pack_op_ints(op, "qkv_hidden_sizes");
    pack_op_require_rank(op, WEIGHTS, 2, 2);
    pack_op_require_size(op, WEIGHTS, 0, pack_op_size(op, INPUT, 2), "the width of the input");
    pack_op_require_shape(op, BIAS, PACK_SHAPE(pack_op_size(op, WEIGHTS, 1)));
    if (widths.count <= 0)
        return *out_key_width = pack_op_require_multiple(op, WEIGHTS, 1, PACK_NUM(3),
                                                         "for queries, keys and values");
    if (widths.count != 3 || pack_num_differ(widths.items[0], widths.items[1])) {
        pack_op_fail(op, widths.items[0], PACK_NUM_UNKNOWN,
                     "needs three `qkv_hidden_sizes`, the first two alike");
        return *out_key_width = PACK_NUM_UNKNOWN;
    }
    struct pack_num both = pack_num_add(op->arena, widths.items[0], widths.items[1]);
    pack_op_require_size(op, WEIGHTS, 1, pack_num_add(op->arena, both, widths.items[2]),
                         "the sum of `qkv_hidden_sizes`");
    *out_key_width = widths.items[1];
    return widths.items[2];
}

static void attention(struct pack_op *op)
{
    struct pack_num heads = pack_op_require_positive(op, "num_heads", 0), key_width;
    struct pack_num batch = pack_op_size(op, INPUT, 0), length = pack_op_size(op, INPUT, 1);
    pack_op_require_rank(op, INPUT, 3, 3);
    struct pack_num value_width = split_weights(op, &key_width);
    if (pack_num_leaves_remainder(key_width, heads))
        pack_op_fail_input(op, WEIGHTS, key_width, heads,
                           "give keys that split into %" PRId64 " heads", heads.value);
    struct pack_num head_size = pack_num_div(op->arena, key_width, heads);
    struct pack_num past = pack_op_has_input(op, PAST) ? pack_op_size(op, PAST, 3) : PACK_NUM(0);
    pack_op_require_shape(op, PAST, PACK_SHAPE(PACK_NUM(2), batch, heads, past, head_size));
    bool in_place = pack_op_flag(op, "past_present_share_buffer", false);
    struct pack_num total = in_place ? PACK_NUM_UNKNOWN : pack_num_add(op->arena, past, length);
    struct pack_nums scores = PACK_SHAPE(batch, heads, length, total);
    /* A mask of one column stands for none. */
    if (pack_op_input(op, MASK)->rank != 2 || !pack_num_is(pack_op_size(op, MASK, 1), 1))
        require_mask(op, MASK, scores);
    pack_op_require_attention_bias(op, SCORE_BIAS, scores);
    pack_op_give(op, 0, PACK_SHAPE(batch, length, value_width));
    pack_op_give(op, 1, PACK_SHAPE(PACK_NUM(2), batch, heads, in_place ? past : total, head_size));
    pack_op_hold(op, scores);
}

const struct pack_op_rule pack_multi_head_attention_rules[] = {
    {"MultiHeadAttention", multi_head_attention},
    {"DecoderMaskedMultiHeadAttention", decoder_masked_attention},
    {"Attention", attention},
    {0},
};
