/* Tracing a value back through carries and branches to where it was made. */
#ifndef PACK_CHECK_DECLARATIONS_ORIGINS_H
#define PACK_CHECK_DECLARATIONS_ORIGINS_H

#include "check/declarations/declarations.h"

#define PACK_MAX_TRACE_STEPS 4000000 /* steps in tracing a workflow's values to their origins */

/* `{.check = check}` is ready for use. Its callers add their own work to `steps`. */
struct pack_tracer {
    struct pack_check *check;
    size_t *reached; /* per value, the last trace that reached it */
    size_t traces, steps;
};

struct pack_origins {
    const struct pack_value **items;
    size_t count, capacity;
};

/* The inputs and results that a value may be. Empty if unknown. */
struct pack_origins pack_trace_origins(struct pack_tracer *tracer, const struct pack_value *value);

#endif
