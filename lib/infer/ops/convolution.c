/* Convolutions and pooling: a window that slides over the axes after the batch and the channels. */
#include "infer/op.h"

struct window {
    int axes;
    struct pack_nums kernel, strides, dilations, pads;
    bool is_padded_to_same, is_unpadded;
};

/* The attribute has `count` numbers of at least `least`, or is absent. */
static struct pack_nums require_list(struct pack_op *op, const char *name, int count, int64_t least)
{
    struct pack_nums list = pack_op_ints(op, name);
    bool fits = list.count == count || list.count == 0;
    for (int i = 0; i < list.count; i++)
        fits &= list.items[i].value >= least;
    if (fits)
        return list;
    pack_op_fail(op, list.count > 0 ? list.items[0] : PACK_NUM_UNKNOWN, PACK_NUM_UNKNOWN,
                 "needs `%s` to be %d number%s of at least %" PRId64 " for %s, but it is %s", name,
                 count, pack_plural((uint64_t)count), least, pack_op_describe(op, 0),
                 pack_nums_format(op->arena, list));
    return (struct pack_nums){0, NULL};
}

static struct pack_num item_or(struct pack_nums list, int position, struct pack_num fallback)
{
    return position < list.count ? list.items[position] : fallback;
}

static struct window require_window(struct pack_op *op, int rank)
{
    const char *padding = pack_op_text(op, "auto_pad", "");
    if (*padding)
        pack_op_require_text(op, "auto_pad", "", "NOTSET VALID SAME_UPPER SAME_LOWER");
    struct window window = {.axes = rank - 2,
                            .is_padded_to_same = pack_starts_with(padding, "SAME"),
                            .is_unpadded = pack_streq(padding, "VALID")};
    window.kernel = require_list(op, "kernel_shape", window.axes, 1);
    window.strides = require_list(op, "strides", window.axes, 1);
    window.dilations = require_list(op, "dilations", window.axes, 1);
    window.pads = require_list(op, "pads", 2 * window.axes, 0);
    return window;
}

/* The span of the input that one window covers. */
static struct pack_num reach(struct pack_arena *arena, const struct window *window, int axis)
{
    struct pack_num gaps =
        pack_num_sub(arena, item_or(window->kernel, axis, PACK_NUM_UNKNOWN), PACK_NUM(1));
    return pack_num_add(arena,
                        pack_num_mul(arena, gaps, item_or(window->dilations, axis, PACK_NUM(1))),
                        PACK_NUM(1));
}

static struct pack_num padding(struct pack_arena *arena, const struct window *window, int axis)
{
    if (window->is_unpadded || !window->pads.count)
        return PACK_NUM(0);
    return pack_num_add(arena, window->pads.items[axis], window->pads.items[window->axes + axis]);
}

/* With `ceil_mode`, a last window may overhang, unless it would start in the padding. */
static struct pack_num count_windows(struct pack_op *op, const struct window *window, int axis,
                                     struct pack_num size)
{
    struct pack_arena *arena = op->arena;
    struct pack_num stride = item_or(window->strides, axis, PACK_NUM(1));
    if (window->is_padded_to_same)
        return pack_num_ceil_div(arena, size, stride);
    struct pack_num room = pack_num_sub(
        arena, pack_num_add(arena, size, padding(arena, window, axis)), reach(arena, window, axis));
    if (pack_graph_int(op->node, "ceil_mode", 0) != 1)
        return pack_num_add(arena, pack_num_div(arena, room, stride), PACK_NUM(1));
    struct pack_num before =
        window->is_unpadded ? PACK_NUM(0) : item_or(window->pads, axis, PACK_NUM(0));
    return pack_num_min(pack_num_add(arena, pack_num_ceil_div(arena, room, stride), PACK_NUM(1)),
                        pack_num_ceil_div(arena, pack_num_add(arena, size, before), stride));
}

/* The window of a convolution whose weights are that input. False if the rank is unknown or wrong.
 */
static bool require_filter(struct pack_op *op, size_t weights, struct window *out_window)
{
    struct pack_nums filter = pack_op_shape(op, weights);
    if (!pack_op_require_rank(op, weights, 3, PACK_MAX_GRAPH_RANK))
        return false;
    pack_op_require_rank(op, 0, filter.count, filter.count);
    *out_window = require_window(op, filter.count);
    for (int axis = 0; axis < out_window->kernel.count; axis++)
        pack_op_require_size(op, weights, 2 + axis, out_window->kernel.items[axis],
                             "as `kernel_shape` says");
    if (!out_window->kernel.count)
        out_window->kernel = (struct pack_nums){filter.count - 2, filter.items + 2};
    return !op->has_failed;
}

static void convolve(struct pack_op *op, size_t weights, size_t bias)
{
    struct pack_num groups = pack_op_require_int(op, "group", 1, 1, INT64_MAX),
                    maps = pack_op_size(op, weights, 0);
    struct window window;
    if (!require_filter(op, weights, &window))
        return;
    pack_op_require_size(op, 0, 1, pack_num_mul(op->arena, pack_op_size(op, weights, 1), groups),
                         "the channels that its weights take");
    pack_op_require_multiple(op, weights, 0, groups, NULL);
    pack_op_require_count(op, bias, maps, "one for each output channel");
    struct pack_num *dims = pack_op_give_rank(op, 0, 2 + window.axes);
    dims[0] = pack_op_size(op, 0, 0);
    dims[1] = maps;
    for (int axis = 0; axis < window.axes; axis++) {
        dims[2 + axis] = count_windows(op, &window, axis, pack_op_size(op, 0, 2 + axis));
        if (pack_num_less(dims[2 + axis], PACK_NUM(1)))
            pack_op_fail_input(op, 0, pack_op_size(op, 0, 2 + axis),
                               reach(op->arena, &window, axis), "hold a whole window on axis %d",
                               2 + axis);
    }
}

static void convolution(struct pack_op *op)
{
    convolve(op, 1, 2);
}

static void integer_convolution(struct pack_op *op)
{
    convolve(op, 1, SIZE_MAX);
}

static void quantized_convolution(struct pack_op *op)
{
    convolve(op, 3, 8);
}

static void deformable_convolution(struct pack_op *op)
{
    convolve(op, 1, 3);
    struct pack_num taps =
        pack_dry_product(op->arena, pack_op_input(op, 1), 2, pack_op_input(op, 1)->rank);
    struct pack_num masks =
        pack_num_mul(op->arena, taps, pack_op_require_int(op, "offset_group", 1, 1, INT64_MAX));
    struct pack_nums shape = pack_dry_shape(pack_op_output(op, 0));
    struct pack_num offsets = pack_num_mul(op->arena, masks, PACK_NUM(shape.count - 2));
    pack_op_require_shape(op, 4, pack_nums_splice(op->arena, shape, 1, 1, PACK_SHAPE(masks)));
    pack_op_require_shape(op, 2, pack_nums_splice(op->arena, shape, 1, 1, PACK_SHAPE(offsets)));
}

/* The size of an input on which the window would stop at as many places as input 0 has. */
static struct pack_num spread(struct pack_op *op, const struct window *window, int axis,
                              struct pack_num extra)
{
    struct pack_arena *arena = op->arena;
    struct pack_num size = pack_op_size(op, 0, 2 + axis),
                    stride = item_or(window->strides, axis, PACK_NUM(1));
    struct pack_num last = pack_num_mul(arena, pack_num_sub(arena, size, PACK_NUM(1)), stride);
    struct pack_num full =
        pack_num_add(arena, pack_num_add(arena, last, extra), reach(arena, window, axis));
    if (window->is_padded_to_same)
        return pack_num_min(full, pack_num_mul(arena, size, stride));
    return pack_num_sub(arena, full, padding(arena, window, axis));
}

static void transposed_convolution(struct pack_op *op)
{
    struct pack_num groups = pack_op_require_int(op, "group", 1, 1, INT64_MAX);
    struct window window;
    if (!require_filter(op, 1, &window))
        return;
    pack_op_require_size(op, 0, 1, pack_op_size(op, 1, 0), "the channels that its weights take");
    pack_op_require_multiple(op, 1, 0, groups, NULL);
    struct pack_nums extra = require_list(op, "output_padding", window.axes, 0),
                     stated = pack_op_ints(op, "output_shape");
    struct pack_num *dims = pack_op_give_rank(op, 0, 2 + window.axes);
    dims[0] = pack_op_size(op, 0, 0);
    dims[1] = pack_num_mul(op->arena, pack_op_size(op, 1, 1), groups);
    pack_op_require_count(op, 2, dims[1], "one for each output channel");
    for (int axis = 0; axis < extra.count; axis++) {
        struct pack_num step = pack_num_max(item_or(window.strides, axis, PACK_NUM(1)),
                                            item_or(window.dilations, axis, PACK_NUM(1)));
        if (extra.items[axis].value >= step.value)
            pack_op_fail(op, extra.items[axis], step,
                         "needs its `output_padding` to be less than its stride or dilation");
    }
    for (int axis = 0; axis < window.axes; axis++)
        dims[2 + axis] = stated.count >= window.axes
                             ? stated.items[stated.count - window.axes + axis]
                             : spread(op, &window, axis, item_or(extra, axis, PACK_NUM(0)));
}

static void pool(struct pack_op *op)
{
    if (!pack_op_require_rank(op, 0, 3, PACK_MAX_GRAPH_RANK))
        return;
    struct window window = require_window(op, pack_op_input(op, 0)->rank);
    struct pack_num *dims = pack_op_give(op, 0, pack_op_shape(op, 0));
    for (int i = 0; i < window.pads.count; i++)
        if (pack_num_less(item_or(window.kernel, i % window.axes, PACK_NUM_UNKNOWN),
                          pack_num_add(op->arena, window.pads.items[i], PACK_NUM(1))))
            pack_op_fail(op, window.pads.items[i], PACK_NUM_UNKNOWN,
                         "needs its `pads` to be smaller than its `kernel_shape`");
    for (int axis = 0; axis < window.axes; axis++)
        dims[2 + axis] = window.is_padded_to_same && window.dilations.count
                             ? PACK_NUM_UNKNOWN
                             : count_windows(op, &window, axis, dims[2 + axis]);
    pack_op_give(op, 1, (struct pack_nums){2 + window.axes, dims});
}

static void unpool(struct pack_op *op)
{
    if (!pack_op_require_rank(op, 0, 3, PACK_MAX_GRAPH_RANK))
        return;
    struct window window = require_window(op, pack_op_input(op, 0)->rank);
    pack_op_require_shape(op, 1, pack_op_shape(op, 0));
    struct pack_num *dims = pack_op_give(op, 0, pack_op_shape(op, 0));
    for (int axis = 0; axis < window.axes; axis++)
        dims[2 + axis] = spread(op, &window, axis, PACK_NUM(0));
    if (pack_op_has_input(op, 2))
        pack_op_give(op, 0, pack_dry_list(pack_op_input(op, 2)));
}

static void global_pool(struct pack_op *op)
{
    pack_op_require_rank(op, 0, 3, PACK_MAX_GRAPH_RANK);
    struct pack_num *dims = pack_op_give(op, 0, pack_op_shape(op, 0));
    for (int axis = 2; axis < pack_op_input(op, 0)->rank; axis++)
        dims[axis] = PACK_NUM(1);
}

/* Each column holds one window of an image whose size is input 1. */
static void columns_to_image(struct pack_op *op)
{
    struct pack_nums image = pack_dry_list(pack_op_input(op, 1)),
                     block = pack_dry_list(pack_op_input(op, 2));
    pack_op_require_rank(op, 0, 3, 3);
    pack_op_require_rank(op, 1, 1, 1);
    pack_op_require_shape(op, 2, pack_op_shape(op, 1));
    if (image.count == PACK_UNKNOWN || block.count != image.count)
        return;
    struct window window = require_window(op, 2 + image.count);
    window.kernel = block;
    struct pack_num *dims = pack_op_give_rank(op, 0, 2 + image.count), area = PACK_NUM(1),
                    columns = area;
    for (int axis = 0; axis < image.count; axis++) {
        area = pack_num_mul(op->arena, area, block.items[axis]);
        columns =
            pack_num_mul(op->arena, columns, count_windows(op, &window, axis, image.items[axis]));
        dims[2 + axis] = image.items[axis];
    }
    pack_op_require_size(op, 0, 2, columns, "one for each window");
    dims[0] = pack_op_size(op, 0, 0);
    dims[1] = pack_op_require_multiple(op, 0, 1, area, NULL);
}

const struct pack_op_rule pack_convolution_rules[] = {
    {"Conv", convolution},
    {"ConvInteger", integer_convolution},
    {"QLinearConv", quantized_convolution},
    {"DeformConv", deformable_convolution},
    {"ConvTranspose", transposed_convolution},
    {"MaxPool AveragePool LpPool", pool},
    {"MaxUnpool", unpool},
    {"Col2Im", columns_to_image},
    {"GlobalAveragePool GlobalMaxPool GlobalLpPool", global_pool},
    {0},
};
