/* Operators on strings, whose last axis depends on the text. */
#include "infer/op.h"

static void rewrite_last_axis(struct pack_op *op)
{
    pack_op_require_rank(op, 0, 1, 2);
    pack_op_give_resized(op, 0, 0, -1, PACK_NUM_UNKNOWN);
}

static void split_strings(struct pack_op *op)
{
    struct pack_nums shape = pack_op_shape(op, 0);
    pack_op_give(op, 0,
                 pack_nums_splice(op->arena, shape, shape.count, 0, PACK_SHAPE(PACK_NUM_UNKNOWN)));
    pack_op_give_like(op, 1, 0);
}

const struct pack_op_rule pack_text_rules[] = {
    {"StringNormalizer TfIdfVectorizer", rewrite_last_axis},
    {"StringSplit", split_strings},
    {"RegexFullMatch", pack_op_same_shape},
    {0},
};
