/* Which operators the default domain has, and what each takes in each opset. */
#ifndef PACK_FORMAT_ONNX_OPERATORS_H
#define PACK_FORMAT_ONNX_OPERATORS_H

#include <stdint.h>

#include "base/status.h"

enum {
    PACK_FIRST_LISTED_OPSET = 7, /* where ONNX Runtime starts; earlier forms are listed as 1 */
    PACK_LAST_LISTED_OPSET = 26,
};

struct pack_arity {
    size_t least, most; /* SIZE_MAX if unbounded */
};

/* One form of an operator, which lasts until the next. */
struct pack_operator {
    const char *name;
    int first_opset;
    struct pack_arity inputs, outputs;
    const char *required; /* attributes, separated by spaces */
    const char *optional; /* NULL if any attribute is allowed */
};

/* The form in `opset`, else the first form, which then comes after `opset`; NULL if unknown. */
const struct pack_operator *pack_operator_find(const char *name, int64_t opset);

/* NULL past the last. */
const struct pack_operator *pack_operator_at(size_t index);

#endif
