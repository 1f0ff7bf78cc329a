/* Holding a tensor against its contract. Dimension expressions are names, never evaluated. */
#include "run/contract.h"

#include <inttypes.h>

#include "run/limits.h"

static struct pack_dim dim_of(const struct pack_contract *contract, int64_t axis)
{
    const struct pack_type *type = &contract->type;
    if (!type->dims || axis < 0 || axis >= type->rank)
        return (struct pack_dim){PACK_UNKNOWN, NULL};
    return type->dims[axis];
}

struct pack_map *pack_symbols_floating(struct pack_arena *arena, const struct pack_program *program)
{
    struct pack_map *floating = PACK_NEW(arena, struct pack_map);
    PACK_EACH (cell, program->cells) {
        const char *symbol = dim_of(&cell->contract, cell->axis).symbol;
        if (cell->recurrence != PACK_RECUR_INVARIANT && symbol)
            pack_map_add(arena, floating, symbol);
    }
    return floating;
}

int64_t pack_contract_factor(const struct pack_contract *contract, int axis)
{
    bool expanded = contract->layout == PACK_LAYOUT_EXPANDED && contract->axis == axis;
    return expanded && contract->factor > 1 ? contract->factor : 1;
}

int64_t pack_symbols_extent(const struct pack_symbols *symbols,
                            const struct pack_contract *contract, int axis)
{
    struct pack_dim dim = dim_of(contract, axis);
    const int64_t *size = pack_map_get(&symbols->sizes, dim.symbol);
    int64_t extent = dim.size;
    if (size && !pack_mul_fits(*size, pack_contract_factor(contract, axis), &extent))
        return INT64_MAX;
    return extent;
}

static void record(struct pack_symbols *symbols, const char *symbol, int64_t size)
{
    if (symbols->floating && pack_map_get(symbols->floating, symbol))
        return;
    int64_t *place = PACK_NEW(symbols->arena, int64_t);
    *place = size;
    pack_map_put(symbols->arena, &symbols->sizes, symbol, place);
}

/* NULL if the extent fits; else what the contract's text does not show. */
static const char *fit_axis(struct pack_symbols *symbols, const struct pack_contract *contract,
                            int axis, int64_t extent, bool free_symbol)
{
    struct pack_dim dim = dim_of(contract, axis);
    if (dim.size != PACK_UNKNOWN)
        return dim.size == extent ? NULL : "";
    if (free_symbol)
        return NULL;
    int64_t factor = pack_contract_factor(contract, axis);
    if (extent % factor != 0)
        return pack_format(symbols->arena, " with %" PRId64 " rows to a request", factor);
    if (!dim.symbol)
        return NULL;
    const int64_t *size = pack_map_get(&symbols->sizes, dim.symbol);
    if (!size)
        record(symbols, dim.symbol, extent / factor);
    else if (*size != extent / factor)
        return pack_format(symbols->arena, " where `%s` is %" PRId64, dim.symbol, *size);
    return NULL;
}

enum pack_status pack_contract_check(struct pack_symbols *symbols,
                                     const struct pack_contract *contract,
                                     const struct pack_tensor *tensor,
                                     struct pack_contract_owner subject, struct pack_error *error)
{
    const struct pack_type *type = &contract->type;
    const char *misfit = NULL;
    if ((type->dtype != PACK_DTYPE_UNKNOWN && type->dtype != tensor->dtype) ||
        (type->rank != PACK_UNKNOWN && type->rank != tensor->rank))
        misfit = "";
    for (int axis = 0; !misfit && axis < tensor->rank; axis++) {
        if (!(subject.free_axes & PACK_AXIS_BIT(axis)))
            misfit = fit_axis(symbols, contract, axis, tensor->dims[axis],
                              subject.free_symbols & PACK_AXIS_BIT(axis));
    }
    if (!misfit)
        return PACK_OK;
    return pack_fail(error, PACK_INVALID, "%s `%s` is %s, but its contract is %s%s", subject.kind,
                     subject.name, pack_tensor_describe(symbols->arena, tensor),
                     pack_type_format(symbols->arena, type), misfit);
}

enum pack_status pack_contract_shape(const struct pack_symbols *symbols,
                                     const struct pack_contract *contract, int64_t *out_dims,
                                     struct pack_error *error)
{
    const struct pack_type *type = &contract->type;
    if (type->rank > PACK_MAX_RANK)
        return pack_fail(error, PACK_INVALID, "it has %d axes, and the limit is %d", type->rank,
                         PACK_MAX_RANK);
    if (!pack_tensor_supports(type->dtype))
        return pack_fail(error, PACK_UNSUPPORTED, "a run cannot make tensors of %s",
                         pack_dtype_name(type->dtype));
    for (int axis = 0; axis < type->rank; axis++) {
        int64_t extent = pack_symbols_extent(symbols, contract, axis);
        out_dims[axis] = extent == PACK_UNKNOWN ? pack_contract_factor(contract, axis) : extent;
    }
    size_t count;
    if (!pack_shape_count(type->rank, out_dims, &count) ||
        count > PACK_MAX_DEFAULT_BYTES / (pack_dtype_bits(type->dtype) / 8))
        return pack_fail(error, PACK_INVALID, "%s is over the limit of %s for a filled tensor",
                         pack_type_format(symbols->arena, type),
                         pack_format_size(symbols->arena, PACK_MAX_DEFAULT_BYTES));
    return PACK_OK;
}
