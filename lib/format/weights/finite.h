/* Finds NaN, infinities and zeros throughout in stored tensors, in one pass over their file. */
#ifndef PACK_FORMAT_WEIGHTS_FINITE_H
#define PACK_FORMAT_WEIGHTS_FINITE_H

#include "base/type.h"
#include "store/store.h"

struct pack_payload {
    const char *name;
    enum pack_dtype dtype;
    uint64_t offset, length;
    bool is_matrix; /* of weights; the scan only passes it on */

    /* Results. */
    uint64_t leading_zeros; /* bytes; counted no further than the piece that has any other */
    uint64_t nans, positive_infinities, negative_infinities;
    uint64_t first; /* the position of the first of them, in elements */
};

struct pack_payloads {
    struct pack_payload *items;
    size_t count, capacity;
};

/* Whether tensors of the dtype can be non-finite: floats of 16 bits and more. */
bool pack_finite_applies(enum pack_dtype dtype);

/* Sorts the payloads by offset and fills in their results. Bytes that two payloads claim are read
 * for the first only. */
bool pack_finite_scan(struct pack_file *file, struct pack_payloads *payloads,
                      struct pack_problem *problem) PACK_MUST_USE;

#endif
