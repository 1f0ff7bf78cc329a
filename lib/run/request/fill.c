/* Making an input's tensor from a default or from the value of a role. */
#include "run/request/fill.h"

#include <inttypes.h>

#include "run/limits.h"

enum pack_status pack_fill_source(struct pack_arena *arena, const struct pack_literal *literal,
                                  struct pack_tensor **out_source, struct pack_error *error)
{
    if (literal->dtype == PACK_DTYPE_UNKNOWN)
        return pack_fail(error, PACK_INVALID, "the elements must be all numbers or all booleans");
    struct pack_tensor *source = pack_tensor_create(arena, literal->dtype, literal->is_list,
                                                    (int64_t[]){(int64_t)literal->count});
    for (size_t i = 0; i < literal->count; i++) {
        if (literal->dtype == PACK_FLOAT64)
            pack_tensor_set_real(source, i, literal->elements[i].real);
        else
            pack_tensor_set_int(source, i, literal->elements[i].integer);
    }
    *out_source = source;
    return PACK_OK;
}

static enum pack_status check_elements(const struct pack_tensor *source, enum pack_dtype dtype,
                                       struct pack_error *error)
{
    bool integral = pack_dtype_is_integer(dtype);
    if (source->count > 0 && ((source->dtype == PACK_BOOL) != (dtype == PACK_BOOL) ||
                              (integral && !pack_dtype_is_integer(source->dtype))))
        return pack_fail(error, PACK_INVALID, "%s cannot be stored as %s",
                         source->dtype == PACK_BOOL ? "a boolean" : "this number",
                         pack_dtype_name(dtype));
    for (size_t i = 0; integral && i < source->count; i++) {
        if (!pack_dtype_holds(dtype, pack_tensor_int(source, i)))
            return pack_fail(error, PACK_INVALID, "%" PRId64 " does not fit %s",
                             pack_tensor_int(source, i), pack_dtype_name(dtype));
    }
    return PACK_OK;
}

/* Lets the list's length settle the last axis that nothing else has. The axes before `first` only
 * repeat it. */
static bool lay_out_list(const struct pack_symbols *symbols, const struct pack_contract *contract,
                         int first, size_t length, int64_t *dims)
{
    int rank = contract->type.rank, open = rank - 1;
    while (open >= first && pack_symbols_extent(symbols, contract, open) != PACK_UNKNOWN)
        open--;
    size_t count = 0;
    if (open >= first) {
        dims[open] = 1;
        if (pack_shape_count(rank - first, dims + first, &count) && count > 0)
            dims[open] = (int64_t)(length / count);
    }
    return pack_shape_count(rank - first, dims + first, &count) && count == length;
}

enum pack_status pack_fill(const struct pack_symbols *symbols, const struct pack_contract *contract,
                           const struct pack_tensor *source, bool each_row,
                           struct pack_tensor **out_tensor, struct pack_error *error)
{
    const struct pack_type *type = &contract->type;
    int64_t dims[PACK_MAX_RANK] = {(int64_t)source->count};
    int rank = type->rank == PACK_UNKNOWN ? source->rank : type->rank;
    PACK_TRY(pack_contract_shape(symbols, contract, dims, error));
    PACK_TRY(check_elements(source, type->dtype, error));
    size_t count;
    if (source->rank > 0 && type->rank != PACK_UNKNOWN &&
        !lay_out_list(symbols, contract, each_row && rank > 1, source->count, dims))
        return pack_fail(error, PACK_INVALID, "%zu element%s cannot fill %s", source->count,
                         pack_plural(source->count), pack_type_format(symbols->arena, type));
    if (!pack_shape_count(rank, dims, &count) || count > PACK_MAX_DEFAULT_BYTES)
        return pack_fail(error, PACK_INVALID, "%s is over the limit of %s for a filled tensor",
                         pack_type_format(symbols->arena, type),
                         pack_format_size(symbols->arena, PACK_MAX_DEFAULT_BYTES));

    struct pack_tensor *tensor = pack_tensor_create(symbols->arena, type->dtype, rank, dims);
    bool real = !pack_dtype_is_integer(source->dtype);
    for (size_t i = 0; i < tensor->count; i++) {
        if (real)
            pack_tensor_set_real(tensor, i, pack_tensor_real(source, i % source->count));
        else
            pack_tensor_set_int(tensor, i, pack_tensor_int(source, i % source->count));
    }
    *out_tensor = tensor;
    return PACK_OK;
}
