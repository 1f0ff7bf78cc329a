/* Tensors at run time: immutable once filled, and counted, so that a long loop does not grow. What
 * is still referenced when the arena ends goes with it. */
#ifndef PACK_RUN_TENSOR_H
#define PACK_RUN_TENSOR_H

#include "base/type.h"

#define PACK_MAX_RANK 8 /* axes of a tensor in a run */

struct pack_tensor {
    enum pack_dtype dtype;
    int rank;
    int64_t dims[PACK_MAX_RANK];
    size_t count; /* of elements */
    void *data;   /* row-major; never NULL */

    /* The rest belongs to the interpreter and the backend. */
    size_t references;
    bool frozen;  /* it outlives the step, so it is copied before a cache is written in place */
    void *handle; /* the backend's view of `data`, or NULL */
    void (*release_handle)(void *handle);
    struct pack_cleanup *cleanup;
};

struct pack_named_tensor {
    const char *name;
    struct pack_tensor *tensor;
};

struct pack_tensors {
    struct pack_tensor **items;
    size_t count, capacity;
};

/* Zero-filled, with one reference. A size that overflows counts as exhaustion. Pages of a large
 * tensor cost nothing until they are written. */
struct pack_tensor *pack_tensor_create(struct pack_arena *arena, enum pack_dtype dtype, int rank,
                                       const int64_t *dims);

/* The same with a copy of `data`. */
struct pack_tensor *pack_tensor_from(struct pack_arena *arena, enum pack_dtype dtype, int rank,
                                     const int64_t *dims, const void *data);

/* One element: on at most two axes for an integer, and on none for a real. */
struct pack_tensor *pack_tensor_of_int(struct pack_arena *arena, enum pack_dtype dtype, int rank,
                                       int64_t value);
struct pack_tensor *pack_tensor_of_real(struct pack_arena *arena, enum pack_dtype dtype,
                                        double value);

/* A tensor with one reference and no elements, for the backend to point at memory of its own. */
struct pack_tensor *pack_tensor_shell(struct pack_arena *arena);

struct pack_tensor *pack_tensor_retain(struct pack_tensor *tensor);
void pack_tensor_release(struct pack_tensor *tensor); /* accepts NULL */

/* One element, converted from or to any numeric or bool dtype. */
int64_t pack_tensor_int(const struct pack_tensor *tensor, size_t index);
double pack_tensor_real(const struct pack_tensor *tensor, size_t index);
void pack_tensor_set_int(struct pack_tensor *tensor, size_t index, int64_t value);
void pack_tensor_set_real(struct pack_tensor *tensor, size_t index, double value);

/* "int64[1, 12]" */
char *pack_tensor_describe(struct pack_arena *arena, const struct pack_tensor *tensor);

/* One element as text: "true", "-3", "0.25". */
const char *pack_tensor_format(struct pack_arena *arena, const struct pack_tensor *tensor,
                               size_t index);

/* Whether the accessors above can convert its elements. */
bool pack_tensor_supports(enum pack_dtype dtype);

size_t pack_tensor_bytes(const struct pack_tensor *tensor);

/* False if an extent is negative, or the product of the non-zero ones overflows. */
bool pack_shape_count(int rank, const int64_t *dims, size_t *out_count) PACK_MUST_USE;

/* Each of these gives a new tensor. The caller has checked axes, ranges and shapes. */
struct pack_tensor *pack_tensor_copy(struct pack_arena *arena, const struct pack_tensor *tensor);
struct pack_tensor *pack_tensor_convert(struct pack_arena *arena, const struct pack_tensor *tensor,
                                        enum pack_dtype dtype);
struct pack_tensor *pack_tensor_slice(struct pack_arena *arena, const struct pack_tensor *tensor,
                                      int axis, int64_t start, int64_t length);
struct pack_tensor *pack_tensor_concat(struct pack_arena *arena, struct pack_tensor *const *parts,
                                       size_t count, int axis);

/* The same dtype, rank and extents, except on `axis` (which may be PACK_UNKNOWN). */
bool pack_tensor_alike(const struct pack_tensor *left, const struct pack_tensor *right, int axis);

#endif
