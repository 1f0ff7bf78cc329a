#include "infer/tensor.h"

#include <inttypes.h>

#include "base/number.h"

struct pack_nums pack_nums_splice(struct pack_arena *arena, struct pack_nums nums, int at,
                                  int dropped, struct pack_nums added)
{
    if (nums.count == PACK_UNKNOWN || added.count == PACK_UNKNOWN)
        return (struct pack_nums){PACK_UNKNOWN, NULL};
    int count = nums.count - dropped + added.count;
    struct pack_num *items = PACK_NEW_ARRAY(arena, struct pack_num, (size_t)count);
    for (int i = 0; i < count; i++) {
        if (i >= at && i < at + added.count)
            items[i] = added.items[i - at];
        else
            items[i] = nums.items[i < at ? i : i - added.count + dropped];
    }
    return (struct pack_nums){count, items};
}

struct pack_num pack_dry_product(struct pack_arena *arena, const struct pack_dry_tensor *tensor,
                                 int first, int end)
{
    struct pack_num product = tensor->rank == PACK_UNKNOWN ? PACK_NUM_UNKNOWN : PACK_NUM(1);
    for (int axis = first; axis < end; axis++)
        product = pack_num_mul(arena, product, pack_dry_size(tensor, axis));
    return product;
}

struct pack_num pack_dry_count(struct pack_arena *arena, const struct pack_dry_tensor *tensor)
{
    return pack_dry_product(arena, tensor, 0, tensor->rank);
}

int64_t pack_dry_length(const struct pack_dry_tensor *tensor)
{
    int64_t length = tensor->rank == PACK_UNKNOWN ? PACK_UNKNOWN : 1;
    for (int axis = 0; axis < tensor->rank; axis++) {
        struct pack_num size = tensor->dims[axis];
        if (!size.origin || size.value < 0 || !pack_mul_fits(length, size.value, &length))
            return PACK_UNKNOWN;
    }
    return length;
}

uint64_t pack_dry_bytes(const struct pack_dry_tensor *tensor)
{
    int64_t length = pack_dry_length(tensor);
    uint64_t bits;
    return length > 0 && pack_mul_fits(length, pack_dtype_bits(tensor->dtype), &bits) ? bits / 8
                                                                                      : 0;
}

bool pack_dry_is_real(const struct pack_dry_tensor *tensor)
{
    return !pack_dtype_is_integer(tensor->dtype) && tensor->dtype != PACK_BOOL;
}

struct pack_num pack_dry_uniform(const struct pack_dry_tensor *tensor)
{
    return tensor->least.origin && pack_num_is(tensor->most, tensor->least.value)
               ? tensor->most
               : PACK_NUM_UNKNOWN;
}

struct pack_nums pack_dry_list(const struct pack_dry_tensor *tensor)
{
    static const struct pack_num unknowns[PACK_MAX_FOLDED_ELEMENTS];
    if (tensor->elements && !pack_dry_is_real(tensor))
        return (struct pack_nums){tensor->count, tensor->elements};
    int64_t length = pack_dry_length(tensor);
    return (struct pack_nums){length <= PACK_MAX_FOLDED_ELEMENTS ? (int)length : PACK_UNKNOWN,
                              unknowns};
}

static void spread_uniform(struct pack_arena *arena, struct pack_dry_tensor *tensor, int count)
{
    struct pack_num *elements = PACK_NEW_ARRAY(arena, struct pack_num, (size_t)count);
    for (int i = 0; i < count; i++)
        elements[i] = tensor->most;
    tensor->elements = elements;
    tensor->count = count;
}

static void find_range(struct pack_dry_tensor *tensor)
{
    struct pack_num least = tensor->elements[0], most = least;
    for (int i = 1; i < tensor->count; i++) {
        least = pack_num_min(least, tensor->elements[i]);
        most = pack_num_max(most, tensor->elements[i]);
    }
    tensor->least = pack_num_or(least, tensor->least);
    tensor->most = pack_num_or(most, tensor->most);
}

void pack_dry_settle(struct pack_arena *arena, struct pack_dry_tensor *tensor)
{
    if (!tensor->elements && !tensor->least.origin && !tensor->most.origin)
        return;
    int64_t length = pack_dry_length(tensor);
    if (length != tensor->count || !tensor->dtype)
        tensor->elements = NULL;
    if (length == 0 || pack_dry_is_real(tensor))
        tensor->least = tensor->most = PACK_NUM_UNKNOWN;
    else if (tensor->elements)
        find_range(tensor);
    else if (length > 0 && length <= PACK_MAX_FOLDED_ELEMENTS && pack_dry_uniform(tensor).origin)
        spread_uniform(arena, tensor, (int)length);
}

static struct pack_num if_same(struct pack_num one, struct pack_num other)
{
    return pack_num_is(other, one.value) ? one : PACK_NUM_UNKNOWN;
}

struct pack_dry_tensor pack_dry_either(struct pack_arena *arena, const struct pack_dry_tensor *one,
                                       const struct pack_dry_tensor *other)
{
    const struct pack_dry_tensor *typed = one->dtype ? one : other;
    struct pack_dry_tensor result = {typed->kind, typed->dtype, .rank = PACK_UNKNOWN};
    if (one->rank != other->rank || one->rank == PACK_UNKNOWN)
        return result;
    struct pack_num *dims = PACK_NEW_ARRAY(arena, struct pack_num, (size_t)one->rank);
    for (int axis = 0; axis < one->rank; axis++)
        dims[axis] = if_same(one->dims[axis], other->dims[axis]);
    result.rank = one->rank;
    result.dims = dims;
    return result;
}

struct pack_type pack_dry_type(struct pack_arena *arena, const struct pack_dry_tensor *tensor)
{
    struct pack_type type = {tensor->dtype, tensor->rank, NULL};
    if (tensor->rank != PACK_UNKNOWN)
        type.dims = PACK_NEW_ARRAY(arena, struct pack_dim, (size_t)tensor->rank);
    for (int axis = 0; axis < tensor->rank; axis++)
        type.dims[axis].size = tensor->dims[axis].origin ? tensor->dims[axis].value : PACK_UNKNOWN;
    return type;
}

const char *pack_dry_format(struct pack_arena *arena, const struct pack_dry_tensor *tensor)
{
    static const char *const kinds[PACK_KIND_COUNT] = {
        [PACK_KIND_TENSOR] = "",
        [PACK_KIND_SEQUENCE] = "a sequence of ",
        [PACK_KIND_OPTIONAL_TENSOR] = "an optional ",
        [PACK_KIND_OPTIONAL_SEQUENCE] = "an optional sequence of ",
    };
    if (tensor->kind == PACK_KIND_OTHER)
        return "a map or a sparse tensor";
    struct pack_type type = pack_dry_type(arena, tensor);
    return pack_format(arena, "%s%s", kinds[tensor->kind], pack_type_format(arena, &type));
}

const char *pack_nums_format(struct pack_arena *arena, struct pack_nums nums)
{
    struct pack_buffer text = {.arena = arena};
    pack_buffer_putc(&text, '[');
    for (int i = 0; i < nums.count; i++) {
        pack_buffer_puts(&text, i ? ", " : "");
        if (nums.items[i].origin)
            pack_buffer_printf(&text, "%" PRId64, nums.items[i].value);
        else
            pack_buffer_putc(&text, '?');
    }
    pack_buffer_putc(&text, ']');
    return pack_buffer_text(&text);
}
