/* The copy map on its own: each score tensor starts as its own counterpart in the encoder. */
#include <inttypes.h>
#include <string.h>

#include "check/state_layout/state.h"

struct copy {
    const struct pack_node *to, *from;
    int64_t to_layer, from_layer; /* PACK_UNKNOWN for the final norm */
};

struct copies {
    struct copy *items;
    size_t count, capacity;
};

static const char *tail_of(const char *name, const char *layers, const char *norm, int64_t *layer)
{
    *layer = PACK_UNKNOWN;
    return pack_starts_with(name, norm) ? name + strlen(norm)
                                        : pack_state_layer(name, layers, layer);
}

static bool read_copy(struct pack_sink *sink, struct copy *copy)
{
    const struct pack_rule *rule = &pack_rule_statelayout_copy_map;
    const char *to = copy->to->text, *from = copy->from->text;
    const char *to_tail = tail_of(to, "score_blocks.", "score_final_norm.", &copy->to_layer);
    const char *from_tail =
        tail_of(from, "encoder.layers.", "encoder.final_norm.", &copy->from_layer);
    if (!to_tail)
        pack_report(sink, rule, copy->to->span,
                    "destination `%s` is in neither `score_blocks` nor `score_final_norm`", to);
    else if (!from_tail)
        pack_report(sink, rule, copy->from->span,
                    "source `%s` is in neither `encoder.layers` nor `encoder.final_norm`", from);
    else if (!pack_streq(to_tail, from_tail) || (copy->to_layer < 0) != (copy->from_layer < 0))
        pack_report(sink, rule, copy->from->span, "`%s` is copied from `%s`, a different tensor",
                    to, from);
    else
        return true;
    return false;
}

/* The distance between source and destination layers that most entries have, if most have one. */
static int64_t usual_shift(const struct copies *copies)
{
    int64_t shift = 0, lead = 0;
    PACK_EACH (copy, *copies) {
        if (lead == 0)
            shift = copy->from_layer - copy->to_layer;
        lead += shift == copy->from_layer - copy->to_layer ? 1 : -1;
    }
    return shift;
}

static int by_source_layer(const void *left, const void *right)
{
    const struct copy *a = left, *b = right;
    if (a->from_layer != b->from_layer)
        return a->from_layer < b->from_layer ? -1 : 1;
    return pack_strings_compare(&a->to->text, &b->to->text);
}

static bool check_layers(struct state_layout *layout, struct copies *copies)
{
    struct pack_sink *sink = layout->check->sink;
    PACK_SORT(*copies, by_source_layer);
    int64_t first = layout->shared_layers;
    if (first == PACK_UNKNOWN)
        first = copies->count ? copies->items[0].from_layer : 0;
    int64_t next = first;
    PACK_EACH (copy, *copies) {
        if (copy->from_layer != next && (next == first || copy->from_layer != next - 1)) {
            pack_report(sink, &pack_rule_statelayout_copy_map, copy->from->span,
                        "encoder layer %" PRId64 " is copied where layer %" PRId64
                        " is due: sources run from `score_shared_prefix_layers` without gaps",
                        copy->from_layer, next);
            return false;
        }
        next = copy->from_layer + 1;
    }
    layout->copied_layers = next - first;
    return true;
}

/* With equal tails and one shift, no two entries can share a source or chain into each other. */
void pack_state_check_copies(struct state_layout *layout)
{
    struct pack_check *check = layout->check;
    struct copies copies = {0};
    bool sound = true;
    PACK_EACH_ENTRY (to, from, layout->copies) {
        struct copy copy = {.to = to, .from = from};
        if (!read_copy(check->sink, &copy))
            sound = false;
        else if (copy.to_layer != PACK_UNKNOWN)
            PACK_APPEND(check->arena, copies, copy);
    }
    int64_t shift = layout->shared_layers == 0 ? 0 : usual_shift(&copies);
    PACK_EACH (copy, copies) {
        if (copy->from_layer - copy->to_layer != shift) {
            pack_report(check->sink, &pack_rule_statelayout_copy_map, copy->from->span,
                        "`%s` is copied from `%s`, expected layer %" PRId64, copy->to->text,
                        copy->from->text, copy->to_layer + shift);
            sound = false;
        }
    }
    if (!sound || !check_layers(layout, &copies))
        layout->copies = NULL;
}
