/* Which operators the default domain has, and since which opset. */
#ifndef PACK_ONNX_OPERATORS_H
#define PACK_ONNX_OPERATORS_H

#include "base/status.h"

/* The newest opset whose operators are all listed. */
enum {
    PACK_LAST_LISTED_OPSET = 26
};

struct pack_operator {
    const char *name;
    int first_opset;
};

/* Both give NULL when there is none. */
const struct pack_operator *pack_operator_find(const char *name);
const struct pack_operator *pack_operator_at(size_t index);

#endif
