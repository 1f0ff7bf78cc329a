/* Collects what a validation found, counted and left unchecked. Nothing here renders or filters. */
#ifndef PACK_DIAG_SINK_H
#define PACK_DIAG_SINK_H

#include "base/map.h"
#include "base/str.h"
#include "diag/rule.h"
#include "diag/span.h"

/* Later findings only add to the `more` of the last one kept. */
#define PACK_MAX_FINDINGS_PER_RULE 1000 /* findings of one rule that are listed */

struct pack_related {
    struct pack_span span;
    const char *message;
};

struct pack_diag {
    const struct pack_rule *rule;
    enum pack_severity severity; /* starts as the rule's; the reporter may change it */
    struct pack_span span;
    const char *message; /* the subject, its value and the right one; no full stop */
    const char *help;    /* the remedy for this case, or NULL for the rule's own */
    PACK_VEC(struct pack_related) related;
    size_t more; /* like findings that this one stands for, besides itself */
};

struct pack_tally {
    const char *what; /* a plural in snake case: "graphs", "lora_targets" */
    uint64_t count;
};

struct pack_unchecked {
    const char *what, *reason;
};

/* `struct pack_sink sink = {.arena = arena};` is empty. */
struct pack_sink {
    struct pack_arena *arena;
    PACK_VEC(struct pack_diag *) diags;
    PACK_VEC(struct pack_tally) checked;
    PACK_VEC(struct pack_unchecked) unchecked;
    bool undetermined;    /* the pack cannot be judged here, such as a newer format version */
    size_t suggest_spent; /* see diag/suggest.h */
    struct pack_map seen, per_rule;
};

/* Never NULL. A repeat of an earlier finding (rule, place and message) is dropped. */
struct pack_diag *pack_report(struct pack_sink *sink, const struct pack_rule *rule,
                              struct pack_span span, const char *format, ...) PACK_PRINTF(4, 5)
    __attribute__((returns_nonnull));

void pack_diag_help(struct pack_sink *sink, struct pack_diag *diag, const char *format, ...)
    PACK_PRINTF(3, 4);

/* Adds a second place: "declared here", or a graph's own signature. */
void pack_diag_relate(struct pack_sink *sink, struct pack_diag *diag, struct pack_span span,
                      const char *format, ...) PACK_PRINTF(4, 5);

/* Takes back a finding that a later one explains. Linear. */
void pack_sink_withdraw(struct pack_sink *sink, const struct pack_diag *diag);

/* `what` is not copied. */
void pack_count_checked(struct pack_sink *sink, const char *what, uint64_t count);

/* Lists something as not examined, once. */
void pack_not_checked(struct pack_sink *sink, const char *what, const char *reason_format, ...)
    PACK_PRINTF(3, 4);

size_t pack_sink_count(const struct pack_sink *sink, enum pack_severity severity);

/* Orders findings by file, place, rule and message. */
void pack_sink_sort(struct pack_sink *sink);

#endif
