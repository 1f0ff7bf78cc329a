/* The counts against each other. A count that is part of a finding takes part in no later one. */
#include <inttypes.h>

#include "base/number.h"
#include "check/state_layout/state.h"

static void check_sum(struct state_layout *layout, enum state_count whole,
                      const enum state_count *parts, size_t count)
{
    struct pack_check *check = layout->check;
    struct state_claim *total = &layout->counts[whole];
    struct pack_buffer terms = {.arena = check->arena};
    int64_t sum = 0;
    bool fits = true;
    for (size_t i = 0; i < count; i++) {
        const struct state_claim *part = &layout->counts[parts[i]];
        if (part->value == PACK_UNKNOWN)
            return;
        fits = fits && pack_add_fits(sum, part->value, &sum);
        pack_buffer_printf(&terms, "%s`%s`", i ? " + " : "", part->key);
    }
    if (total->value == PACK_UNKNOWN || (fits && sum == total->value))
        return;
    struct pack_diag *diag =
        pack_report(check->sink, &pack_rule_statelayout_count_contradiction, total->span,
                    "`%s` is %" PRId64 ", but %s %s", total->key, total->value, terms.data,
                    fits ? pack_format(check->arena, "is %" PRId64, sum) : "overflows");
    total->value = PACK_UNKNOWN;
    for (size_t i = 0; i < count; i++) {
        struct state_claim *part = &layout->counts[parts[i]];
        pack_diag_relate(check->sink, diag, part->span, "`%s` is %" PRId64, part->key, part->value);
        part->value = PACK_UNKNOWN;
    }
}

static void check_order(struct state_layout *layout, enum state_count lesser,
                        enum state_count greater)
{
    struct state_claim *small = &layout->counts[lesser], *large = &layout->counts[greater];
    if (large->value == PACK_UNKNOWN || small->value <= large->value)
        return;
    pack_report(layout->check->sink, &pack_rule_statelayout_count_contradiction, small->span,
                "`%s` is %" PRId64 ", more than `%s`, which is %" PRId64, small->key, small->value,
                large->key, large->value);
    small->value = large->value = PACK_UNKNOWN;
}

static void check_map_size(struct state_layout *layout)
{
    struct state_claim *score = &layout->counts[STATE_SCORE];
    if (!layout->copies || score->value == PACK_UNKNOWN ||
        (uint64_t)score->value == layout->copies->count)
        return;
    struct pack_sink *sink = layout->check->sink;
    struct pack_diag *diag =
        pack_report(sink, &pack_rule_statelayout_count_contradiction,
                    pack_node_key(layout->root, "score_suffix_copy_map")->span,
                    "`score_suffix_copy_map` has %zu entries, but `%s` is %" PRId64,
                    layout->copies->count, score->key, score->value);
    pack_diag_relate(sink, diag, score->span, "counted here");
    layout->copies = NULL;
}

void pack_state_check_sums(struct state_layout *layout)
{
    static const enum state_count files[] = {STATE_ENCODER, STATE_CHOICE, STATE_SCORE, STATE_HEADS};
    static const enum state_count tensors[] = {STATE_FROZEN_TENSORS, STATE_TRAINABLE_TENSORS};
    static const enum state_count parameters[] = {STATE_FROZEN_PARAMETERS,
                                                  STATE_TRAINABLE_PARAMETERS};
    check_sum(layout, STATE_PARAMETERS, parameters, PACK_COUNT_OF(parameters));
    check_sum(layout, STATE_TENSORS, tensors, PACK_COUNT_OF(tensors));
    check_sum(layout, STATE_TENSORS, files, PACK_COUNT_OF(files));
    check_map_size(layout);
    check_order(layout, STATE_SCORE, STATE_TENSORS);
    check_order(layout, STATE_SCORE_PARAMETERS, STATE_PARAMETERS);
    check_order(layout, STATE_TENSORS, STATE_PARAMETERS);
    check_order(layout, STATE_SCORE, STATE_SCORE_PARAMETERS);
    check_order(layout, STATE_FROZEN_TENSORS, STATE_FROZEN_PARAMETERS);
    check_order(layout, STATE_TRAINABLE_TENSORS, STATE_TRAINABLE_PARAMETERS);
}
