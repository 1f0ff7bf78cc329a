/* Folds many findings of one rule into one. */
#include "diag/batch.h"

enum {
    MOST_SEPARATE = 3
};

struct pack_batch_group {
    struct pack_diag held[MOST_SEPARATE];
    size_t count;
};

static struct pack_batch_group *group_of(const struct pack_batch *batch,
                                         const struct pack_rule *rule)
{
    PACK_EACH (group, batch->groups)
        if ((*group)->held[0].rule == rule)
            return *group;
    return NULL;
}

struct pack_diag *pack_batch_add(struct pack_batch *batch, const struct pack_rule *rule,
                                 struct pack_span span, const char *format, ...)
{
    struct pack_arena *arena = batch->sink->arena;
    struct pack_batch_group *group = group_of(batch, rule);
    if (!group) {
        group = PACK_NEW(arena, struct pack_batch_group);
        PACK_APPEND(arena, batch->groups, group);
    }
    bool kept = group->count < MOST_SEPARATE;
    struct pack_diag *diag = kept ? &group->held[group->count] : &batch->discarded;
    group->count++;
    *diag = (struct pack_diag){.rule = rule, .severity = rule->severity, .span = span};
    if (kept) {
        va_list args;
        va_start(args, format);
        diag->message = pack_vformat(arena, format, args);
        va_end(args);
    }
    return diag;
}

bool pack_batch_is_full(const struct pack_batch *batch, const struct pack_rule *rule)
{
    const struct pack_batch_group *group = group_of(batch, rule);
    return group && group->count >= MOST_SEPARATE;
}

bool pack_batch_keeps(const struct pack_batch *batch, const struct pack_diag *diag)
{
    return diag != &batch->discarded;
}

bool pack_batch_has(const struct pack_batch *batch, const struct pack_rule *rule)
{
    return group_of(batch, rule) != NULL;
}

static void release(struct pack_sink *sink, const struct pack_diag *held, size_t more)
{
    struct pack_diag *diag = pack_report(sink, held->rule, held->span, "%s", held->message);
    diag->severity = held->severity;
    diag->help = held->help;
    diag->related = held->related;
    diag->more += more;
}

void pack_batch_flush(struct pack_batch *batch)
{
    PACK_EACH (item, batch->groups) {
        const struct pack_batch_group *group = *item;
        if (group->count > MOST_SEPARATE)
            release(batch->sink, &group->held[0], group->count - 1);
        else
            for (size_t i = 0; i < group->count; i++)
                release(batch->sink, &group->held[i], 0);
    }
    batch->groups.count = 0;
}
