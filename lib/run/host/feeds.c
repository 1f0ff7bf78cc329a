/* The host steps that make a decoder's inputs: tokens, masks, positions, lengths and empty state.
 */
#include "run/host/host.h"

/* Gives the output, zeroed, in its declared type, with `length` on the axis that is not fixed. */
static enum pack_status give_value(struct pack_call *call, int64_t length,
                                   struct pack_tensor **out_value)
{
    const struct pack_type *type = pack_host_type(call);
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

enum pack_status pack_host_zeros(struct pack_call *call)
{
    const struct pack_state *state = call->invoke->component->state;
    int64_t length = pack_host_int(call, "capacity");
    struct pack_tensor *value;
    return give_value(
        call, state ? pack_state_capacity(call->program->geometry, state, length) : length, &value);
}

enum pack_status pack_host_cast(struct pack_call *call)
{
    const struct pack_tensor *input = pack_call_input(call, "input");
    enum pack_dtype dtype = pack_host_type(call)->dtype;
    if (!pack_tensor_supports(input->dtype) || !pack_tensor_supports(dtype))
        return pack_fail(call->error, PACK_UNSUPPORTED, "cannot convert %s to %s",
                         pack_dtype_name(input->dtype), pack_dtype_name(dtype));
    pack_call_output(call, "value", pack_tensor_convert(call->arena, input, dtype));
    return PACK_OK;
}

/* Element `index` of a value whose rows are `width` long. */
static int64_t element(enum pack_builtin_kind kind, const struct pack_tensor *tokens, int64_t past,
                       size_t index, size_t width)
{
    int64_t total = past + (int64_t)tokens->count;
    switch (kind) {
    case PACK_HOST_TOKENS:
        return pack_tensor_int(tokens, index % tokens->count);
    case PACK_HOST_MASK:
        return (int64_t)(index % width) < total;
    case PACK_HOST_POSITIONS:
        return past + (int64_t)(index % tokens->count);
    case PACK_HOST_PAST_LENGTH:
        return past;
    case PACK_HOST_TOTAL_LENGTH:
        return total;
    case PACK_HOST_LAST_POSITION:
        return total - 1;
    default:
        return 0;
    }
}

enum pack_status pack_host_sequence(struct pack_call *call)
{
    enum pack_builtin_kind kind = call->invoke->component->builtin;
    const struct pack_tensor *tokens = pack_call_input(call, "tokens");
    int64_t past = pack_host_int(call, "past"), length = (int64_t)tokens->count;
    if (kind == PACK_HOST_MASK)
        length += past;
    else if (kind != PACK_HOST_TOKENS && kind != PACK_HOST_SEGMENTS && kind != PACK_HOST_POSITIONS)
        length = 1;
    struct pack_tensor *value;
    PACK_TRY(give_value(call, length, &value));
    size_t width = value->rank > 0 ? (size_t)value->dims[value->rank - 1] : 1;
    for (size_t i = 0; i < value->count; i++)
        pack_tensor_set_int(value, i, element(kind, tokens, past, i, width));
    return PACK_OK;
}
