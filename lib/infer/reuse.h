/* ONNX Runtime plans its buffers before it knows any size. It hands the buffer of a value that is
 * no longer needed to a later one that `value_info` declares with the same shape, so one symbol for
 * two sizes makes a run fail if a value gets a buffer that is too small. */
#ifndef PACK_INFER_REUSE_H
#define PACK_INFER_REUSE_H

#include "infer/infer.h"

struct pack_short_buffer {
    const char *value;             /* that does not fit; NULL if all do */
    const char *owner;             /* the value that the buffer was allocated for */
    const struct pack_type *shape; /* that both are declared with */
    int64_t needed, available;     /* elements */
    bool is_widened;               /* one of the two is the CPU's float32 copy of a float16 value */
    bool is_certain; /* else the runtime's optimizer may well change who gets which buffer */
};

/* Follows the CPU provider's plan for the main graph, on the sizes of the plan's latest
 * pack_infer_evaluate(). */
struct pack_short_buffer pack_infer_short_buffer(struct pack_arena *arena,
                                                 const struct pack_infer_plan *plan);

#endif
