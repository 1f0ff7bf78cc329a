/* A value in the dry run: a type and a shape, and of the data only what shapes can depend on. Any
 * part may be unknown. What it points to is never changed, so it is copied freely. */
#ifndef PACK_INFER_TENSOR_H
#define PACK_INFER_TENSOR_H

#include "format/onnx/limits.h"
#include "infer/num.h"
#include "runtime/ort.h"

struct pack_dry_tensor {
    enum pack_type_kind kind;
    enum pack_dtype dtype;
    int rank;  /* at most PACK_MAX_GRAPH_RANK, or PACK_UNKNOWN */
    int count; /* of `elements` or `items` */
    const struct pack_num *dims;
    const struct pack_num *elements;     /* of a small tensor, in row-major order; or NULL */
    const struct pack_dry_tensor *items; /* of a short sequence; or NULL */

    /* Of integers and booleans. These are no mere bounds: some element does take each value. */
    struct pack_num least, most;

    const struct pack_graph_tensor *stored; /* if it is an initializer or a constant */
};

#define PACK_DRY_UNKNOWN ((struct pack_dry_tensor){.rank = PACK_UNKNOWN})

/* Sizes or elements. `count` is PACK_UNKNOWN if not even their number is known. */
struct pack_nums {
    int count;
    const struct pack_num *items;
};

/* A copy with `added` in place of `dropped` numbers from `at` on. Of unknown count if either is. */
struct pack_nums pack_nums_splice(struct pack_arena *arena, struct pack_nums nums, int at,
                                  int dropped, struct pack_nums added);

static inline struct pack_nums pack_dry_shape(const struct pack_dry_tensor *tensor)
{
    return (struct pack_nums){tensor->rank, tensor->dims};
}

/* A negative axis counts from the end. Unknown if there is no such axis. */
static inline struct pack_num pack_dry_size(const struct pack_dry_tensor *tensor, int64_t axis)
{
    if (tensor->rank <= 0 || axis < -tensor->rank || axis >= tensor->rank)
        return PACK_NUM_UNKNOWN;
    return tensor->dims[axis < 0 ? axis + tensor->rank : axis];
}

/* The product of the sizes from axis `first` up to, but not including, `end`; and of all. */
struct pack_num pack_dry_product(struct pack_arena *arena, const struct pack_dry_tensor *tensor,
                                 int first, int end);
struct pack_num pack_dry_count(struct pack_arena *arena, const struct pack_dry_tensor *tensor);

/* The number of elements, or PACK_UNKNOWN; it allocates nothing. */
int64_t pack_dry_length(const struct pack_dry_tensor *tensor);

/* 0 if unknown. */
uint64_t pack_dry_bytes(const struct pack_dry_tensor *tensor);

/* Whether `elements` hold `real`, not `value`. */
bool pack_dry_is_real(const struct pack_dry_tensor *tensor);

/* The integer that every element equals, as a scalar's does; else unknown. */
struct pack_num pack_dry_uniform(const struct pack_dry_tensor *tensor);

/* The elements of a short list of integers. Where only its length is known, each is unknown. */
struct pack_nums pack_dry_list(const struct pack_dry_tensor *tensor);

/* Makes the range and the elements agree: gives a small uniform tensor its elements, and one with
 * elements its range. */
void pack_dry_settle(struct pack_arena *arena, struct pack_dry_tensor *tensor);

/* What holds of a value that is one of the two. */
struct pack_dry_tensor pack_dry_either(struct pack_arena *arena, const struct pack_dry_tensor *one,
                                       const struct pack_dry_tensor *other);

struct pack_type pack_dry_type(struct pack_arena *arena, const struct pack_dry_tensor *tensor);

/* "float32[2, ?]", or "a sequence of float32". */
const char *pack_dry_format(struct pack_arena *arena, const struct pack_dry_tensor *tensor);

/* "[2, ?, -1]". */
const char *pack_nums_format(struct pack_arena *arena, struct pack_nums nums);

#endif
