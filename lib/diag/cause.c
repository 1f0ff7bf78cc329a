/* One finding per cause: the first symptom is reported, and later ones are folded into it. */
#include <string.h>

#include "diag/batch.h"

enum {
    MOST_APART = 3,   /* like findings of a batch that show separately */
    MOST_RELATED = 3, /* later symptoms whose places are shown */
};

enum folding {
    FOLD_AS_PLACES,
    FOLD_AS_REPEATS,
    FOLD_IF_MANY,
};

struct pack_cause {
    const char *key;
    size_t symptoms;
    struct pack_diag *shown[MOST_APART]; /* the first is NULL if the cause has no finding */
    struct pack_buffer message;          /* of the first, with the count of other places */
    size_t plain_length;                 /* of that message, without the count */
    struct pack_diag folded;             /* handed out for each later symptom */
};

static struct pack_cause *cause_named(struct pack_sink *sink, const char *key)
{
    struct pack_cause *cause = pack_map_get(&sink->causes, key);
    if (!cause) {
        cause = PACK_NEW(sink->arena, struct pack_cause);
        cause->key = pack_strdup(sink->arena, key);
        pack_map_put(sink->arena, &sink->causes, cause->key, cause);
    }
    return cause;
}

static void add_place(struct pack_sink *sink, struct pack_cause *cause, struct pack_span span,
                      const char *format, va_list args) PACK_PRINTF(4, 0);

static void add_place(struct pack_sink *sink, struct pack_cause *cause, struct pack_span span,
                      const char *format, va_list args)
{
    struct pack_diag *first = cause->shown[0];
    /* A YAML anchor shows one place many times. */
    if (span.line == first->span.line && span.column == first->span.column)
        return;
    size_t others = cause->symptoms++;
    if (others <= MOST_RELATED)
        pack_diag_relate(sink, first, span, "%s", pack_vformat(sink->arena, format, args));
    if (others == 1) {
        cause->message.arena = sink->arena;
        pack_buffer_puts(&cause->message, first->message);
        cause->plain_length = cause->message.length;
    }
    cause->message.length = cause->plain_length;
    pack_buffer_printf(&cause->message, " (and likewise in %zu more place%s)", others,
                       pack_plural(others));
    first->message = cause->message.data;
}

static void add_repeat(struct pack_sink *sink, struct pack_cause *cause)
{
    for (size_t i = 1; i < MOST_APART && cause->shown[i]; i++) {
        pack_sink_withdraw(sink, cause->shown[i]);
        cause->shown[i] = NULL;
        cause->shown[0]->more++;
    }
    cause->shown[0]->more++;
    cause->symptoms++;
}

static struct pack_diag *add_symptom(struct pack_sink *sink, struct pack_cause *cause,
                                     enum folding folding, const struct pack_rule *rule,
                                     struct pack_span span, const char *format, va_list args)
    PACK_PRINTF(6, 0);

static struct pack_diag *add_symptom(struct pack_sink *sink, struct pack_cause *cause,
                                     enum folding folding, const struct pack_rule *rule,
                                     struct pack_span span, const char *format, va_list args)
{
    if (cause->symptoms < (folding == FOLD_IF_MANY ? MOST_APART : 1)) {
        struct pack_diag *diag =
            pack_report(sink, rule, span, "%s", pack_vformat(sink->arena, format, args));
        diag->cause = cause->key;
        return cause->shown[cause->symptoms++] = diag;
    }
    if (cause->shown[0] && folding == FOLD_AS_PLACES)
        add_place(sink, cause, span, format, args);
    else if (cause->shown[0])
        add_repeat(sink, cause);
    cause->folded = (struct pack_diag){
        .rule = rule, .message = "", .is_folded = true, .folded_into = cause->shown[0]};
    return &cause->folded;
}

struct pack_diag *pack_report_cause(struct pack_sink *sink, const char *cause,
                                    const struct pack_rule *rule, struct pack_span span,
                                    const char *format, ...)
{
    if (!cause)
        cause = pack_format(sink->arena, "%s %s:%u:%u", rule->id, span.file ? span.file : "",
                            span.line, span.column);
    va_list args;
    va_start(args, format);
    struct pack_diag *diag =
        add_symptom(sink, cause_named(sink, cause), FOLD_AS_PLACES, rule, span, format, args);
    va_end(args);
    return diag;
}

struct pack_diag *pack_report_repeat(struct pack_sink *sink, const char *cause,
                                     const struct pack_rule *rule, struct pack_span span,
                                     const char *format, ...)
{
    va_list args;
    va_start(args, format);
    struct pack_diag *diag =
        add_symptom(sink, cause_named(sink, cause), FOLD_AS_REPEATS, rule, span, format, args);
    va_end(args);
    return diag;
}

const char *pack_cause_in(struct pack_sink *sink, const char *kind, const void *thing)
{
    return pack_format(sink->arena, "%s %p", kind, thing);
}

bool pack_cause_explain(struct pack_sink *sink, const char *cause)
{
    struct pack_cause *known = cause_named(sink, cause);
    bool is_new = known->symptoms == 0;
    known->symptoms += is_new;
    return is_new;
}

bool pack_cause_is_explained(const struct pack_sink *sink, const char *cause)
{
    return pack_map_get(&sink->causes, cause) != NULL;
}

void pack_cause_explain_at(struct pack_sink *sink, const void *address)
{
    const void **key = PACK_NEW(sink->arena, const void *);
    *key = address;
    *pack_map_slot(sink->arena, &sink->causes, key, sizeof *key) = key;
}

bool pack_cause_is_explained_at(const struct pack_sink *sink, const void *address)
{
    return pack_map_get_bytes(&sink->causes, &address, sizeof address) != NULL;
}

struct pack_diag *pack_cause_finding(const struct pack_sink *sink, const char *cause)
{
    const struct pack_cause *known = pack_map_get(&sink->causes, cause);
    return known ? known->shown[0] : NULL;
}

void pack_diag_fold(struct pack_sink *sink, struct pack_diag *into, struct pack_diag *symptom)
{
    if (!symptom || into->is_folded)
        return;
    pack_diag_relate(sink, into, symptom->span, "%s", symptom->message);
    pack_sink_withdraw(sink, symptom);
}

static struct pack_cause *batch_cause(const struct pack_batch *batch, const struct pack_rule *rule)
{
    PACK_EACH (cause, batch->causes)
        if ((*cause)->shown[0]->rule == rule)
            return *cause;
    return NULL;
}

struct pack_diag *pack_batch_add(struct pack_batch *batch, const struct pack_rule *rule,
                                 struct pack_span span, const char *format, ...)
{
    struct pack_sink *sink = batch->sink;
    struct pack_cause *cause = batch_cause(batch, rule);
    if (!cause) {
        cause = PACK_NEW(sink->arena, struct pack_cause);
        PACK_APPEND(sink->arena, batch->causes, cause);
    }
    va_list args;
    va_start(args, format);
    struct pack_diag *diag = add_symptom(sink, cause, FOLD_IF_MANY, rule, span, format, args);
    va_end(args);
    if (batch->subject)
        diag->subject.file = batch->subject;
    return diag;
}

bool pack_batch_is_full(const struct pack_batch *batch, const struct pack_rule *rule)
{
    const struct pack_cause *cause = batch_cause(batch, rule);
    return cause && cause->symptoms >= MOST_APART;
}

bool pack_batch_has(const struct pack_batch *batch, const struct pack_rule *rule)
{
    return batch_cause(batch, rule) != NULL;
}
