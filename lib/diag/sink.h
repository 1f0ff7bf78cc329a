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

/* What a finding is about, which need not be where it points: a finding about a graph points at
 * the line of the manifest that names that graph. */
struct pack_subject {
    const char *file; /* relative to the pack; starts as the span's */
    const char *name; /* of a port, value, node or key in that file, or NULL */
};

/* Replaces the bytes of `span` with `text`. In a finding, `span` is a scalar of a document, and its
 * anchor and quotes stay. */
struct pack_edit {
    struct pack_span span;
    const char *text;
};

struct pack_diag {
    const struct pack_rule *rule;
    enum pack_severity severity; /* starts as the rule's; the reporter may change it */
    struct pack_span span;
    const char *message; /* the subject, its value and the right one; no full stop */
    const char *help;    /* the remedy for this case, or NULL for the rule's own */
    struct pack_subject subject;
    const char *cause; /* see pack_report_cause(); or NULL */
    PACK_VEC(struct pack_related) related;
    PACK_VEC(struct pack_edit) edits; /* a remedy that is beyond doubt */
    size_t more;                      /* like findings that this one stands for, besides itself */
    struct pack_diag *folded_into;    /* the finding that takes its edits, or NULL */
    bool is_folded;                   /* into another: it may be written to, but is never shown */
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
    struct pack_map seen, per_rule, causes;
};

/* Never NULL. A repeat of an earlier finding (rule, place and message) is dropped. */
struct pack_diag *pack_report(struct pack_sink *sink, const struct pack_rule *rule,
                              struct pack_span span, const char *format, ...) PACK_PRINTF(4, 5)
    __attribute__((returns_nonnull));

/* One finding per cause (diag/cause.c). A cause is any text that identifies one defect of the pack,
 * and is never shown. Its first symptom becomes a finding, and later ones are folded into that: as
 * related places by the first function, and as a count by the second. For the first, a NULL cause
 * stands for the rule at that place. */
struct pack_diag *pack_report_cause(struct pack_sink *sink, const char *cause,
                                    const struct pack_rule *rule, struct pack_span span,
                                    const char *format, ...) PACK_PRINTF(5, 6)
    __attribute__((returns_nonnull));
struct pack_diag *pack_report_repeat(struct pack_sink *sink, const char *cause,
                                     const struct pack_rule *rule, struct pack_span span,
                                     const char *format, ...) PACK_PRINTF(5, 6)
    __attribute__((returns_nonnull));

/* A cause: a kind of defect in one thing. */
const char *pack_cause_in(struct pack_sink *sink, const char *kind, const void *thing);

/* Records that some finding explains the cause, so that its other symptoms are dropped. Returns
 * whether the cause is new. */
bool pack_cause_explain(struct pack_sink *sink, const char *cause);
bool pack_cause_is_explained(const struct pack_sink *sink, const char *cause);

/* The same two for a cause that is identified by an address. */
void pack_cause_explain_at(struct pack_sink *sink, const void *address);
bool pack_cause_is_explained_at(const struct pack_sink *sink, const void *address);

/* The finding that a cause was reported as, or NULL. */
struct pack_diag *pack_cause_finding(const struct pack_sink *sink, const char *cause);

/* Makes an earlier finding, which may be NULL, a related place of the one that explains it. */
void pack_diag_fold(struct pack_sink *sink, struct pack_diag *into, struct pack_diag *symptom);

/* The first finding of a rule about `file`, and about `name` unless that is NULL. Linear. */
struct pack_diag *pack_sink_find(const struct pack_sink *sink, const struct pack_rule *rule,
                                 const char *file, const char *name);

/* Sets the subject. Both texts are copied, and `name` may be NULL. Returns `diag`. */
struct pack_diag *pack_diag_about(struct pack_sink *sink, struct pack_diag *diag, const char *file,
                                  const char *name);

void pack_diag_edit(struct pack_sink *sink, struct pack_diag *diag, struct pack_span span,
                    const char *format, ...) PACK_PRINTF(4, 5);

void pack_diag_help(struct pack_sink *sink, struct pack_diag *diag, const char *format, ...)
    PACK_PRINTF(3, 4);

/* Adds a second place: "declared here", or a graph's own signature. */
void pack_diag_relate(struct pack_sink *sink, struct pack_diag *diag, struct pack_span span,
                      const char *format, ...) PACK_PRINTF(4, 5);

/* Takes back a finding that a later one explains. Linear. */
void pack_sink_withdraw(struct pack_sink *sink, struct pack_diag *diag);

/* `what` is not copied. */
void pack_count_checked(struct pack_sink *sink, const char *what, uint64_t count);

/* Lists something as not examined, once. */
void pack_not_checked(struct pack_sink *sink, const char *what, const char *reason_format, ...)
    PACK_PRINTF(3, 4);

size_t pack_sink_count(const struct pack_sink *sink, enum pack_severity severity);

/* Orders findings by file, place, rule and message. */
void pack_sink_sort(struct pack_sink *sink);

#endif
