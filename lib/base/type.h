/* Element types and static tensor types, shared by graphs, weights, programs and tensors. */
#ifndef PACK_BASE_TYPE_H
#define PACK_BASE_TYPE_H

#include <stdbool.h>

#include "base/arena.h"

/* Numbered as in ONNX. */
enum pack_dtype {
    PACK_DTYPE_UNKNOWN,
    PACK_FLOAT32,
    PACK_UINT8,
    PACK_INT8,
    PACK_UINT16,
    PACK_INT16,
    PACK_INT32,
    PACK_INT64,
    PACK_STRING,
    PACK_BOOL,
    PACK_FLOAT16,
    PACK_FLOAT64,
    PACK_UINT32,
    PACK_UINT64,
    PACK_COMPLEX64,
    PACK_COMPLEX128,
    PACK_BFLOAT16,
    PACK_FLOAT8_E4M3FN,
    PACK_FLOAT8_E4M3FNUZ,
    PACK_FLOAT8_E5M2,
    PACK_FLOAT8_E5M2FNUZ,
    PACK_UINT4,
    PACK_INT4,
    PACK_FLOAT4_E2M1,
    PACK_FLOAT8_E8M0,
    PACK_UINT2,
    PACK_INT2,
    PACK_DTYPE_COUNT
};

/* Unknown for a number or name that is not listed. Names include the short forms such as `fp16`. */
enum pack_dtype pack_dtype_from_onnx(int64_t number);
enum pack_dtype pack_dtype_from_name(const char *name);

const char *pack_dtype_name(enum pack_dtype dtype);
unsigned pack_dtype_bits(enum pack_dtype dtype);   /* 0 for strings and unknown */
bool pack_dtype_is_integer(enum pack_dtype dtype); /* of 8 to 64 bits */
bool pack_dtype_is_float(enum pack_dtype dtype);   /* float32, float16 or bfloat16 */

/* Whether an integer dtype can hold the value. */
bool pack_dtype_holds(enum pack_dtype dtype, int64_t value);

#define PACK_UNKNOWN (-1)

struct pack_dim {
    int64_t size;       /* PACK_UNKNOWN unless fixed */
    const char *symbol; /* NULL when fixed or anonymous */
};

/* Each part may be unknown, and an unknown part agrees with anything. */
struct pack_type {
    enum pack_dtype dtype;
    int rank;              /* or PACK_UNKNOWN */
    struct pack_dim *dims; /* `rank` entries; NULL when no shape is stated */
};

#define PACK_TYPE_UNKNOWN ((struct pack_type){PACK_DTYPE_UNKNOWN, PACK_UNKNOWN, NULL})

/* The fixed size of an axis, or PACK_UNKNOWN. A negative axis counts from the end. */
int64_t pack_type_extent(const struct pack_type *type, int axis);

/* The symbol on an axis, or NULL. Accepts a NULL type, and any axis: a negative one has none. */
const char *pack_type_symbol(const struct pack_type *type, int64_t axis);

/* Whether both are known, and are not the same. */
static inline bool pack_sizes_differ(int64_t left, int64_t right)
{
    return left != PACK_UNKNOWN && right != PACK_UNKNOWN && left != right;
}

/* False when a size is not fixed, the result overflows, or, for bytes, the dtype has no width. */
bool pack_type_elements(const struct pack_type *type, uint64_t *out_count);
bool pack_type_bytes(const struct pack_type *type, uint64_t *out_bytes);

/* Whether ranks and sizes agree, except on `free_axis` (PACK_UNKNOWN for none). */
bool pack_shapes_agree(const struct pack_type *left, const struct pack_type *right, int free_axis);

/* "float32[batch, 2, ?]"; the brackets are left out when the rank is unknown. */
char *pack_type_format(struct pack_arena *arena, const struct pack_type *type);

/* The inverse of pack_type_format(), for the program's own literals. */
struct pack_type pack_type_parse(struct pack_arena *arena, const char *text);

#endif
