/* The lifetime, elements and reshaping of tensors. */
#include "run/tensor.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "base/str.h"

enum {
    DATA_ALIGNMENT = 64 /* a cache line, which suits every vector unit */
};

static void destroy(void *resource)
{
    struct pack_tensor *tensor = resource;
    if (tensor->handle)
        tensor->release_handle(tensor->handle);
    free(tensor);
}

/* calloc rather than a block of the arena: it leaves fresh pages untouched. */
static struct pack_tensor *allocate(struct pack_arena *arena, size_t bytes)
{
    size_t total;
    if (!pack_add_fits(bytes, sizeof(struct pack_tensor) + DATA_ALIGNMENT, &total) ||
        total > PTRDIFF_MAX / 2)
        pack_arena_exhausted(arena);
    struct pack_tensor *tensor = calloc(1, total);
    if (!tensor)
        pack_arena_exhausted(arena);
    char *data = (char *)(tensor + 1);
    tensor->data = data + (DATA_ALIGNMENT - (uintptr_t)data % DATA_ALIGNMENT) % DATA_ALIGNMENT;
    tensor->references = 1;
    tensor->cleanup = pack_arena_defer(arena, destroy, tensor);
    return tensor;
}

static size_t element_size(enum pack_dtype dtype)
{
    return (pack_dtype_bits(dtype) + 7) / 8;
}

bool pack_shape_count(int rank, const int64_t *dims, size_t *out_count)
{
    int64_t product = 1;
    bool empty = false;
    for (int axis = 0; axis < rank; axis++) {
        if (dims[axis] == 0)
            empty = true;
        else if (dims[axis] < 0 || !pack_mul_fits(product, dims[axis], &product))
            return false;
    }
    *out_count = empty ? 0 : (size_t)product;
    return true;
}

struct pack_tensor *pack_tensor_create(struct pack_arena *arena, enum pack_dtype dtype, int rank,
                                       const int64_t *dims)
{
    size_t count, bytes;
    if (rank > PACK_MAX_RANK || !pack_shape_count(rank, dims, &count) ||
        !pack_mul_fits(count, element_size(dtype), &bytes))
        pack_arena_exhausted(arena);
    struct pack_tensor *tensor = allocate(arena, bytes);
    tensor->dtype = dtype;
    tensor->rank = rank;
    tensor->count = count;
    for (int axis = 0; axis < rank; axis++)
        tensor->dims[axis] = dims[axis];
    return tensor;
}

struct pack_tensor *pack_tensor_from(struct pack_arena *arena, enum pack_dtype dtype, int rank,
                                     const int64_t *dims, const void *data)
{
    struct pack_tensor *tensor = pack_tensor_create(arena, dtype, rank, dims);
    if (tensor->count > 0)
        memcpy(tensor->data, data, pack_tensor_bytes(tensor));
    return tensor;
}

struct pack_tensor *pack_tensor_of_int(struct pack_arena *arena, enum pack_dtype dtype, int rank,
                                       int64_t value)
{
    struct pack_tensor *tensor = pack_tensor_create(arena, dtype, rank, (int64_t[]){1, 1});
    pack_tensor_set_int(tensor, 0, value);
    return tensor;
}

struct pack_tensor *pack_tensor_of_real(struct pack_arena *arena, enum pack_dtype dtype,
                                        double value)
{
    struct pack_tensor *tensor = pack_tensor_create(arena, dtype, 0, NULL);
    pack_tensor_set_real(tensor, 0, value);
    return tensor;
}

struct pack_tensor *pack_tensor_shell(struct pack_arena *arena)
{
    return allocate(arena, 0);
}

struct pack_tensor *pack_tensor_retain(struct pack_tensor *tensor)
{
    tensor->references++;
    return tensor;
}

void pack_tensor_release(struct pack_tensor *tensor)
{
    if (tensor && --tensor->references == 0)
        pack_cleanup_run(tensor->cleanup);
}

size_t pack_tensor_bytes(const struct pack_tensor *tensor)
{
    return tensor->count * element_size(tensor->dtype);
}

static bool is_real(enum pack_dtype dtype)
{
    return pack_dtype_is_float(dtype) || dtype == PACK_FLOAT64;
}

bool pack_tensor_supports(enum pack_dtype dtype)
{
    return is_real(dtype) || pack_dtype_is_integer(dtype) || dtype == PACK_BOOL;
}

static int64_t saturate(double value)
{
    if (isnan(value))
        return 0;
    if (value >= 0x1p63)
        return INT64_MAX;
    return value <= -0x1p63 ? INT64_MIN : (int64_t)value;
}

int64_t pack_tensor_int(const struct pack_tensor *tensor, size_t index)
{
    switch (tensor->dtype) {
    case PACK_BOOL:
        return ((const uint8_t *)tensor->data)[index] != 0;
    case PACK_UINT8:
        return ((const uint8_t *)tensor->data)[index];
    case PACK_INT8:
        return ((const int8_t *)tensor->data)[index];
    case PACK_UINT16:
        return ((const uint16_t *)tensor->data)[index];
    case PACK_INT16:
        return ((const int16_t *)tensor->data)[index];
    case PACK_UINT32:
        return ((const uint32_t *)tensor->data)[index];
    case PACK_INT32:
        return ((const int32_t *)tensor->data)[index];
    case PACK_UINT64:
    case PACK_INT64:
        return ((const int64_t *)tensor->data)[index];
    default:
        return is_real(tensor->dtype) ? saturate(pack_tensor_real(tensor, index)) : 0;
    }
}

double pack_tensor_real(const struct pack_tensor *tensor, size_t index)
{
    switch (tensor->dtype) {
    case PACK_FLOAT32:
        return ((const float *)tensor->data)[index];
    case PACK_FLOAT64:
        return ((const double *)tensor->data)[index];
    case PACK_FLOAT16:
        return pack_float_from_half(((const uint16_t *)tensor->data)[index]);
    case PACK_BFLOAT16:
        return pack_float_from_bfloat(((const uint16_t *)tensor->data)[index]);
    case PACK_UINT64:
        return (double)((const uint64_t *)tensor->data)[index];
    default:
        return (double)pack_tensor_int(tensor, index);
    }
}

void pack_tensor_set_int(struct pack_tensor *tensor, size_t index, int64_t value)
{
    if (is_real(tensor->dtype))
        pack_tensor_set_real(tensor, index, (double)value);
    else if (tensor->dtype == PACK_BOOL)
        ((uint8_t *)tensor->data)[index] = value != 0;
    else if (element_size(tensor->dtype) == 1)
        ((uint8_t *)tensor->data)[index] = (uint8_t)value;
    else if (element_size(tensor->dtype) == 2)
        ((uint16_t *)tensor->data)[index] = (uint16_t)value;
    else if (element_size(tensor->dtype) == 4)
        ((uint32_t *)tensor->data)[index] = (uint32_t)value;
    else if (element_size(tensor->dtype) == 8)
        ((int64_t *)tensor->data)[index] = value;
}

void pack_tensor_set_real(struct pack_tensor *tensor, size_t index, double value)
{
    switch (tensor->dtype) {
    case PACK_FLOAT32:
        ((float *)tensor->data)[index] = (float)value;
        break;
    case PACK_FLOAT64:
        ((double *)tensor->data)[index] = value;
        break;
    case PACK_FLOAT16:
        ((uint16_t *)tensor->data)[index] = pack_half_from_float((float)value);
        break;
    case PACK_BFLOAT16:
        ((uint16_t *)tensor->data)[index] = pack_bfloat_from_float((float)value);
        break;
    default:
        pack_tensor_set_int(tensor, index, saturate(value));
    }
}

char *pack_tensor_describe(struct pack_arena *arena, const struct pack_tensor *tensor)
{
    struct pack_dim dims[PACK_MAX_RANK] = {0};
    for (int axis = 0; axis < tensor->rank; axis++)
        dims[axis].size = tensor->dims[axis];
    return pack_type_format(arena, &(struct pack_type){tensor->dtype, tensor->rank, dims});
}

const char *pack_tensor_format(struct pack_arena *arena, const struct pack_tensor *tensor,
                               size_t index)
{
    int64_t integer = pack_tensor_int(tensor, index);
    if (is_real(tensor->dtype))
        return pack_format(arena, "%.7g", pack_tensor_real(tensor, index));
    if (tensor->dtype == PACK_BOOL)
        return integer ? "true" : "false";
    if (tensor->dtype == PACK_UINT64)
        return pack_format(arena, "%" PRIu64, (uint64_t)integer);
    return pack_format(arena, "%" PRId64, integer);
}

bool pack_tensor_alike(const struct pack_tensor *left, const struct pack_tensor *right, int axis)
{
    if (left->dtype != right->dtype || left->rank != right->rank)
        return false;
    for (int i = 0; i < left->rank; i++) {
        if (i != axis && left->dims[i] != right->dims[i])
            return false;
    }
    return true;
}

struct pack_tensor *pack_tensor_copy(struct pack_arena *arena, const struct pack_tensor *tensor)
{
    return pack_tensor_from(arena, tensor->dtype, tensor->rank, tensor->dims, tensor->data);
}

struct pack_tensor *pack_tensor_convert(struct pack_arena *arena, const struct pack_tensor *tensor,
                                        enum pack_dtype dtype)
{
    struct pack_tensor *copy = pack_tensor_create(arena, dtype, tensor->rank, tensor->dims);
    for (size_t i = 0; i < copy->count; i++)
        pack_tensor_set_real(copy, i, pack_tensor_real(tensor, i));
    return copy;
}

/* Copies `length` indices of `axis` between tensors that are alike on the other axes. */
static void copy_range(struct pack_tensor *to, int64_t to_start, const struct pack_tensor *from,
                       int64_t from_start, int axis, int64_t length)
{
    if (to->count == 0 || from->count == 0)
        return;
    size_t outer = 1, stride = element_size(to->dtype);
    for (int i = 0; i < axis; i++)
        outer *= (size_t)to->dims[i];
    for (int i = axis + 1; i < to->rank; i++)
        stride *= (size_t)to->dims[i];
    for (size_t i = 0; i < outer; i++) {
        memcpy((char *)to->data + (i * to->dims[axis] + to_start) * stride,
               (const char *)from->data + (i * from->dims[axis] + from_start) * stride,
               length * stride);
    }
}

struct pack_tensor *pack_tensor_slice(struct pack_arena *arena, const struct pack_tensor *tensor,
                                      int axis, int64_t start, int64_t length)
{
    int64_t dims[PACK_MAX_RANK];
    memcpy(dims, tensor->dims, sizeof dims);
    dims[axis] = length;
    struct pack_tensor *slice = pack_tensor_create(arena, tensor->dtype, tensor->rank, dims);
    copy_range(slice, 0, tensor, start, axis, length);
    return slice;
}

struct pack_tensor *pack_tensor_concat(struct pack_arena *arena, struct pack_tensor *const *parts,
                                       size_t count, int axis)
{
    int64_t dims[PACK_MAX_RANK];
    memcpy(dims, parts[0]->dims, sizeof dims);
    for (size_t i = 1; i < count; i++) {
        if (!pack_add_fits(dims[axis], parts[i]->dims[axis], &dims[axis]))
            pack_arena_exhausted(arena);
    }
    struct pack_tensor *whole = pack_tensor_create(arena, parts[0]->dtype, parts[0]->rank, dims);
    int64_t start = 0;
    for (size_t i = 0; i < count; i++) {
        copy_range(whole, start, parts[i], 0, axis, parts[i]->dims[axis]);
        start += parts[i]->dims[axis];
    }
    return whole;
}
