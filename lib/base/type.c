#include "base/type.h"

#include <inttypes.h>
#include <string.h>

#include "base/number.h"
#include "base/str.h"

static const struct {
    const char *name;
    unsigned bits;
    const char *aliases;
} dtypes[PACK_DTYPE_COUNT] = {
    [PACK_DTYPE_UNKNOWN] = {"unknown", 0, NULL},
    [PACK_FLOAT32] = {"float32", 32, "fp32"},
    [PACK_UINT8] = {"uint8", 8, NULL},
    [PACK_INT8] = {"int8", 8, NULL},
    [PACK_UINT16] = {"uint16", 16, NULL},
    [PACK_INT16] = {"int16", 16, NULL},
    [PACK_INT32] = {"int32", 32, NULL},
    [PACK_INT64] = {"int64", 64, NULL},
    [PACK_STRING] = {"string", 0, NULL},
    [PACK_BOOL] = {"bool", 8, NULL},
    [PACK_FLOAT16] = {"float16", 16, "fp16"},
    [PACK_FLOAT64] = {"float64", 64, NULL},
    [PACK_UINT32] = {"uint32", 32, NULL},
    [PACK_UINT64] = {"uint64", 64, NULL},
    [PACK_COMPLEX64] = {"complex64", 64, NULL},
    [PACK_COMPLEX128] = {"complex128", 128, NULL},
    [PACK_BFLOAT16] = {"bfloat16", 16, "bf16"},
    [PACK_FLOAT8_E4M3FN] = {"float8_e4m3fn", 8, "fp8_e4m3fn float8_e4m3 fp8_e4m3"},
    [PACK_FLOAT8_E4M3FNUZ] = {"float8_e4m3fnuz", 8, NULL},
    [PACK_FLOAT8_E5M2] = {"float8_e5m2", 8, "fp8_e5m2"},
    [PACK_FLOAT8_E5M2FNUZ] = {"float8_e5m2fnuz", 8, NULL},
    [PACK_UINT4] = {"uint4", 4, NULL},
    [PACK_INT4] = {"int4", 4, NULL},
    [PACK_FLOAT4_E2M1] = {"float4_e2m1", 4, NULL},
    [PACK_FLOAT8_E8M0] = {"float8_e8m0", 8, NULL},
    [PACK_UINT2] = {"uint2", 2, NULL},
    [PACK_INT2] = {"int2", 2, NULL},
};

enum pack_dtype pack_dtype_from_onnx(int64_t number)
{
    return number > 0 && number < PACK_DTYPE_COUNT ? (enum pack_dtype)number : PACK_DTYPE_UNKNOWN;
}

enum pack_dtype pack_dtype_from_name(const char *name)
{
    for (int i = 1; i < PACK_DTYPE_COUNT; i++) {
        if (pack_streq(name, dtypes[i].name) ||
            (dtypes[i].aliases && pack_is_one_of(name, dtypes[i].aliases)))
            return (enum pack_dtype)i;
    }
    return PACK_DTYPE_UNKNOWN;
}

const char *pack_dtype_name(enum pack_dtype dtype)
{
    return dtypes[dtype].name;
}

unsigned pack_dtype_bits(enum pack_dtype dtype)
{
    return dtypes[dtype].bits;
}

bool pack_dtype_is_integer(enum pack_dtype dtype)
{
    return (dtype >= PACK_UINT8 && dtype <= PACK_INT64) || dtype == PACK_UINT32 ||
           dtype == PACK_UINT64;
}

bool pack_dtype_is_float(enum pack_dtype dtype)
{
    return dtype == PACK_FLOAT32 || dtype == PACK_FLOAT16 || dtype == PACK_BFLOAT16;
}

int64_t pack_type_extent(const struct pack_type *type, int axis)
{
    if (!type->dims)
        return PACK_UNKNOWN;
    if (axis < 0)
        axis += type->rank;
    return axis >= 0 && axis < type->rank ? type->dims[axis].size : PACK_UNKNOWN;
}

const char *pack_type_symbol(const struct pack_type *type, int64_t axis)
{
    return type && type->dims && axis >= 0 && axis < type->rank ? type->dims[axis].symbol : NULL;
}

char *pack_type_format(struct pack_arena *arena, const struct pack_type *type)
{
    const int most_axes = 16; /* a declared rank can be any number */
    struct pack_buffer text = {.arena = arena};
    pack_buffer_puts(&text, pack_dtype_name(type->dtype));
    if (type->rank == PACK_UNKNOWN)
        return pack_buffer_text(&text);
    pack_buffer_putc(&text, '[');
    for (int axis = 0; axis < type->rank && axis < most_axes; axis++) {
        struct pack_dim dim = type->dims ? type->dims[axis] : (struct pack_dim){PACK_UNKNOWN, NULL};
        pack_buffer_puts(&text, axis ? ", " : "");
        if (dim.size != PACK_UNKNOWN)
            pack_buffer_printf(&text, "%" PRId64, dim.size);
        else
            pack_buffer_puts(&text, dim.symbol ? dim.symbol : "?");
    }
    pack_buffer_puts(&text, type->rank > most_axes ? ", ...]" : "]");
    return pack_buffer_text(&text);
}

struct pack_type pack_type_parse(struct pack_arena *arena, const char *text)
{
    struct pack_type type = PACK_TYPE_UNKNOWN;
    size_t length = strcspn(text, "[");
    type.dtype = pack_dtype_from_name(pack_strndup(arena, text, length));
    if (!text[length])
        return type;
    PACK_VEC(struct pack_dim) dims = {0};
    for (text += length + 1; *text && *text != ']'; text += strspn(text, ", ")) {
        length = strcspn(text, ",]");
        const char *word = pack_strndup(arena, text, length);
        struct pack_dim *dim = PACK_PUSH(arena, dims);
        if (!pack_parse_int(word, &dim->size))
            *dim = (struct pack_dim){PACK_UNKNOWN, pack_streq(word, "?") ? NULL : word};
        text += length;
    }
    type.rank = (int)dims.count;
    type.dims = PACK_RESERVE(arena, dims, 0);
    return type;
}

bool pack_dtype_holds(enum pack_dtype dtype, int64_t value)
{
    unsigned bits = pack_dtype_bits(dtype);
    if (dtype == PACK_UINT8 || dtype == PACK_UINT16 || dtype == PACK_UINT32 || dtype == PACK_UINT64)
        return value >= 0 && (bits == 64 || value >> bits == 0);
    return bits == 64 || (value >= -(INT64_C(1) << (bits - 1)) && value < INT64_C(1) << (bits - 1));
}

bool pack_shapes_agree(const struct pack_type *left, const struct pack_type *right, int free_axis)
{
    if (left->rank == PACK_UNKNOWN || right->rank == PACK_UNKNOWN)
        return true;
    for (int axis = 0; axis < left->rank; axis++) {
        int64_t one = pack_type_extent(left, axis), other = pack_type_extent(right, axis);
        if (axis != free_axis && one != other && one != PACK_UNKNOWN && other != PACK_UNKNOWN)
            return false;
    }
    return left->rank == right->rank;
}

bool pack_type_elements(const struct pack_type *type, uint64_t *out_count)
{
    *out_count = 1;
    for (int i = 0; i < type->rank; i++) {
        int64_t size = type->dims[i].size;
        if (size < 0 || !pack_mul_fits(*out_count, size, out_count) || *out_count > INT64_MAX)
            return false;
    }
    return true;
}

bool pack_type_bytes(const struct pack_type *type, uint64_t *out_bytes)
{
    uint64_t count, bits;
    unsigned width = pack_dtype_bits(type->dtype);
    if (!width || !pack_type_elements(type, &count) || !pack_mul_fits(count, width, &bits))
        return false;
    *out_bytes = bits / 8 + (bits % 8 != 0);
    return true;
}
