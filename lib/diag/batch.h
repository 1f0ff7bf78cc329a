/* Like findings about one thing, such as a graph. A few of one rule are likely to be separate
 * mistakes, and all show. Many have one cause, so the first stands for the rest. */
#ifndef PACK_DIAG_BATCH_H
#define PACK_DIAG_BATCH_H

#include "diag/sink.h"

/* `struct pack_batch batch = {.sink = sink};` is empty. */
struct pack_batch {
    struct pack_sink *sink;
    const char *subject; /* the file that its findings are about, or NULL for their spans' */
    PACK_VEC(struct pack_cause *) causes; /* one for each rule */
};

struct pack_diag *pack_batch_add(struct pack_batch *batch, const struct pack_rule *rule,
                                 struct pack_span span, const char *format, ...) PACK_PRINTF(4, 5)
    __attribute__((returns_nonnull));

/* The same, but the arguments are evaluated only for a finding that may be shown. */
#define PACK_BATCH_ADD(batch, rule, span, ...)                                                     \
    (pack_batch_is_full(batch, rule) ? pack_batch_add(batch, rule, span, "%s", "")                 \
                                     : pack_batch_add(batch, rule, span, __VA_ARGS__))
bool pack_batch_is_full(const struct pack_batch *batch, const struct pack_rule *rule);

bool pack_batch_has(const struct pack_batch *batch, const struct pack_rule *rule);

#endif
