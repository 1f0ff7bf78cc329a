#include "infer/program/machine.h"

const struct pack_dry_tensor *pack_dry_read(const struct pack_dry_machine *machine,
                                            const struct pack_ref *ref)
{
    static const struct pack_dry_tensor unknown = {.rank = PACK_UNKNOWN};
    return ref->value ? &machine->slots[ref->value->slot] : &unknown;
}

void pack_dry_bind(struct pack_dry_machine *machine, const struct pack_ref *ref,
                   struct pack_dry_tensor tensor)
{
    if (ref->value)
        machine->slots[ref->value->slot] = tensor;
}

struct pack_num pack_dry_stated(struct pack_dry_machine *machine, const struct pack_size *size)
{
    if (size->value < 0)
        return PACK_NUM_UNKNOWN;
    return size->key ? pack_num_given(machine->arena, size->value, size) : PACK_NUM(size->value);
}

struct pack_dry_tensor pack_dry_of_type(struct pack_dry_machine *machine,
                                        const struct pack_type *type, struct pack_num **out_dims)
{
    int rank = type->rank <= PACK_MAX_GRAPH_RANK ? type->rank : PACK_UNKNOWN;
    struct pack_num *dims =
        PACK_NEW_ARRAY(machine->arena, struct pack_num, rank > 0 ? (size_t)rank : 1);
    for (int axis = 0; axis < rank; axis++) {
        int64_t size = pack_type_extent(type, axis);
        dims[axis] = size < 0 ? PACK_NUM_UNKNOWN : PACK_NUM(size);
    }
    if (out_dims)
        *out_dims = dims;
    return (struct pack_dry_tensor){.dtype = type->dtype, .rank = rank, .dims = dims};
}

struct pack_dry_tensor pack_dry_ranging(struct pack_dry_machine *machine,
                                        struct pack_dry_tensor tensor, struct pack_num least,
                                        struct pack_num most)
{
    if ((tensor.dtype == PACK_BOOL || pack_dtype_is_integer(tensor.dtype)) &&
        pack_dry_length(&tensor) != 0) {
        tensor.least = least;
        tensor.most = most;
        pack_dry_settle(machine->arena, &tensor);
    }
    return tensor;
}

bool pack_dry_require_fit(struct pack_dry_machine *machine, struct pack_dry_misfit misfit,
                          int64_t free_axis)
{
    const struct pack_dry_tensor *tensor = &misfit.tensor, *wanted = &misfit.wanted;
    if (tensor->rank == PACK_UNKNOWN || wanted->rank == PACK_UNKNOWN)
        return true;
    misfit.axis = PACK_UNKNOWN;
    for (int axis = 0; tensor->rank == wanted->rank && misfit.axis == PACK_UNKNOWN; axis++) {
        if (axis == tensor->rank)
            return true;
        misfit.found = tensor->dims[axis];
        misfit.expected = wanted->dims[axis];
        if (axis != free_axis && pack_num_differ(misfit.found, misfit.expected))
            misfit.axis = axis;
    }
    PACK_APPEND(machine->arena, machine->result.misfits, misfit);
    return false;
}
