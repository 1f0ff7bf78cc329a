/* Sequences of tensors, and optional values. The items of a short sequence are followed. */
#include "infer/op.h"

/* Gives output 0 unknown items to fill in; NULL if there are too many, or their number is unknown.
 */
static struct pack_dry_tensor *give_sequence(struct pack_op *op, enum pack_dtype dtype,
                                             int64_t count)
{
    struct pack_dry_tensor *sequence = pack_op_output(op, 0);
    sequence->kind = PACK_KIND_SEQUENCE;
    sequence->dtype = dtype;
    if (count < 0 || count > PACK_MAX_FOLDED_ELEMENTS)
        return NULL;
    struct pack_dry_tensor *items =
        PACK_NEW_ARRAY(op->arena, struct pack_dry_tensor, (size_t)count);
    for (int64_t i = 0; i < count; i++)
        items[i] = (struct pack_dry_tensor){.dtype = dtype, .rank = PACK_UNKNOWN};
    sequence->items = items;
    sequence->count = (int)count;
    return items;
}

static void empty(struct pack_op *op)
{
    give_sequence(op, pack_dtype_from_onnx(pack_graph_int(op->node, "dtype", PACK_FLOAT32)), 0);
}

static void construct(struct pack_op *op)
{
    struct pack_dry_tensor *items =
        give_sequence(op, pack_op_input(op, 0)->dtype, (int64_t)op->input_count);
    for (size_t i = 0; items && i < op->input_count; i++)
        items[i] = *pack_op_input(op, i);
}

/* The position that an input names in the sequence, else the last; PACK_UNKNOWN if it is not known.
 * `extra` is 1 where the place after the last item counts. */
static int require_position(struct pack_op *op, size_t input, int extra)
{
    const struct pack_dry_tensor *sequence = pack_op_input(op, 0);
    int count = sequence->count;
    struct pack_num position = pack_op_has_input(op, input)
                                   ? pack_dry_uniform(pack_op_input(op, input))
                                   : PACK_NUM(count + extra - 1);
    if (!sequence->items || !position.origin)
        return PACK_UNKNOWN;
    if (position.value >= -count && position.value < count + extra)
        return (int)(position.value < 0 ? position.value + count : position.value);
    pack_op_fail(op, position, PACK_NUM_UNKNOWN,
                 "names position %" PRId64 " of %s, which has %d items", position.value,
                 pack_op_describe(op, 0), count);
    return PACK_UNKNOWN;
}

static void item_at(struct pack_op *op)
{
    const struct pack_dry_tensor *sequence = pack_op_input(op, 0);
    int position = require_position(op, 1, 0);
    if (position != PACK_UNKNOWN)
        *pack_op_output(op, 0) = sequence->items[position];
    pack_op_output(op, 0)->dtype = sequence->dtype;
}

static void insert(struct pack_op *op)
{
    const struct pack_dry_tensor *sequence = pack_op_input(op, 0), *item = pack_op_input(op, 1);
    if (sequence->dtype && item->dtype && item->dtype != sequence->dtype)
        pack_op_fail_input(op, 1, PACK_NUM_UNKNOWN, PACK_NUM_UNKNOWN,
                           "be %s, as the items of the sequence are",
                           pack_dtype_name(sequence->dtype));
    int position = require_position(op, 2, 1);
    struct pack_dry_tensor *items = give_sequence(
        op, sequence->dtype, position == PACK_UNKNOWN ? PACK_UNKNOWN : sequence->count + 1);
    for (int i = 0; items && i <= sequence->count; i++)
        items[i] = i == position ? *item : sequence->items[i - (i > position)];
}

static void erase(struct pack_op *op)
{
    const struct pack_dry_tensor *sequence = pack_op_input(op, 0);
    int position = require_position(op, 1, 0);
    struct pack_dry_tensor *items = give_sequence(
        op, sequence->dtype, position == PACK_UNKNOWN ? PACK_UNKNOWN : sequence->count - 1);
    for (int i = 0; items && i + 1 < sequence->count; i++)
        items[i] = sequence->items[i + (i >= position)];
}

static void length(struct pack_op *op)
{
    pack_op_give_rank(op, 0, 0);
    if (pack_op_input(op, 0)->items)
        *pack_op_fold(op) = PACK_NUM(pack_op_input(op, 0)->count);
}

static void split_to_sequence(struct pack_op *op)
{
    const struct pack_dry_tensor *data = pack_op_input(op, 0), *split = pack_op_input(op, 1);
    bool is_given = pack_op_has_input(op, 1),
         drops_axis = !is_given && !pack_op_flag(op, "keepdims", true);
    int axis = pack_op_require_axis(op, pack_op_int(op, "axis", 0), data->rank);
    struct pack_num left = pack_dry_size(data, axis);
    struct pack_num each = !is_given          ? PACK_NUM(1)
                           : split->rank == 0 ? pack_dry_uniform(split)
                                              : PACK_NUM_UNKNOWN;
    pack_op_require_least(op, 1, split->rank == 0);
    struct pack_num count = pack_num_ceil_div(op->arena, left, each);
    struct pack_nums sizes = pack_dry_list(split);
    if (split->rank != 1)
        sizes.count = PACK_UNKNOWN;
    struct pack_dry_tensor *items =
        give_sequence(op, data->dtype, count.origin ? count.value : sizes.count);
    for (int i = 0; items && axis != PACK_UNKNOWN && i < pack_op_output(op, 0)->count; i++) {
        struct pack_num size =
            count.origin ? pack_num_min(each, left) : pack_num_max(sizes.items[i], PACK_NUM(0));
        struct pack_nums kept = {!drops_axis, &size};
        left = pack_num_sub(op->arena, left, size);
        items[i].rank = data->rank - drops_axis;
        items[i].dims = pack_nums_splice(op->arena, pack_dry_shape(data), axis, 1, kept).items;
    }
    if (items && axis != PACK_UNKNOWN && pack_num_differ(left, PACK_NUM(0)))
        pack_op_fail_input(op, 1, left, data->dims[axis],
                           "add up to %" PRId64 ", the size of axis %d", data->dims[axis].value,
                           axis);
}

static void concat_from_sequence(struct pack_op *op)
{
    const struct pack_dry_tensor *sequence = pack_op_input(op, 0);
    bool stacks = pack_op_flag(op, "new_axis", false);
    pack_op_output(op, 0)->dtype = sequence->dtype;
    if (!sequence->items || !sequence->count || sequence->items[0].rank == PACK_UNKNOWN)
        return;
    const struct pack_dry_tensor *first = &sequence->items[0];
    int axis = pack_op_require_axis(op, pack_op_int(op, "axis", 0), first->rank + stacks);
    if (axis == PACK_UNKNOWN || pack_dry_length(first) == 0)
        return;
    struct pack_num total = PACK_NUM(0);
    for (int i = 0; i < sequence->count; i++)
        total = pack_num_add(op->arena, total,
                             stacks ? PACK_NUM(1) : pack_dry_size(&sequence->items[i], axis));
    pack_op_give(
        op, 0,
        pack_nums_splice(op->arena, pack_dry_shape(first), axis, !stacks, PACK_SHAPE(total)));
}

static void optional(struct pack_op *op)
{
    const struct pack_dry_tensor *content = pack_op_input(op, 0);
    pack_op_output(op, 0)->dtype = content->dtype;
    pack_op_output(op, 0)->kind = content->kind == PACK_KIND_SEQUENCE ? PACK_KIND_OPTIONAL_SEQUENCE
                                                                      : PACK_KIND_OPTIONAL_TENSOR;
}

static void optional_content(struct pack_op *op)
{
    struct pack_dry_tensor content = *pack_op_input(op, 0);
    if (content.kind == PACK_KIND_OPTIONAL_TENSOR || content.kind == PACK_KIND_OPTIONAL_SEQUENCE)
        content.kind =
            content.kind == PACK_KIND_OPTIONAL_TENSOR ? PACK_KIND_TENSOR : PACK_KIND_SEQUENCE;
    *pack_op_output(op, 0) = content;
}

static void has_content(struct pack_op *op)
{
    pack_op_give_rank(op, 0, 0);
}

const struct pack_op_rule pack_sequence_rules[] = {
    {"SequenceEmpty", empty},
    {"SequenceConstruct", construct},
    {"SequenceAt", item_at},
    {"SequenceInsert", insert},
    {"SequenceErase", erase},
    {"SequenceLength", length},
    {"SplitToSequence", split_to_sequence},
    {"ConcatFromSequence", concat_from_sequence},
    {"Optional", optional},
    {"OptionalGetElement", optional_content},
    {"OptionalHasElement", has_content},
    {0},
};
