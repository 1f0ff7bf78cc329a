/* How the elements and the range of an input reach an output. */
#include "infer/op.h"

struct pack_num *pack_op_fold(struct pack_op *op)
{
    struct pack_dry_tensor *tensor = pack_op_output(op, 0);
    int64_t length = pack_dry_length(tensor);
    if (op->has_failed || length == PACK_UNKNOWN || length > PACK_MAX_FOLDED_ELEMENTS)
        return NULL;
    struct pack_num *elements = PACK_NEW_ARRAY(op->arena, struct pack_num, (size_t)length);
    tensor->elements = elements;
    tensor->count = (int)length;
    return elements;
}

void pack_op_strides(const struct pack_op *op, size_t input, int64_t *out_strides)
{
    const struct pack_dry_tensor *tensor = pack_op_input(op, input);
    int64_t stride = tensor->elements && tensor->count;
    for (int axis = tensor->rank - 1; axis >= 0; axis--) {
        out_strides[axis] = stride;
        stride *= tensor->dims[axis].value;
    }
}

void pack_op_fold_moved(struct pack_op *op, int64_t offset, const int64_t *strides)
{
    const struct pack_dry_tensor *from = pack_op_input(op, 0), *to = pack_op_output(op, 0);
    struct pack_num *elements = from->elements ? pack_op_fold(op) : NULL;
    for (int i = 0; elements && i < to->count; i++) {
        int64_t at = offset, rest = i;
        for (int axis = to->rank - 1; axis >= 0; axis--) {
            at += rest % to->dims[axis].value * strides[axis];
            rest /= to->dims[axis].value;
        }
        if (at >= 0 && at < from->count)
            elements[i] = from->elements[at];
    }
}

void pack_op_keep_range(struct pack_op *op)
{
    pack_op_output(op, 0)->least = pack_op_input(op, 0)->least;
    pack_op_output(op, 0)->most = pack_op_input(op, 0)->most;
}

void pack_op_keep_uniform(struct pack_op *op)
{
    if (pack_dry_uniform(pack_op_input(op, 0)).origin)
        pack_op_keep_range(op);
}

void pack_op_keep_elements(struct pack_op *op)
{
    pack_op_keep_range(op);
    pack_op_output(op, 0)->elements = pack_op_input(op, 0)->elements;
    pack_op_output(op, 0)->count = pack_op_input(op, 0)->count;
    op->is_view = true;
}
