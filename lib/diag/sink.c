#include "diag/sink.h"

#include <string.h>

struct rule_state {
    size_t kept;
    struct pack_diag *last;
    struct pack_diag discarded; /* handed out, and never shown, once the rule is full */
};

static struct rule_state *state_of(struct pack_sink *sink, const struct pack_rule *rule)
{
    void **slot = pack_map_slot(sink->arena, &sink->per_rule, rule->id, strlen(rule->id));
    if (!*slot)
        *slot = PACK_NEW(sink->arena, struct rule_state);
    return *slot;
}

static struct pack_span own_span(struct pack_sink *sink, struct pack_span span)
{
    span.file = span.file ? pack_strdup(sink->arena, span.file) : NULL;
    return span;
}

struct pack_diag *pack_report(struct pack_sink *sink, const struct pack_rule *rule,
                              struct pack_span span, const char *format, ...)
{
    struct rule_state *state = state_of(sink, rule);
    if (state->kept == PACK_MAX_FINDINGS_PER_RULE) {
        state->last->more++;
        state->discarded = (struct pack_diag){.rule = rule, .message = "", .is_folded = true};
        return &state->discarded;
    }
    struct pack_diag *diag = PACK_NEW(sink->arena, struct pack_diag);
    *diag = (struct pack_diag){.rule = rule, .severity = rule->severity};
    diag->span = own_span(sink, span);
    diag->subject.file = diag->span.file;
    va_list args;
    va_start(args, format);
    diag->message = pack_vformat(sink->arena, format, args);
    va_end(args);

    const char *identity =
        pack_format(sink->arena, "%s %s:%u:%u %s", rule->id, span.file ? span.file : "", span.line,
                    span.column, diag->message);
    if (pack_map_add(sink->arena, &sink->seen, identity)) {
        PACK_APPEND(sink->arena, sink->diags, diag);
        state->kept++;
        state->last = diag;
    } else {
        diag->is_folded = true;
    }
    return diag;
}

struct pack_diag *pack_diag_about(struct pack_sink *sink, struct pack_diag *diag, const char *file,
                                  const char *name)
{
    diag->subject.file = file ? pack_strdup(sink->arena, file) : NULL;
    diag->subject.name = name ? pack_strdup(sink->arena, name) : NULL;
    return diag;
}

void pack_diag_edit(struct pack_sink *sink, struct pack_diag *diag, struct pack_span span,
                    const char *format, ...)
{
    va_list args;
    va_start(args, format);
    struct pack_edit edit = {own_span(sink, span), pack_vformat(sink->arena, format, args)};
    va_end(args);
    struct pack_diag *shown = diag->folded_into ? diag->folded_into : diag;
    PACK_APPEND(sink->arena, shown->edits, edit);
}

void pack_diag_help(struct pack_sink *sink, struct pack_diag *diag, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    diag->help = pack_vformat(sink->arena, format, args);
    va_end(args);
}

void pack_diag_relate(struct pack_sink *sink, struct pack_diag *diag, struct pack_span span,
                      const char *format, ...)
{
    va_list args;
    va_start(args, format);
    struct pack_related related = {own_span(sink, span), pack_vformat(sink->arena, format, args)};
    va_end(args);
    PACK_APPEND(sink->arena, diag->related, related);
}

void pack_sink_withdraw(struct pack_sink *sink, struct pack_diag *diag)
{
    if (diag->is_folded)
        return;
    size_t at = sink->diags.count - 1;
    while (sink->diags.items[at] != diag)
        at--;
    sink->diags.count--;
    memmove(&sink->diags.items[at], &sink->diags.items[at + 1],
            (sink->diags.count - at) * sizeof *sink->diags.items);
    state_of(sink, diag->rule)->kept--;
    diag->is_folded = true;
}

struct pack_diag *pack_sink_find(const struct pack_sink *sink, const struct pack_rule *rule,
                                 const char *file, const char *name)
{
    PACK_EACH (diag, sink->diags) {
        if ((*diag)->rule == rule && pack_streq((*diag)->subject.file, file) &&
            (!name || pack_streq((*diag)->subject.name, name)))
            return *diag;
    }
    return NULL;
}

void pack_count_checked(struct pack_sink *sink, const char *what, uint64_t count)
{
    PACK_EACH (tally, sink->checked) {
        if (pack_streq(tally->what, what)) {
            tally->count += count;
            return;
        }
    }
    PACK_APPEND(sink->arena, sink->checked, (struct pack_tally){what, count});
}

void pack_not_checked(struct pack_sink *sink, const char *what, const char *reason_format, ...)
{
    va_list args;
    va_start(args, reason_format);
    const char *reason = pack_vformat(sink->arena, reason_format, args);
    va_end(args);
    if (pack_map_add(sink->arena, &sink->seen, pack_format(sink->arena, "?%s\n%s", what, reason))) {
        struct pack_unchecked entry = {pack_strdup(sink->arena, what), reason};
        PACK_APPEND(sink->arena, sink->unchecked, entry);
    }
}

size_t pack_sink_count(const struct pack_sink *sink, enum pack_severity severity)
{
    size_t count = 0;
    PACK_EACH (diag, sink->diags)
        count += (*diag)->severity == severity;
    return count;
}

static int compare_diags(const void *left, const void *right)
{
    const struct pack_diag *a = *(struct pack_diag *const *)left;
    const struct pack_diag *b = *(struct pack_diag *const *)right;
    int order = strcmp(a->span.file ? a->span.file : "", b->span.file ? b->span.file : "");
    if (order)
        return order;
    if (a->span.line != b->span.line)
        return a->span.line < b->span.line ? -1 : 1;
    if (a->span.column != b->span.column)
        return a->span.column < b->span.column ? -1 : 1;
    order = strcmp(a->rule->id, b->rule->id);
    return order ? order : strcmp(a->message, b->message);
}

void pack_sink_sort(struct pack_sink *sink)
{
    PACK_SORT(sink->diags, compare_diags);
}
