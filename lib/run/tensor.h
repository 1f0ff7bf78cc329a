/* Tensors at run time: immutable once filled, and counted, so that a long loop does not grow. What
 * is still referenced when the arena ends goes with it. */
#ifndef PACK_RUN_TENSOR_H
#define PACK_RUN_TENSOR_H

#include "base/type.h"

#define PACK_MAX_RANK 8

struct pack_tensor {
    enum pack_dtype dtype;
    int rank;
    int64_t dims[PACK_MAX_RANK];
    size_t count; /* of elements */
    void *data;   /* row-major; never NULL */
};

/* Zero-filled, with one reference. A size that overflows counts as exhaustion. */
struct pack_tensor *pack_tensor_create(struct pack_arena *arena, enum pack_dtype dtype, int rank,
                                       const int64_t *dims);
struct pack_tensor *pack_tensor_retain(struct pack_tensor *tensor);
void pack_tensor_release(struct pack_tensor *tensor); /* accepts NULL */

/* One element, converted from or to any numeric or bool dtype. */
int64_t pack_tensor_int(const struct pack_tensor *tensor, size_t index);
double pack_tensor_real(const struct pack_tensor *tensor, size_t index);
void pack_tensor_set_int(struct pack_tensor *tensor, size_t index, int64_t value);
void pack_tensor_set_real(struct pack_tensor *tensor, size_t index, double value);

/* "int64[1, 12]" */
char *pack_tensor_describe(struct pack_arena *arena, const struct pack_tensor *tensor);

#endif
