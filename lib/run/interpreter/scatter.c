/* The bounds of a cache that a graph writes by index. ONNX would wrap a negative index around. */
#include <inttypes.h>

#include "run/interpreter/machine.h"

static enum pack_status check_range(struct pack_machine *machine, const char *kind,
                                    const char *name, const struct pack_tensor *tensor,
                                    int64_t most, int64_t capacity)
{
    for (size_t i = 0; i < tensor->count; i++) {
        int64_t value = pack_tensor_int(tensor, i);
        if (value < 0 || value > most)
            return pack_fail(machine->error, PACK_INVALID,
                             "%s `%s` (%s) holds %" PRId64 ", outside the capacity of %" PRId64,
                             kind, name, pack_machine_describe(machine, tensor), value, capacity);
    }
    return PACK_OK;
}

static enum pack_status check_buffers(struct pack_machine *machine,
                                      const struct pack_scatter *scatter,
                                      const struct pack_invoke *invoke,
                                      struct pack_tensor *const *inputs, int64_t capacity)
{
    int64_t axis = scatter->group->sequence_axis;
    PACK_EACH (position, scatter->buffers) {
        const struct pack_tensor *buffer = inputs[*position];
        if (axis < 0 || axis >= buffer->rank || buffer->dims[axis] != capacity)
            return pack_fail(machine->error, PACK_INVALID,
                             "input port `%s` is %s, but axis %" PRId64
                             " must have the capacity of %" PRId64,
                             invoke->inputs.items[*position].port.text,
                             pack_machine_describe(machine, buffer), axis, capacity);
    }
    return PACK_OK;
}

enum pack_status pack_machine_check_scatter(struct pack_machine *machine,
                                            const struct pack_scatter *scatter,
                                            const struct pack_invoke *invoke,
                                            struct pack_tensor *const *inputs)
{
    struct pack_tensor *count;
    PACK_TRY(pack_machine_control(machine, &scatter->capacity, PACK_CONTROL_SINGLE_COUNT, &count));
    int64_t capacity = pack_tensor_int(count, 0);
    if (capacity == 0)
        return pack_fail(machine->error, PACK_INVALID, "its capacity `%s` is 0",
                         scatter->capacity.name.text);
    PACK_TRY(check_buffers(machine, scatter, invoke, inputs, capacity));
    const struct pack_tensor *indices = inputs[scatter->indices];
    PACK_TRY(check_range(machine, "the write index on input port",
                         invoke->inputs.items[scatter->indices].port.text, indices, capacity - 1,
                         capacity));

    const struct pack_tensor *lengths = pack_machine_peek(machine, scatter->lengths.value);
    if (!lengths)
        return PACK_OK;
    if (lengths->count != indices->count)
        return pack_fail(machine->error, PACK_INVALID, "`%s` is %s, but the write indices are %s",
                         scatter->lengths.name.text, pack_machine_describe(machine, lengths),
                         pack_machine_describe(machine, indices));
    return check_range(machine, "the length", scatter->lengths.name.text, lengths, capacity,
                       capacity);
}
