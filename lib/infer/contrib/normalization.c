/* Normalizations that are fused with a residual, a gate or an embedding. */
#include "infer/contrib/contrib.h"

static void require_epsilon(struct pack_op *op)
{
    if (pack_op_real(op, "epsilon", 0) < 0)
        PACK_OP_REFUSE(op, "has a negative `epsilon`");
}

/* The operands after the input and the residual each have a number per feature. */
static void skip_layer_normalization(struct pack_op *op)
{
    enum {
        INPUT,
        SKIP
    };
    struct pack_num width = pack_num_or(pack_op_size(op, INPUT, -1), pack_op_size(op, SKIP, -1));
    require_epsilon(op);
    pack_op_require_rank(op, INPUT, 2, 3);
    pack_op_require_rank(op, SKIP, 2, pack_op_input(op, INPUT)->rank == 2 ? 2 : 3);
    pack_op_require_size(op, SKIP, -2, pack_op_size(op, INPUT, -2), "as its input has");
    pack_op_require_size(op, SKIP, -1, width, "as its input has");
    for (size_t input = SKIP + 1; input < op->input_count; input++)
        pack_op_require_shape(op, input, PACK_SHAPE(width));
    pack_op_same_shape(op);
    pack_op_give_resized(op, 1, INPUT, -1, PACK_NUM(1));
    pack_op_give_resized(op, 2, INPUT, -1, PACK_NUM(1));
    pack_op_give_like(op, 3, INPUT);
}

static void gated_rms_norm(struct pack_op *op)
{
    enum {
        INPUT,
        SCALE,
        GATE
    };
    pack_op_require_text(op, "activation", "silu", "silu swish sigmoid");
    pack_op_require_shape(op, GATE, pack_op_shape(op, INPUT));
    pack_op_require_multiple(op, INPUT, -1, pack_dry_count(op->arena, pack_op_input(op, SCALE)),
                             "the length of its scale");
    pack_op_same_shape(op);
}

static void embed_layer_normalization(struct pack_op *op)
{
    enum {
        IDS,
        SEGMENTS,
        WORDS,
        PLACES,
        KINDS,
        SCALE,
        SHIFT,
        MASK,
        POSITIONS
    };
    struct pack_num batch = pack_op_size(op, IDS, 0), length = pack_op_size(op, IDS, 1);
    struct pack_num width = pack_op_size(op, WORDS, 1);
    require_epsilon(op);
    pack_op_require_rank(op, IDS, 2, 2);
    pack_op_require_shape(op, SEGMENTS, pack_op_shape(op, IDS));
    pack_op_require_shape(op, MASK, pack_op_shape(op, IDS));
    pack_op_require_shape(op, POSITIONS, PACK_SHAPE(PACK_NUM_UNKNOWN, length));
    pack_op_require_one_or(op, POSITIONS, 0, batch, "the batch size");
    for (size_t table = WORDS; table <= KINDS; table++)
        pack_op_require_shape(op, table, PACK_SHAPE(PACK_NUM_UNKNOWN, width));
    pack_op_require_shape(op, SCALE, PACK_SHAPE(width));
    pack_op_require_shape(op, SHIFT, PACK_SHAPE(width));

    const struct pack_dry_tensor *positions = pack_op_input(op, POSITIONS);
    const struct pack_dry_tensor *ids = pack_op_input(op, IDS);
    const struct pack_dry_tensor *segments = pack_op_input(op, SEGMENTS);
    pack_op_require_rows(op, WORDS, ids->least, ids->most);
    if (pack_op_has_input(op, SEGMENTS))
        pack_op_require_present(op, KINDS, "segment_embedding", "for its segment ids");
    pack_op_require_rows(op, KINDS, segments->least, segments->most);
    pack_op_require_rows(op, PLACES, positions->least,
                         pack_op_has_input(op, POSITIONS)
                             ? positions->most
                             : pack_num_sub(op->arena, length, PACK_NUM(1)));
    pack_op_give(op, 0, PACK_SHAPE(batch, length, width));
    pack_op_give(op, 1, PACK_SHAPE(batch));
    pack_op_give(op, 2, PACK_SHAPE(batch, length, width));
}

static void group_norm(struct pack_op *op)
{
    int axis = pack_op_flag(op, "channels_last", true) ? -1 : 1;
    pack_op_require_multiple(op, 0, axis, pack_op_require_positive(op, "groups", 0), "`groups`");
    pack_op_require_shape(op, 1, PACK_SHAPE(pack_op_size(op, 0, axis)));
    pack_op_require_shape(op, 2, PACK_SHAPE(pack_op_size(op, 0, axis)));
    pack_op_same_shape(op);
    pack_op_give_like(op, 1, 0);
}

const struct pack_op_rule pack_contrib_normalization_rules[] = {
    {"SkipLayerNormalization SkipSimplifiedLayerNormalization", skip_layer_normalization},
    {"GatedRMSNorm", gated_rms_norm},
    {"EmbedLayerNormalization", embed_layer_normalization},
    {"GroupNorm SkipGroupNorm", group_norm},
    {0},
};
