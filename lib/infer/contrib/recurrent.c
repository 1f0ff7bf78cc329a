/* Layers that carry a state of fixed size between steps: causal convolution, linear attention
 * and LSTM. */
#include <string.h>

#include "infer/contrib/contrib.h"

/* Takes the state at `past` and gives it as output 1. With `state_window`, that many are stacked.
 */
static void carry_state(struct pack_op *op, size_t past, struct pack_nums state)
{
    struct pack_num window = pack_op_require_int(op, "state_window", 0, 0, INT32_MAX);
    int stacked = !pack_num_is(window, 0);
    struct pack_num *sizes = pack_op_give_rank(op, 1, state.count + stacked);
    sizes[0] = window;
    for (int axis = 0; axis < state.count; axis++)
        sizes[stacked + axis] =
            pack_num_or(state.items[axis], pack_op_size(op, past, stacked + axis));
    pack_op_require_shape(op, past, (struct pack_nums){state.count + stacked, sizes});
    op->is_cpu_only = true;
    pack_op_require_int(op, "state_window", 0, 0, 0);
}

/* Returns how many earlier positions the kernel reaches. */
static struct pack_num require_depthwise(struct pack_op *op, size_t bias, struct pack_num channels)
{
    enum {
        WEIGHTS = 1
    };
    pack_op_require_text(op, "activation", "none", "none silu swish");
    pack_op_require_size(op, WEIGHTS, 0, channels, "the channels of its input");
    pack_op_require_size(op, WEIGHTS, 1, PACK_NUM(1), "as each channel is on its own");
    pack_op_require_shape(op, bias, PACK_SHAPE(pack_op_size(op, WEIGHTS, 0)));
    return pack_num_mul(op->arena,
                        pack_num_sub(op->arena, pack_op_size(op, WEIGHTS, -1), PACK_NUM(1)),
                        pack_op_require_positive(op, "dilation", 1));
}

static void causal_conv(struct pack_op *op)
{
    enum {
        INPUT,
        WEIGHTS,
        BIAS,
        PAST
    };
    struct pack_num axes = pack_op_require_int(op, "ndim", 1, 1, 3);
    /* These forms select channels, or lay the state out in other ways. */
    if (op->has_failed || pack_op_flag(op, "input_channels", false))
        return;
    pack_op_same_shape(op);
    if (pack_op_flag(op, "channels_last", false) ||
        pack_op_flag(op, "state_channels_last", false) || pack_op_flag(op, "state_length", false)) {
        pack_op_give_like(op, 1, PAST);
        return;
    }
    int rank = (int)axes.value + 2;
    pack_op_require_rank(op, INPUT, rank, rank);
    pack_op_require_rank(op, WEIGHTS, rank, rank);
    struct pack_num state[5] = {0};
    for (int axis = 0; axis < rank - 1; axis++)
        state[axis] = pack_op_size(op, INPUT, axis);
    state[rank - 1] = require_depthwise(op, BIAS, state[1]);
    carry_state(op, PAST, (struct pack_nums){rank, state});
}

/* The same over the tokens of several sequences, one after another. */
static void packed_causal_conv(struct pack_op *op)
{
    enum {
        INPUT,
        WEIGHTS,
        OFFSETS,
        BIAS,
        PAST
    };
    struct pack_num batch = pack_num_sub(op->arena, pack_op_size(op, OFFSETS, 0), PACK_NUM(1));
    struct pack_num channels = pack_op_size(op, INPUT, 1);
    pack_op_require_rank(op, INPUT, 2, 2);
    pack_op_require_rank(op, WEIGHTS, 3, 3);
    carry_state(op, PAST, PACK_SHAPE(batch, channels, require_depthwise(op, BIAS, channels)));
    pack_op_same_shape(op);
}

static void require_update(struct pack_op *op, size_t decay, size_t rate)
{
    const char *rule =
        pack_op_require_text(op, "update_rule", "gated_delta", "linear gated delta gated_delta");
    if (op->has_failed)
        return;
    if (strstr(rule, "gated"))
        pack_op_require_present(op, decay, "decay", "for its `update_rule`");
    if (strstr(rule, "delta"))
        pack_op_require_present(op, rate, "beta", "for its `update_rule`");
}

static void linear_attention(struct pack_op *op)
{
    enum {
        QUERY,
        KEY,
        VALUE,
        PAST,
        DECAY,
        RATE
    };
    struct pack_num batch = pack_op_size(op, QUERY, 0), length = pack_op_size(op, QUERY, 1);
    struct pack_num query_heads = pack_op_require_positive(op, "q_num_heads", 0);
    struct pack_num heads = pack_op_require_positive(op, "kv_num_heads", 0);
    require_update(op, DECAY, RATE);
    for (size_t input = QUERY; input <= RATE; input++) {
        if (input != PAST)
            pack_op_require_shape(op, input, PACK_SHAPE(batch, length, PACK_NUM_UNKNOWN));
    }
    struct pack_num key_size = pack_op_require_multiple(op, QUERY, 2, query_heads, "`q_num_heads`");
    struct pack_num value_size = pack_op_require_multiple(op, VALUE, 2, heads, "`kv_num_heads`");
    struct pack_num key_heads = pack_op_require_multiple(op, KEY, 2, key_size, "the head size");
    if (pack_num_leaves_remainder(heads, key_heads))
        pack_op_fail_input(op, KEY, key_heads, heads, "have heads that divide `kv_num_heads`");
    if (pack_num_differ(pack_op_size(op, DECAY, 2), pack_num_mul(op->arena, heads, key_size)))
        pack_op_require_size(op, DECAY, 2, heads, "`kv_num_heads`");
    pack_op_require_one_or(op, RATE, 2, heads, "`kv_num_heads`");
    carry_state(op, PAST, PACK_SHAPE(batch, heads, key_size, value_size));
    struct pack_num width = pack_num_mul(op->arena, pack_num_max(query_heads, heads), value_size);
    pack_op_give(op, 0, PACK_SHAPE(batch, length, width));
}

static void linear_attention_gate(struct pack_op *op)
{
    enum {
        DECAY,
        DECAY_BIAS,
        DECAY_SCALE,
        RATE
    };
    pack_op_require_count(op, DECAY_BIAS, pack_op_size(op, DECAY, -1), "one for each head");
    pack_op_require_count(op, DECAY_SCALE, pack_op_size(op, DECAY, -1), "one for each head");
    if (pack_op_has_output(op, 1)) {
        pack_op_require_present(op, RATE, "b", "for its second output");
        pack_op_require_shape(op, RATE, pack_op_shape(op, DECAY));
    }
    pack_op_give_like(op, 0, DECAY);
    pack_op_give_like(op, 1, DECAY);
}

/* Its operands end in [heads, head size], or in one axis if the query holds all three. */
static void gated_delta_net(struct pack_op *op)
{
    enum {
        QUERY,
        KEY,
        VALUE,
        OFFSETS,
        DECAY,
        RATE,
        PAST
    };
    require_update(op, DECAY, RATE);
    pack_op_require_pair(op, KEY, "`key` and `value`");
    pack_op_require_rank(op, PAST, 4, 4);
    pack_op_give_like(op, 1, PAST);
    bool is_packed = !pack_op_has_input(op, KEY);
    if (!pack_op_require_rank(op, QUERY, 3 - is_packed, 4 - is_packed))
        return;
    pack_op_require_shape(op, KEY, pack_op_shape(op, QUERY));
    struct pack_num heads =
        pack_op_require_size(op, PAST, 1, pack_op_size(op, VALUE, -2), "the heads of the values");
    struct pack_num size =
        pack_op_require_size(op, PAST, 2, pack_op_size(op, VALUE, -1), "the size of a value");
    pack_op_require_size(op, PAST, 3, pack_op_size(op, KEY, -1), "the size of a key");
    struct pack_nums query = pack_op_shape(op, QUERY);
    int last = 2 - is_packed;
    pack_op_give(
        op, 0,
        pack_nums_splice(op->arena, query, query.count - last, last, PACK_SHAPE(heads, size)));
}

static void quantized_lstm(struct pack_op *op)
{
    enum {
        INPUT,
        WEIGHTS
    };
    struct pack_num directions = pack_op_size(op, WEIGHTS, 0), batch = pack_op_size(op, INPUT, 1);
    struct pack_num hidden = pack_op_require_positive(op, "hidden_size", 0);
    pack_op_require_rank(op, INPUT, 3, 3);
    pack_op_require_size(op, WEIGHTS, 1, pack_op_size(op, INPUT, 2), "the width of its input");
    pack_op_give(op, 0, PACK_SHAPE(pack_op_size(op, INPUT, 0), directions, batch, hidden));
    pack_op_give(op, 1, PACK_SHAPE(directions, batch, hidden));
    pack_op_give(op, 2, PACK_SHAPE(directions, batch, hidden));
}

const struct pack_op_rule pack_contrib_recurrent_rules[] = {
    {"CausalConvWithState", causal_conv},
    {"VarlenCausalConvWithState", packed_causal_conv},
    {"LinearAttention", linear_attention},
    {"LinearAttentionGate", linear_attention_gate},
    {"GatedDeltaNet", gated_delta_net},
    {"DynamicQuantizeLSTM", quantized_lstm},
    {0},
};
