/* What the JSON files claim, against weight files that have been found sound. */
#include <inttypes.h>
#include <string.h>

#include "check/state_layout/state.h"

static const struct pack_rule *const rule = &pack_rule_statelayout_mismatch;

/* Each tensor's bytes are in its file, so no sum can overflow. */
static void measure(const struct state_layout *layout, int64_t actual[STATE_COUNTS])
{
    for (int which = 0; which < STATE_FILES; which++) {
        PACK_EACH (tensor, layout->files[which]->tensors) {
            bool trained = which == STATE_SCORE || pack_starts_with(tensor->name, "heads.score.") ||
                           pack_starts_with(tensor->name, "scorers.score.");
            int64_t elements = (int64_t)tensor->elements;
            actual[which]++;
            actual[STATE_TENSORS]++;
            actual[STATE_PARAMETERS] += elements;
            actual[STATE_SCORE_PARAMETERS] += which == STATE_SCORE ? elements : 0;
            actual[trained ? STATE_TRAINABLE_TENSORS : STATE_FROZEN_TENSORS]++;
            actual[trained ? STATE_TRAINABLE_PARAMETERS : STATE_FROZEN_PARAMETERS] += elements;
        }
    }
}

/* Several wrong counts of one file are one finding. */
static void compare_counts(struct state_layout *layout, struct state_claim *claims,
                           const int64_t *actual)
{
    struct pack_sink *sink = layout->check->sink;
    struct pack_diag *diag = NULL;
    for (int i = 0; i < (layout->known_policy ? STATE_COUNTS : STATE_TRAINABLE_TENSORS); i++) {
        struct state_claim *claim = &claims[i];
        if (claim->value == PACK_UNKNOWN || claim->value == actual[i])
            continue;
        const char *message =
            pack_format(sink->arena, "`%s` is %" PRId64 ", but the weight files have %" PRId64,
                        claim->key, claim->value, actual[i]);
        if (diag)
            pack_diag_relate(sink, diag, claim->span, "%s", message);
        else
            diag = pack_report(sink, rule, claim->span, "%s", message);
        claim->value = PACK_UNKNOWN;
    }
}

static void check_type_order(struct state_layout *layout, const struct pack_node *config)
{
    const struct pack_node *order = pack_node_get(config, "type_order");
    const struct pack_stored_tensor *table =
        pack_map_get(&layout->tensors, "type_embedding.weight");
    int64_t rows = table ? pack_type_extent(&table->type, 0) : 0;
    if (order && (int64_t)pack_node_list_size(order) != rows)
        pack_report(layout->check->sink, rule, pack_node_key(config, "type_order")->span,
                    "`type_order` has %zu entries, but `type_embedding.weight` has %" PRId64
                    " rows",
                    pack_node_list_size(order), rows);
}

static void check_arm(struct state_layout *layout, const struct pack_node *config, const char *key)
{
    struct pack_name ours = pack_node_name_at(layout->root, key);
    struct pack_name theirs = pack_node_name_at(config, key);
    if (!ours.text || !theirs.text || pack_streq(ours.text, theirs.text))
        return;
    struct pack_diag *diag =
        pack_report(layout->check->sink, rule, ours.span, "`%s` is `%s`, but `%s` says `%s`", key,
                    ours.text, theirs.span.file, theirs.text);
    pack_diag_relate(layout->check->sink, diag, theirs.span, "stated here");
}

void pack_state_check_counts(struct state_layout *layout)
{
    int64_t actual[STATE_COUNTS] = {0};
    measure(layout, actual);
    compare_counts(layout, layout->counts, actual);

    struct state_claim claims[STATE_COUNTS];
    for (int i = 0; i < STATE_COUNTS; i++)
        claims[i] =
            pack_state_claim(pack_node_get(layout->inventory, "counts"), layout->counts[i].key);
    compare_counts(layout, claims, actual);

    const struct pack_node *config = pack_state_document(
        layout, "model_config", "decision_config.json", "the model's configuration");
    for (int i = 0; i < STATE_COUNTS; i++)
        claims[i] = pack_state_claim(i == STATE_PARAMETERS ? config : NULL, "parameters");
    compare_counts(layout, claims, actual);
    check_type_order(layout, config);
    check_arm(layout, config, "arm");
    check_arm(layout, config, "training_arm");
}

static bool has_module(const struct state_layout *layout, const char *module)
{
    for (int which = 0; which < STATE_FILES; which++) {
        bool in_encoder = pack_starts_with(module, "encoder.");
        const char *prefix = pack_format(layout->check->arena, "%s.",
                                         module + (in_encoder ? strlen("encoder.") : 0));
        PACK_EACH (tensor, layout->files[which]->tensors) {
            if (in_encoder == (which == STATE_ENCODER) && pack_starts_with(tensor->name, prefix))
                return true;
        }
    }
    return false;
}

/* A storage note reads "module + module; prose". */
static void check_storage(struct state_layout *layout, const char *key)
{
    const size_t most_modules = 16;
    struct pack_name note = pack_node_name_at(layout->root, key);
    if (!note.text)
        return;
    char *rest = pack_strndup(layout->check->arena, note.text, strcspn(note.text, ";"));
    char *module;
    for (size_t i = 0; i < most_modules && (module = strtok_r(rest, " +", &rest)); i++) {
        if (strpbrk(module, "._") && !has_module(layout, module))
            pack_report(layout->check->sink, rule, note.span,
                        "`%s` names `%s`, but no tensor is under it", key, module);
    }
}

void pack_state_check_labels(struct state_layout *layout)
{
    check_storage(layout, "embedding_storage");
    check_storage(layout, "shared_encoder_storage");
    check_storage(layout, "integrated_choice_storage");
    /* The map has as many entries as the score file has tensors, so this makes the names equal. */
    PACK_EACH_ENTRY (to, from, layout->copies) {

        const struct pack_stored_tensor *copy = pack_map_get(&layout->tensors, to->text);
        const struct pack_stored_tensor *source = pack_map_get(&layout->tensors, from->text);
        const struct pack_node *absent = !copy ? to : !source ? from : NULL;
        if (absent)
            pack_report(layout->check->sink, rule, absent->span,
                        "the copy map names `%s`, which no weight file holds", absent->text);
        else if (copy->elements != source->elements)
            pack_report(layout->check->sink, rule, from->span, "`%s` is %s, but its source is %s",
                        to->text, pack_type_format(layout->check->arena, &copy->type),
                        pack_type_format(layout->check->arena, &source->type));
    }
}
