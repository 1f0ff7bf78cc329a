/* What the known training policy leads one to expect of a layout that has no contradiction. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "check/state_layout/state.h"

static const struct pack_rule *const rule = &pack_rule_statelayout_unexpected;

/* Every layer has the same tensors, but the first has no norm before its attention. */
static void check_tails(struct state_layout *layout)
{
    static const char *const tails[] = {"attn_norm", "attn.Wqkv", "attn.Wo",
                                        "mlp_norm",  "mlp.Wi",    "mlp.Wo"};
    struct pack_check *check = layout->check;
    struct pack_strings wanted = {0};
    PACK_APPEND(check->arena, wanted, "score_final_norm.weight");
    for (int64_t layer = 0; layer < layout->copied_layers; layer++) {
        for (size_t i = layer == 0; i < PACK_COUNT_OF(tails); i++)
            PACK_APPEND(
                check->arena, wanted,
                pack_format(check->arena, "score_blocks.%" PRId64 ".%s.weight", layer, tails[i]));
    }
    struct pack_span span = pack_node_key(layout->root, "score_suffix_copy_map")->span;
    PACK_EACH (name, wanted) {
        if (!pack_node_key(layout->copies, *name)) {
            pack_report(check->sink, rule, span, "the copy map has no `%s`", *name);
            return;
        }
    }
    if (wanted.count != layout->copies->count)
        pack_report(check->sink, rule, span,
                    "the copy map has %zu entries, expected %zu for %" PRId64 " layers",
                    layout->copies->count, wanted.count, layout->copied_layers);
}

static void check_label(struct state_layout *layout, const char *key)
{
    struct pack_name label = pack_node_name_at(layout->root, key);
    const char *digits = label.text ? strpbrk(label.text, PACK_DIGITS) : NULL;
    if (digits && strtoll(digits, NULL, 10) != layout->copied_layers)
        pack_report(layout->check->sink, rule, label.span,
                    "`%s` is `%s`, but the copy map has %" PRId64 " layers", key, label.text,
                    layout->copied_layers);
}

static bool expect(struct state_layout *layout, enum state_count which, bool holds,
                   const char *expectation)
{
    const struct state_claim *claim = &layout->counts[which];
    if (!holds)
        pack_report(layout->check->sink, rule, claim->span, "`%s` is %" PRId64 ", expected %s",
                    claim->key, claim->value, expectation);
    return holds;
}

static bool is_whole(long double value)
{
    return value >= 1 && value == floorl(value);
}

/* With hidden size H, inner size I, L layers and vocabulary V, a head has 25H² + 30H + 1
 * parameters, a stack L(4H² + 3HI + 2H), and the embeddings (V + 4)H. */
static void check_sizes(struct state_layout *layout)
{
    const struct state_claim *counts = layout->counts;
    long double stack = counts[STATE_SCORE_PARAMETERS].value;
    long double trainable = counts[STATE_TRAINABLE_PARAMETERS].value;
    long double hidden = (sqrtl(fmaxl(trainable - stack + 8, 0)) - 3) / 5;
    if (!expect(layout, STATE_TRAINABLE_PARAMETERS, is_whole(hidden),
                "the score stack and one head of a whole hidden size"))
        return;
    long double inner = (stack / layout->copied_layers / hidden - 4 * hidden - 2) / 3;
    long double vocabulary = (counts[STATE_PARAMETERS].value - 3 * trainable) / hidden - 4;
    if (expect(layout, STATE_SCORE_PARAMETERS, is_whole(inner), "layers of a whole inner size"))
        expect(layout, STATE_PARAMETERS, is_whole(vocabulary),
               "three stacks, three heads and a whole vocabulary");
}

void pack_state_check_architecture(struct state_layout *layout)
{
    const struct state_claim *counts = layout->counts;
    struct pack_arena *arena = layout->check->arena;
    check_tails(layout);
    check_label(layout, "arm");
    check_label(layout, "training_arm");
    check_label(layout, "trainability_policy");

    int64_t score = counts[STATE_SCORE].value, heads = counts[STATE_HEADS].value;
    int64_t head = counts[STATE_TRAINABLE_TENSORS].value - score;
    bool others_frozen =
        pack_node_bool(pack_node_get(layout->root, "type_embedding_frozen"), false) &&
        pack_node_bool(pack_node_get(layout->root, "choice_and_noul_heads_frozen"), false);
    if (expect(layout, STATE_CHOICE, counts[STATE_CHOICE].value == score,
               pack_format(arena, "as many as `score_suffix_tensors`, %" PRId64, score)) &&
        expect(layout, STATE_ENCODER, counts[STATE_ENCODER].value - 2 == score,
               pack_format(arena, "two more than `score_suffix_tensors`, %" PRId64, score)) &&
        expect(layout, STATE_TRAINABLE_TENSORS, head >= 0,
               pack_format(arena, "at least `score_suffix_tensors`, %" PRId64, score)) &&
        others_frozen) {
        expect(layout, STATE_HEADS, heads % 3 == 1 && heads / 3 == head,
               pack_format(arena,
                           "three heads of %" PRId64
                           " tensors, like the trainable one, and the type embedding",
                           head));
        check_sizes(layout);
    }
}
