/* Fourier transforms and their windows. The last axis of a signal holds a real or a complex number.
 */
#include "infer/op.h"

static struct pack_num number(struct pack_op *op, size_t input)
{
    pack_op_require_rank(op, input, 0, 0);
    return pack_dry_uniform(pack_op_input(op, input));
}

static struct pack_num one_side(struct pack_op *op, struct pack_num length)
{
    return pack_num_add(op->arena, pack_num_div(op->arena, length, PACK_NUM(2)), PACK_NUM(1));
}

static void require_signal(struct pack_op *op)
{
    struct pack_num parts = pack_op_size(op, 0, -1);
    if (pack_op_input(op, 0)->rank > 2 && pack_num_less(PACK_NUM(2), parts))
        pack_op_fail_input(op, 0, parts, PACK_NUM_UNKNOWN,
                           "have 1 or 2 on its last axis, for real or complex numbers");
}

static void fourier_transform(struct pack_op *op)
{
    struct pack_nums shape = pack_op_shape(op, 0);
    struct pack_num named = op->since < 20             ? pack_op_int(op, "axis", 1)
                            : pack_op_has_input(op, 2) ? number(op, 2)
                                                       : PACK_NUM(-2);
    int axis = pack_op_require_axis(op, named, shape.count);
    require_signal(op);
    pack_op_give_rank(op, 0, shape.count);
    if (!pack_op_require_rank(op, 0, 2, PACK_MAX_GRAPH_RANK) || axis == PACK_UNKNOWN)
        return;
    bool is_one_sided = pack_op_flag(op, "onesided", false),
         gives_real = is_one_sided && pack_op_flag(op, "inverse", false);
    if (axis == shape.count - 1)
        pack_op_fail(op, named, PACK_NUM_UNKNOWN,
                     "names the last axis, which holds the parts of a number");
    if (is_one_sided && !gives_real)
        pack_op_require_size(op, 0, -1, PACK_NUM(1), "since one side describes only a real signal");
    struct pack_num *dims = pack_op_give(op, 0, shape), length = dims[axis];
    if (pack_op_has_input(op, 1))
        length = number(op, 1);
    else if (gives_real)
        length = pack_num_mul(op->arena, pack_num_sub(op->arena, length, PACK_NUM(1)), PACK_NUM(2));
    dims[axis] = is_one_sided && !gives_real ? one_side(op, length) : length;
    dims[shape.count - 1] = PACK_NUM(gives_real ? 1 : 2);
}

static void short_time_transform(struct pack_op *op)
{
    struct pack_num samples = pack_op_size(op, 0, 1), hop = pack_dry_uniform(pack_op_input(op, 1));
    pack_op_require_scalar(op, 1);
    pack_op_require_least(op, 1, 1);
    pack_op_require_rank(op, 2, 1, 1);
    struct pack_num frame = pack_op_require_size(op, 2, 0, pack_dry_uniform(pack_op_input(op, 3)),
                                                 "the length of a frame");
    pack_op_require_rank(op, 0, 2, 3);
    require_signal(op);
    if (pack_num_less(samples, frame))
        pack_op_fail_input(op, 0, samples, frame, "hold a whole frame of %" PRId64, frame.value);
    struct pack_num hops = pack_num_div(op->arena, pack_num_sub(op->arena, samples, frame), hop);
    pack_op_give(op, 0,
                 PACK_SHAPE(pack_op_size(op, 0, 0), pack_num_add(op->arena, hops, PACK_NUM(1)),
                            pack_op_flag(op, "onesided", true) ? one_side(op, frame) : frame,
                            PACK_NUM(2)));
}

static void window(struct pack_op *op)
{
    pack_op_give_dtype(op, 0, "output_datatype", PACK_FLOAT32);
    pack_op_require_least(op, 0, 1);
    pack_op_give(op, 0, PACK_SHAPE(number(op, 0)));
}

static void mel_weights(struct pack_op *op)
{
    pack_op_give_dtype(op, 0, "output_datatype", PACK_FLOAT32);
    struct pack_num bins = number(op, 0);
    pack_op_give(op, 0, PACK_SHAPE(one_side(op, number(op, 1)), bins));
}

const struct pack_op_rule pack_signal_rules[] = {
    {"DFT", fourier_transform},
    {"STFT", short_time_transform},
    {"HannWindow HammingWindow BlackmanWindow", window},
    {"MelWeightMatrix", mel_weights},
    {0},
};
