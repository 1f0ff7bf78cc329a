/* Rotary position embeddings, along one axis of positions or three. */
#include "infer/contrib/contrib.h"

enum {
    INPUT,
    POSITIONS,
    COSINES,
    SINES
};

/* The input is [batch, positions, width] or [batch, heads, positions, head size]. */
static struct pack_num sequence_length(const struct pack_op *op)
{
    return pack_op_size(op, INPUT, -2);
}

static struct pack_num head_size(struct pack_op *op, struct pack_num heads)
{
    int rank = pack_op_input(op, INPUT)->rank;
    if (rank != 3)
        return rank == 4 ? pack_op_size(op, INPUT, 3) : PACK_NUM_UNKNOWN;
    if (!pack_num_is(heads, 0))
        return pack_op_require_multiple(op, INPUT, 2, heads, "`num_heads`");
    struct pack_num size = pack_num_mul(op->arena, pack_op_size(op, COSINES, 1), PACK_NUM(2));
    pack_op_require_multiple(op, INPUT, 2, size, "twice the width of `cos_cache`");
    return size;
}

/* Returns how many elements of each head are rotated. */
static struct pack_num require_tables(struct pack_op *op)
{
    struct pack_num rotated = pack_op_require_int(op, "rotary_embedding_dim", 0, 0, INT32_MAX);
    struct pack_num heads = pack_op_require_int(op, "num_heads", 0, rotated.value > 0, INT32_MAX);
    pack_op_require_rank(op, INPUT, 3, 4);
    pack_op_require_rank(op, COSINES, 2, 2);
    pack_op_require_shape(op, SINES, pack_op_shape(op, COSINES));
    struct pack_num size = head_size(op, heads);
    if (pack_num_less(size, rotated))
        pack_op_fail(op, rotated, size,
                     "has `rotary_embedding_dim` %" PRId64 ", but heads of size %" PRId64,
                     rotated.value, size.value);
    rotated = pack_num_is(rotated, 0) ? size : rotated;
    struct pack_num whole = pack_num_div(op->arena, size, PACK_NUM(2));
    if (pack_num_differ(pack_op_size(op, COSINES, 1), whole))
        pack_op_require_size(op, COSINES, 1, pack_num_div(op->arena, rotated, PACK_NUM(2)),
                             "half of what it rotates");
    pack_op_same_shape(op);
    return rotated;
}

static void rotary_embedding(struct pack_op *op)
{
    require_tables(op);
    const struct pack_dry_tensor *positions = pack_op_input(op, POSITIONS);
    struct pack_num most = positions->most;
    if (positions->rank == 0 || positions->rank == 1) {
        /* One number: the first of consecutive positions. */
        pack_op_require_scalar(op, POSITIONS);
        most = pack_num_add(op->arena, most,
                            pack_num_sub(op->arena, sequence_length(op), PACK_NUM(1)));
    } else {
        pack_op_require_shape(op, POSITIONS,
                              PACK_SHAPE(pack_op_size(op, INPUT, 0), sequence_length(op)));
    }
    pack_op_require_rows(op, COSINES, positions->least, most);
}

static void three_axis_rotary_embedding(struct pack_op *op)
{
    struct pack_num pairs = pack_num_div(op->arena, require_tables(op), PACK_NUM(2));
    const struct pack_dry_tensor *positions = pack_op_input(op, POSITIONS);
    pack_op_require_shape(op, POSITIONS,
                          PACK_SHAPE(PACK_NUM(3), pack_op_size(op, INPUT, 0), sequence_length(op)));
    pack_op_require_rows(op, COSINES, positions->least, positions->most);
    pack_op_require_int(op, "mrope_layout", 0, 0, 1);
    struct pack_nums sections = pack_op_ints(op, "mrope_section");
    struct pack_num sum = PACK_NUM(0);
    for (int i = 0; i < sections.count; i++)
        sum = pack_num_add(op->arena, sum, sections.items[i]);
    if (sections.count != 3 || pack_num_differ(sum, pairs))
        pack_op_fail(op, sum, pairs,
                     "has `mrope_section` %s, but needs three that add up to half of what it "
                     "rotates",
                     pack_nums_format(op->arena, sections));
}

const struct pack_op_rule pack_rotary_rules[] = {
    {"RotaryEmbedding", rotary_embedding},
    {"MRotaryEmbedding", three_axis_rotary_embedding},
    {0},
};
