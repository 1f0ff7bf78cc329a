/* A rule's access to operands, attributes and outputs. */
#include <string.h>

#include "infer/walk.h"

bool pack_op_has_input(const struct pack_op *op, size_t input)
{
    return input < op->input_count && op->input_slots[input] != PACK_SLOT_ABSENT;
}

bool pack_op_has_output(const struct pack_op *op, size_t output)
{
    return pack_graph_operand(&op->node->outputs, output) != NULL;
}

const char *pack_op_describe(const struct pack_op *op, size_t input)
{
    const char *name = pack_graph_operand(&op->node->inputs, input);
    if (!name)
        return pack_format(op->arena, "input %zu", input);
    return pack_format(op->arena, "`%.200s` (%s)", name,
                       pack_dry_format(op->arena, pack_op_input(op, input)));
}

bool pack_op_has(const struct pack_op *op, const char *name)
{
    return pack_graph_attribute(op->node, name) != NULL;
}

const struct pack_origin *pack_op_origin(const struct pack_op *op, const char *name)
{
    struct pack_origin *origin = PACK_NEW(op->arena, struct pack_origin);
    *origin = (struct pack_origin){.kind = PACK_ORIGIN_ATTRIBUTE,
                                   .axis = PACK_UNKNOWN,
                                   .graph = op->walk->plan->graph,
                                   .name = name,
                                   .body = op->walk->block->body,
                                   .node = op->step->source};
    return origin;
}

struct pack_num pack_op_int(const struct pack_op *op, const char *name, int64_t fallback)
{
    return (struct pack_num){{pack_graph_int(op->node, name, fallback)}, pack_op_origin(op, name)};
}

bool pack_op_flag(const struct pack_op *op, const char *name, bool fallback)
{
    return pack_graph_int(op->node, name, fallback) != 0;
}

double pack_op_real(const struct pack_op *op, const char *name, double fallback)
{
    const struct pack_graph_attribute *attribute = pack_graph_attribute(op->node, name);
    return attribute ? attribute->real : fallback;
}

const char *pack_op_text(const struct pack_op *op, const char *name, const char *fallback)
{
    const struct pack_graph_attribute *attribute = pack_graph_attribute(op->node, name);
    return attribute && attribute->text ? attribute->text : fallback;
}

struct pack_nums pack_op_ints(const struct pack_op *op, const char *name)
{
    const struct pack_graph_attribute *attribute = pack_graph_attribute(op->node, name);
    if (!attribute || attribute->length != attribute->integers.count)
        return (struct pack_nums){attribute ? PACK_UNKNOWN : 0, NULL};
    const struct pack_origin *origin = pack_op_origin(op, name);
    struct pack_num *items = PACK_NEW_ARRAY(op->arena, struct pack_num, attribute->length);
    for (size_t i = 0; i < attribute->length; i++)
        items[i] = (struct pack_num){{attribute->integers.items[i]}, origin};
    return (struct pack_nums){(int)attribute->length, items};
}

struct pack_nums pack_op_list(const struct pack_op *op, const char *name, size_t input)
{
    return pack_op_has_input(op, input) ? pack_dry_list(pack_op_input(op, input))
                                        : pack_op_ints(op, name);
}

struct pack_num *pack_op_copy(const struct pack_op *op, struct pack_nums nums)
{
    size_t count = nums.count > 0 ? (size_t)nums.count : 0;
    struct pack_num *copy = PACK_NEW_ARRAY(op->arena, struct pack_num, count);
    return count ? memcpy(copy, nums.items, count * sizeof *copy) : copy;
}

struct pack_dry_tensor *pack_op_output(struct pack_op *op, size_t output)
{
    if (output < op->output_count)
        return &op->walk->values[op->step->first_output + output];
    op->spare = PACK_DRY_UNKNOWN;
    return &op->spare;
}

struct pack_num *pack_op_give_rank(struct pack_op *op, size_t output, int rank)
{
    struct pack_num *dims = PACK_NEW_ARRAY(op->arena, struct pack_num, rank > 0 ? (size_t)rank : 0);
    struct pack_dry_tensor *tensor = pack_op_output(op, output);
    tensor->rank = rank >= 0 && rank <= PACK_MAX_GRAPH_RANK ? rank : PACK_UNKNOWN;
    tensor->dims = dims;
    return dims;
}

struct pack_num *pack_op_give(struct pack_op *op, size_t output, struct pack_nums shape)
{
    struct pack_num *dims = pack_op_give_rank(op, output, shape.count);
    if (shape.count > 0)
        memcpy(dims, shape.items, (size_t)shape.count * sizeof *dims);
    return dims;
}

void pack_op_give_like(struct pack_op *op, size_t output, size_t input)
{
    struct pack_dry_tensor *tensor = pack_op_output(op, output);
    tensor->rank = pack_op_input(op, input)->rank;
    tensor->dims = pack_op_input(op, input)->dims;
}

void pack_op_give_resized(struct pack_op *op, size_t output, size_t input, int64_t axis,
                          struct pack_num size)
{
    struct pack_nums shape = pack_op_shape(op, input);
    if (shape.count > 0 && axis >= -shape.count && axis < shape.count)
        pack_op_give(op, output, shape)[axis < 0 ? axis + shape.count : axis] = size;
}

void pack_op_give_dtype(struct pack_op *op, size_t output, const char *attribute,
                        enum pack_dtype fallback)
{
    int64_t number = pack_graph_int(op->node, attribute, 0);
    pack_op_output(op, output)->dtype = number ? pack_dtype_from_onnx(number) : fallback;
}

void pack_op_same_shape(struct pack_op *op)
{
    pack_op_give_like(op, 0, 0);
}
