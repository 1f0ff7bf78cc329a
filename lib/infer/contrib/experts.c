/* Mixtures of experts: each token goes through a few of several two-layer networks. */
#include "infer/contrib/contrib.h"

enum {
    INPUT,
    ROUTER,
    FIRST_WEIGHTS
};

struct mixture {
    struct pack_num experts;
    struct pack_num per_byte; /* weights in one stored element */
    bool is_quantized;
    bool is_transposed; /* the weights have their older layout, [experts, inputs, outputs] */
};

/* A layer's operands are its weights, their scales if they are quantized, and its bias. */
static size_t weights_of(const struct mixture *mixture, size_t layer)
{
    return FIRST_WEIGHTS + layer * (mixture->is_quantized ? 3 : 2);
}

static void require_scales(struct pack_op *op, size_t scales, struct pack_num experts,
                           struct pack_num depth, struct pack_num width)
{
    struct pack_num block_size = pack_op_int(op, "block_size", 0);
    pack_op_require_present(op, scales, "scales", "for integer weights");
    if (pack_op_input(op, FIRST_WEIGHTS + 1)->rank == 2)
        pack_op_require_shape(op, scales, PACK_SHAPE(experts, width));
    else
        pack_op_require_shape(op, scales,
                              PACK_SHAPE(experts, width,
                                         pack_num_is(block_size, 0)
                                             ? PACK_NUM(1)
                                             : pack_num_ceil_div(op->arena, depth, block_size)));
}

static void require_layer(struct pack_op *op, const struct mixture *mixture, size_t layer,
                          struct pack_num depth, struct pack_num width)
{
    size_t weights = weights_of(mixture, layer);
    if (!pack_op_has_input(op, weights))
        return;
    struct pack_num rows = mixture->is_transposed ? depth : width;
    struct pack_num columns = mixture->is_transposed ? width : depth;
    pack_op_require_shape(
        op, weights,
        PACK_SHAPE(mixture->experts, rows, pack_num_div(op->arena, columns, mixture->per_byte)));
    if (mixture->is_quantized)
        require_scales(op, weights + 1, mixture->experts, depth, width);
    pack_op_require_shape(op, weights_of(mixture, layer + 1) - 1,
                          PACK_SHAPE(mixture->experts, width));
}

static void require_layers(struct pack_op *op, struct mixture mixture, bool is_gated)
{
    size_t second = weights_of(&mixture, 1);
    struct pack_num hidden = pack_op_size(op, INPUT, -1);
    if (!pack_op_require_rank(op, second, 3, 3))
        return;
    struct pack_num stored = pack_dry_product(op->arena, pack_op_input(op, second), 1, 3);
    struct pack_num inner =
        pack_num_div(op->arena, pack_num_mul(op->arena, stored, mixture.per_byte), hidden);
    if (!inner.origin)
        return;
    bool is_fused = is_gated && !pack_op_has_input(op, weights_of(&mixture, 2));
    mixture.is_transposed =
        hidden.value == inner.value
            ? is_fused && pack_num_is(pack_op_size(op, FIRST_WEIGHTS, 1), hidden.value)
            : pack_num_is(pack_op_size(op, second, 1), inner.value);
    require_layer(op, &mixture, 1, inner, hidden);
    require_layer(op, &mixture, 0, hidden, pack_num_mul(op->arena, inner, PACK_NUM(1 + is_fused)));
    require_layer(op, &mixture, 2, hidden, inner);
}

static void mix(struct pack_op *op, struct mixture mixture)
{
    const struct pack_dry_tensor *input = pack_op_input(op, INPUT);
    const char *activation = pack_op_require_text(op, "activation_type", "relu",
                                                  "relu gelu silu swiglu identity relu2 geglu");
    bool is_gated = pack_streq(activation, "swiglu") || pack_streq(activation, "geglu");
    struct pack_num tokens = pack_op_require_rank(op, INPUT, 2, 3)
                                 ? pack_dry_product(op->arena, input, 0, input->rank - 1)
                                 : PACK_NUM_UNKNOWN;
    pack_op_require_shape(op, ROUTER, PACK_SHAPE(tokens, PACK_NUM_UNKNOWN));
    mixture.experts = pack_num_or(pack_op_size(op, ROUTER, 1), pack_op_size(op, FIRST_WEIGHTS, 0));
    pack_op_require_int(op, "k", 1, 1, mixture.experts.origin ? mixture.experts.value : INT32_MAX);
    if (mixture.per_byte.origin)
        require_layers(op, mixture, is_gated);
    pack_op_same_shape(op);
    op->is_cpu_only = true;
    pack_op_require_text(op, "activation_type", "relu", "relu gelu silu swiglu identity");
    if (pack_streq(activation, "swiglu"))
        pack_op_require_int(op, "swiglu_fusion", 0, 1, 1);
}

static void moe(struct pack_op *op)
{
    mix(op, (struct mixture){.per_byte = PACK_NUM(1)});
}

static void quantized_moe(struct pack_op *op)
{
    struct pack_num bits = pack_op_require_int(op, "expert_weight_bits", 4, 2, 8);
    struct pack_num block_size = pack_op_require_int(op, "block_size", 0, 0, INT32_MAX);
    if (bits.value > 4 && bits.value < 8)
        pack_op_fail(op, bits, PACK_NUM_UNKNOWN,
                     "has `expert_weight_bits` %" PRId64 ", where 2, 3, 4 or 8 is expected",
                     bits.value);
    if (block_size.value > 0 && (block_size.value & (block_size.value - 1)))
        pack_op_fail(op, block_size, PACK_NUM_UNKNOWN,
                     "has `block_size` %" PRId64 ", where a power of two is expected",
                     block_size.value);
    if (bits.value == 3)
        pack_op_require_int(op, "weights_prepacked", -1, 0, 0);
    /* Other encodings have layouts that only their providers know. */
    bool is_plain = pack_streq(pack_op_text(op, "quant_type", "int"), "int") && bits.value != 3 &&
                    !pack_op_has(op, "fc1_expert_weight_bits") &&
                    !pack_op_has(op, "fc2_expert_weight_bits") &&
                    !pack_op_has(op, "fc3_expert_weight_bits");
    mix(op,
        (struct mixture){
            .per_byte = is_plain ? pack_num_div(op->arena, PACK_NUM(8), bits) : PACK_NUM_UNKNOWN,
            .is_quantized = true,
        });
}

const struct pack_op_rule pack_expert_rules[] = {
    {"MoE", moe},
    {"QMoE", quantized_moe},
    {0},
};
