/* Operators that cut tensors along axes, join them or pad them. */
#include "infer/op.h"

/* The product of the sizes after `axis`, in a tensor that has some elements. */
static int64_t inner_length(const struct pack_dry_tensor *tensor, int axis)
{
    int64_t length = 1;
    while (++axis < tensor->rank)
        length *= tensor->dims[axis].value;
    return length;
}

static void fold_concat(struct pack_op *op, int axis)
{
    const struct pack_dry_tensor *output = pack_op_output(op, 0);
    bool has_elements = false;
    for (size_t i = 0; i < op->input_count; i++) {
        has_elements |= pack_op_input(op, i)->elements != NULL;
        if (pack_op_input(op, i)->rank != output->rank)
            return;
    }
    struct pack_num *elements = has_elements ? pack_op_fold(op) : NULL;
    if (!elements || !output->count)
        return;
    int64_t inner = inner_length(output, axis), row = inner * output->dims[axis].value, start = 0;
    for (size_t i = 0; i < op->input_count; i++) {
        const struct pack_dry_tensor *part = pack_op_input(op, i);
        int64_t width = pack_dry_length(part) ? inner * part->dims[axis].value : 0;
        for (int at = 0; part->elements && width && at < part->count; at++)
            elements[at / width * row + start + at % width] = part->elements[at];
        start += width;
    }
}

static void join_ranges(struct pack_op *op)
{
    struct pack_num least = PACK_NUM(INT64_MAX), most = PACK_NUM(INT64_MIN);
    for (size_t i = 0; i < op->input_count; i++) {
        const struct pack_dry_tensor *part = pack_op_input(op, i);
        if (pack_dry_length(part) == 0)
            continue;
        least = pack_num_min(part->least, least);
        most = pack_num_max(part->most, most);
    }
    if (!pack_num_less(most, least)) {
        pack_op_output(op, 0)->least = least;
        pack_op_output(op, 0)->most = most;
    }
}

/* The first input of known rank that is not empty, else the first of known rank. */
static size_t concat_model(const struct pack_op *op)
{
    size_t model = 0;
    for (size_t i = op->input_count; i-- > 0;) {
        const struct pack_dry_tensor *part = pack_op_input(op, i), *best = pack_op_input(op, model);
        if (part->rank != PACK_UNKNOWN &&
            (pack_dry_length(part) || best->rank == PACK_UNKNOWN || !pack_dry_length(best)))
            model = i;
    }
    return model;
}

/* The kernel passes over an empty input, whatever its sizes. */
static void concat(struct pack_op *op)
{
    size_t model = concat_model(op);
    int rank = pack_op_input(op, model)->rank;
    int axis = pack_op_require_axis(op, pack_op_int(op, "axis", 1), rank);
    join_ranges(op);
    if (axis == PACK_UNKNOWN)
        return;
    struct pack_num *dims = pack_op_give(op, 0, pack_op_shape(op, model));
    dims[axis] = PACK_NUM(0);
    for (size_t i = 0; i < op->input_count; i++) {
        pack_op_require_rank(op, i, rank, rank);
        bool is_empty = !pack_dry_length(pack_op_input(op, i));
        if (is_empty && pack_dry_length(pack_op_input(op, model)))
            continue;
        dims[axis] = pack_num_add(op->arena, dims[axis], pack_op_size(op, i, axis));
        for (int other = 0; other < rank && !is_empty; other++)
            if (other != axis)
                dims[other] =
                    pack_op_require_size(op, i, other, dims[other], "as the other parts have");
    }
    fold_concat(op, axis);
}

struct cut {
    struct pack_num count;
    int64_t first;
};

static int64_t clamp(int64_t index, int64_t size, int64_t least, int64_t most)
{
    index += index < 0 ? size : 0;
    return index > most ? most : index < least ? least : index;
}

static struct cut cut_axis(struct pack_arena *arena, struct pack_num size, struct pack_num start,
                           struct pack_num end, struct pack_num step)
{
    if (!size.origin || !start.origin || !end.origin || !step.origin || pack_num_is(size, 0))
        return (struct cut){pack_num_is(size, 0) ? size : PACK_NUM_UNKNOWN, 0};
    bool is_forward = step.value > 0;
    int64_t first = clamp(start.value, size.value, 0, size.value - !is_forward);
    int64_t last = clamp(end.value, size.value, -!is_forward, size.value);
    if (end.value == INT32_MAX ||
        end.value == INT64_MAX) /* the kernel's "to the end", either way */
        last = is_forward ? size.value : -1;
    /* An end within the axis sets the size. One beyond it leaves that to the axis. */
    struct pack_num bound = last == end.value ? end : size;
    struct pack_num span = pack_num_derive(arena, last - first, bound, first ? start : PACK_NUM(0));
    span.value =
        pack_num_max(pack_num_ceil_div(arena, span, PACK_NUM(step.value)), PACK_NUM(0)).value;
    return (struct cut){span, first};
}

static void require_as_many(struct pack_op *op, struct pack_nums starts, struct pack_nums others,
                            const char *what)
{
    if (starts.count != others.count && starts.count != PACK_UNKNOWN &&
        others.count != PACK_UNKNOWN)
        pack_op_fail(op, others.count ? others.items[0] : PACK_NUM_UNKNOWN, PACK_NUM_UNKNOWN,
                     "has %d start%s, but %d %s", starts.count, pack_plural((uint64_t)starts.count),
                     others.count, what);
}

static void slice(struct pack_op *op)
{
    struct pack_nums starts = pack_op_list(op, "starts", 1), ends = pack_op_list(op, "ends", 2);
    struct pack_nums axes = pack_op_list(op, "axes", 3), steps = pack_op_list(op, "steps", 4);
    struct pack_nums sizes = pack_op_shape(op, 0);
    for (size_t i = 1; i < op->input_count; i++)
        pack_op_require_rank(op, i, 1, 1);
    pack_op_require_rank(op, 0, 1, PACK_MAX_GRAPH_RANK);
    require_as_many(op, starts, ends, "ends");
    require_as_many(op, starts, axes.count ? axes : starts, "axes");
    require_as_many(op, starts, steps.count ? steps : starts, "steps");
    pack_op_keep_uniform(op);
    pack_op_give_rank(op, 0, sizes.count);
    uint64_t named;
    if (!pack_op_require_axes(op, axes, sizes.count, &named) || op->has_failed ||
        starts.count == PACK_UNKNOWN || ends.count == PACK_UNKNOWN || steps.count == PACK_UNKNOWN)
        return;
    if (__builtin_popcountll(named) != axes.count)
        pack_op_fail(op, axes.items[0], PACK_NUM_UNKNOWN, "names an axis twice, in %s",
                     pack_nums_format(op->arena, axes));
    struct pack_num *dims = pack_op_give(op, 0, sizes);
    int64_t strides[PACK_MAX_GRAPH_RANK], offset = 0;
    pack_op_strides(op, 0, strides);
    for (int i = 0; i < starts.count; i++) {
        int axis = pack_op_require_axis(op, axes.count ? axes.items[i] : PACK_NUM(i), sizes.count);
        struct pack_num step = steps.count ? steps.items[i] : PACK_NUM(1);
        if (pack_num_is(step, 0))
            pack_op_fail_input(op, 4, step, PACK_NUM_UNKNOWN, "hold no step of 0");
        if (op->has_failed)
            return;
        struct cut cut =
            cut_axis(op->arena, sizes.items[axis], starts.items[i], ends.items[i], step);
        dims[axis] = cut.count;
        offset += cut.first * strides[axis];
        strides[axis] *= cut.count.value > 1 ? step.value : 0;
    }
    pack_op_fold_moved(op, offset, strides);
}

/* The size of each part, where none is listed. The last may be smaller from opset 18 on. */
static struct pack_num even_part(struct pack_op *op, struct pack_num whole)
{
    struct pack_num parts = PACK_NUM((int64_t)op->output_count);
    if (op->since >= 18 && !pack_op_has(op, "num_outputs"))
        PACK_OP_REFUSE(op, "has neither sizes nor `num_outputs`");
    else if (op->since >= 18)
        pack_op_require_int(op, "num_outputs", 0, parts.value, parts.value);
    if (op->since >= 18 ? pack_num_less(whole, parts) : pack_num_leaves_remainder(whole, parts))
        pack_op_fail(op, whole, parts, "cannot split %s into %zu equal parts",
                     pack_op_describe(op, 0), op->output_count);
    return pack_num_ceil_div(op->arena, whole, parts);
}

static void require_parts(struct pack_op *op, struct pack_nums parts, int axis)
{
    struct pack_num sum = PACK_NUM(0), whole = pack_op_size(op, 0, axis);
    for (int i = 0; i < parts.count; i++)
        sum = pack_num_add(op->arena, sum, parts.items[i]);
    if (pack_op_has(op, "num_outputs"))
        PACK_OP_REFUSE(op, "has both sizes and `num_outputs`");
    if (parts.count != PACK_UNKNOWN &&
        ((size_t)parts.count != op->output_count || pack_num_differ(sum, whole)))
        pack_op_fail(op, whole, sum, "cannot split axis %d of %s into %zu parts of the sizes %s",
                     axis, pack_op_describe(op, 0), op->output_count,
                     pack_nums_format(op->arena, parts));
}

static void split(struct pack_op *op)
{
    const struct pack_dry_tensor *data = pack_op_input(op, 0);
    struct pack_nums parts = pack_op_list(op, "split", 1);
    int axis = pack_op_require_axis(op, pack_op_int(op, "axis", 0), data->rank);
    pack_op_require_rank(op, 1, 1, 1);
    if (axis == PACK_UNKNOWN)
        return;
    struct pack_num left = data->dims[axis],
                    even = parts.count ? PACK_NUM_UNKNOWN : even_part(op, left);
    if (parts.count)
        require_parts(op, parts, axis);
    for (size_t i = 0; i < op->output_count && !op->has_failed; i++) {
        struct pack_num size = parts.count > 0 ? parts.items[i] : pack_num_min(even, left);
        struct pack_dry_tensor *output = pack_op_output(op, i);
        pack_op_give_resized(op, i, 0, axis, size);
        if (data->elements && data->rank == 1 && left.origin && size.origin && size.value >= 0 &&
            size.value <= left.value && left.value <= data->count) {
            output->elements = data->elements + (data->count - left.value);
            output->count = (int)size.value;
        }
        left = pack_num_sub(op->arena, left, size);
    }
}

static void pad(struct pack_op *op)
{
    struct pack_nums sizes = pack_op_shape(op, 0),
                     pads = pack_op_list(op, op->since < 2 ? "paddings" : "pads", 1);
    struct pack_nums axes = pack_op_list(op, "axes", 3);
    pack_op_require_text(op, "mode", "constant", "constant reflect edge wrap");
    pack_op_require_rank(op, 1, 1, 1);
    pack_op_require_count(op, 2, PACK_NUM(1), "the value to pad with");
    pack_op_require_rank(op, 3, 1, 1);
    pack_op_give_rank(op, 0, sizes.count);
    uint64_t named;
    if (!pack_op_require_axes(op, axes, sizes.count, &named) || pads.count == PACK_UNKNOWN)
        return;
    int count = pack_op_has_input(op, 3) ? axes.count : sizes.count;
    if (pads.count != 2 * count) {
        pack_op_fail(op, pack_op_size(op, 1, -1), PACK_NUM_UNKNOWN,
                     "needs %d pads for %s, but has %d", 2 * count, pack_op_describe(op, 0),
                     pads.count);
        return;
    }
    struct pack_num *dims = pack_op_give(op, 0, sizes);
    for (int i = 0; i < count; i++) {
        int axis = axes.count ? pack_op_require_axis(op, axes.items[i], sizes.count) : i;
        struct pack_num added = pack_num_add(op->arena, pads.items[i], pads.items[count + i]);
        dims[axis] = pack_num_add(op->arena, dims[axis], added);
    }
}

static void center_crop_pad(struct pack_op *op)
{
    struct pack_nums sizes = pack_op_shape(op, 0), wanted = pack_dry_list(pack_op_input(op, 1));
    struct pack_nums axes = pack_op_ints(op, "axes");
    uint64_t named;
    if (!pack_op_require_axes(op, axes, sizes.count, &named))
        return;
    pack_op_require_shape(op, 1, PACK_SHAPE(PACK_NUM(axes.count ? axes.count : sizes.count)));
    if (op->has_failed || wanted.count == PACK_UNKNOWN)
        return;
    struct pack_num *dims = pack_op_give(op, 0, sizes);
    for (int i = 0; i < wanted.count; i++)
        dims[axes.count ? pack_op_require_axis(op, axes.items[i], sizes.count) : i] =
            wanted.items[i];
}

static void triangle(struct pack_op *op)
{
    pack_op_require_rank(op, 0, 2, PACK_MAX_GRAPH_RANK);
    pack_op_require_scalar(op, 1);
    pack_op_same_shape(op);
}

static void reverse_sequence(struct pack_op *op)
{
    struct pack_num batch = pack_op_require_int(op, "batch_axis", 1, INT64_MIN, 1);
    struct pack_num time = pack_op_require_int(op, "time_axis", 0, INT64_MIN, 1);
    struct pack_num longest = pack_op_input(op, 1)->most, steps = pack_op_size(op, 0, time.value);
    if (batch.value == time.value)
        pack_op_fail(op, batch, time, "has one axis for the batch and for time");
    if (time.value >= 0 && pack_num_less(steps, longest))
        pack_op_fail_input(op, 1, longest, steps, "hold no length above %" PRId64, steps.value);
    pack_op_require_least(op, 1, 0);
    pack_op_require_rank(op, 0, 2, PACK_MAX_GRAPH_RANK);
    pack_op_require_shape(
        op, 1, PACK_SHAPE(batch.value < 0 ? PACK_NUM_UNKNOWN : pack_op_size(op, 0, batch.value)));
    pack_op_same_shape(op);
}

const struct pack_op_rule pack_slicing_rules[] = {
    {"Concat", concat},
    {"Slice DynamicSlice", slice},
    {"Split", split},
    {"Pad", pad},
    {"CenterCropPad", center_crop_pad},
    {"Trilu", triangle},
    {"ReverseSequence", reverse_sequence},
    {0},
};
