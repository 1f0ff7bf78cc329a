/* The host steps that make a decoder's inputs: tokens, masks, positions, lengths and empty state.
 */
#include "run/host/host.h"

/* Gives the output, zeroed, in its declared type, with `length` on the axis that is not fixed. */
static enum pack_status give_value(struct pack_call *call, int64_t length,
                                   struct pack_tensor **out_value)
{
    const struct pack_type *type = &call->invoke->component->outputs.items[0].contract.type;
    int64_t dims[PACK_MAX_RANK];
    bool possible = type->rank <= PACK_MAX_RANK && pack_tensor_supports(type->dtype);
    for (int axis = 0; possible && axis < type->rank; axis++)
        dims[axis] = type->dims[axis].size == PACK_UNKNOWN ? length : type->dims[axis].size;
    size_t count;
    if (!possible || !pack_shape_count(type->rank, dims, &count))
        return pack_fail(call->error, PACK_UNSUPPORTED, "cannot make a tensor of type %s",
                         pack_type_format(call->scratch, type));
    *out_value = pack_tensor_create(call->arena, type->dtype, type->rank, dims);
    pack_call_output(call, "value", *out_value);
    return PACK_OK;
}

static int64_t new_length(const struct pack_call *call)
{
    return (int64_t)pack_call_input(call, "tokens")->count;
}

static int64_t total_length(const struct pack_call *call)
{
    return pack_host_int(call, "past") + new_length(call);
}

enum pack_status pack_host_zeros(struct pack_call *call)
{
    const struct pack_state *state = call->invoke->component->state;
    int64_t length = pack_host_int(call, "capacity");
    struct pack_tensor *value;
    return give_value(
        call, state ? pack_state_capacity(call->program->geometry, state, length) : length, &value);
}

enum pack_status pack_host_segments(struct pack_call *call)
{
    struct pack_tensor *value;
    return give_value(call, new_length(call), &value);
}

enum pack_status pack_host_cast(struct pack_call *call)
{
    const struct pack_tensor *input = pack_call_input(call, "input");
    enum pack_dtype dtype = call->invoke->component->outputs.items[0].contract.type.dtype;
    if (!pack_tensor_supports(input->dtype) || !pack_tensor_supports(dtype))
        return pack_fail(call->error, PACK_UNSUPPORTED, "cannot convert %s to %s",
                         pack_dtype_name(input->dtype), pack_dtype_name(dtype));
    struct pack_tensor *value = pack_tensor_create(call->arena, dtype, input->rank, input->dims);
    for (size_t i = 0; i < value->count; i++)
        pack_tensor_set_real(value, i, pack_tensor_real(input, i));
    pack_call_output(call, "value", value);
    return PACK_OK;
}

enum pack_status pack_host_tokens(struct pack_call *call)
{
    const struct pack_tensor *tokens = pack_call_input(call, "tokens");
    struct pack_tensor *value;
    PACK_TRY(give_value(call, new_length(call), &value));
    for (size_t i = 0; i < value->count; i++)
        pack_tensor_set_int(value, i, pack_tensor_int(tokens, i % tokens->count));
    return PACK_OK;
}

enum pack_status pack_host_mask(struct pack_call *call)
{
    int64_t total = total_length(call);
    struct pack_tensor *value;
    PACK_TRY(give_value(call, total, &value));
    int64_t width = value->dims[value->rank - 1];
    for (size_t i = 0; i < value->count; i++)
        pack_tensor_set_int(value, i, (int64_t)i % width < total);
    return PACK_OK;
}

enum pack_status pack_host_positions(struct pack_call *call)
{
    int64_t past = pack_host_int(call, "past"), length = new_length(call);
    struct pack_tensor *value;
    PACK_TRY(give_value(call, length, &value));
    for (size_t i = 0; i < value->count; i++)
        pack_tensor_set_int(value, i, past + (int64_t)i % length);
    return PACK_OK;
}

static enum pack_status give_filled(struct pack_call *call, int64_t number)
{
    struct pack_tensor *value;
    PACK_TRY(give_value(call, 1, &value));
    for (size_t i = 0; i < value->count; i++)
        pack_tensor_set_int(value, i, number);
    return PACK_OK;
}

enum pack_status pack_host_past_length(struct pack_call *call)
{
    return give_filled(call, pack_host_int(call, "past"));
}

enum pack_status pack_host_total_length(struct pack_call *call)
{
    return give_filled(call, total_length(call));
}

enum pack_status pack_host_last_position(struct pack_call *call)
{
    return give_filled(call, total_length(call) - 1);
}
