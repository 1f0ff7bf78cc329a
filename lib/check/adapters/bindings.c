/* Each adapter's bindings against the target manifest. */
#include <string.h>

#include "check/adapters/review.h"
#include "diag/suggest.h"

struct survey {
    struct pack_lora_review *review;
    struct pack_map owners;  /* a target's id, or its weight's module, to the target */
    struct pack_map unknown; /* target ids that have been reported */
    bool *bound;             /* parallel to the targets */
    bool all_resolved;
};

static size_t module_length(const char *initializer)
{
    return strlen(initializer) - (pack_ends_with(initializer, ".weight") ? strlen(".weight") : 0);
}

static void index_owners(struct survey *survey)
{
    struct pack_lora_review *review = survey->review;
    PACK_EACH (target, review->adapters->targets) {
        if (pack_lora_is_blamed(review, target->node))
            continue;
        const char *weight = target->initializer.text;
        *pack_map_slot(review->arena, &survey->owners, weight, module_length(weight)) = target;
        pack_map_put(review->arena, &survey->owners, target->id.text, target);
    }
}

/* The target that a weight key is named after. A bare last word, such as `q_proj`, proves nothing.
 */
static const struct pack_lora_target *owner_of(const struct survey *survey, const char *key)
{
    enum {
        MOST_PARTS = 8
    };
    const struct pack_lora_target *owner = pack_map_get(&survey->owners, key);
    for (int i = 0; !owner && i < MOST_PARTS && (key = strchr(key, '.')) && strchr(++key, '.'); i++)
        owner = pack_map_get(&survey->owners, key);
    return owner;
}

static void report_unknown(struct survey *survey, const struct pack_lora_binding *binding)
{
    struct pack_lora_review *review = survey->review;
    const struct pack_node *manifest = pack_node_get(review->adapters->node, "target_manifest");
    if (!review->adapters->targets.count || manifest->tainted ||
        pack_lora_is_blamed(review, manifest) ||
        pack_map_get(&review->adapters->target_index, "") ||
        !pack_map_add(review->arena, &survey->unknown, binding->target_id.text))
        return;
    struct pack_diag *diag =
        PACK_LORA_REPORT(review, lora_unknown_target, binding->target_id.span,
                         "the binding names the target `%s`, which the manifest does not have",
                         binding->target_id.text);
    if (!pack_batch_keeps(&review->batch, diag))
        return;
    const struct pack_lora_target *owner =
        binding->weight_key.text ? owner_of(survey, binding->weight_key.text) : NULL;
    struct pack_suggestion nearest = {.wanted = binding->target_id.text};
    if (owner)
        nearest.best = owner->id.text;
    else
        PACK_EACH (target, review->adapters->targets)
            if (target->id.text)
                pack_suggest_offer(&nearest, target->id.text);
    pack_diag_suggest(review->sink, diag, &nearest);
}

static bool review_names(struct survey *survey, const struct pack_lora_binding *binding)
{
    struct pack_lora_review *review = survey->review;
    pack_lora_require_positive(review, binding->node, "rank");
    pack_lora_require_positive(review, binding->node, "alpha");
    bool has_key = pack_lora_require_text(review, binding->node, "weight_key");
    if (!pack_lora_require_text(review, binding->node, "target") || !binding->target_id.text)
        return false;
    if (!binding->target)
        report_unknown(survey, binding);
    return binding->target && has_key && binding->weight_key.text;
}

static bool is_first_use(struct survey *survey, struct pack_map *seen, const struct pack_lora *lora,
                         const struct pack_lora_binding *binding, bool by_key)
{
    struct pack_lora_review *review = survey->review;
    struct pack_name name = by_key ? binding->weight_key : binding->target_id;
    void **slot = pack_map_slot(review->arena, seen, name.text, strlen(name.text));
    const struct pack_lora_binding *first = *slot;
    if (!first) {
        *slot = (void *)binding;
        return true;
    }
    /* The odd one out is the one whose key is not named after its target. */
    struct pack_span here = name.span, there = (by_key ? first->weight_key : first->target_id).span;
    bool first_is_odd = owner_of(survey, binding->weight_key.text) == binding->target &&
                        owner_of(survey, first->weight_key.text) != first->target;
    struct pack_diag *diag = PACK_LORA_REPORT(
        review, lora_duplicate, first_is_odd ? there : here, "adapter `%s` binds the %s `%s` twice",
        lora->name.text, by_key ? "weight key" : "target", name.text);
    pack_diag_relate(review->sink, diag, first_is_odd ? here : there, "the other binding");
    pack_lora_blame(review, first->node);
    return false;
}

static void review_owners(struct survey *survey, const struct pack_lora *lora)
{
    struct pack_lora_review *review = survey->review;
    struct pack_map robbed = {0};
    PACK_EACH (binding, lora->bindings) {
        if (!pack_lora_is_usable(review, binding) ||
            pack_lora_is_blamed(review, binding->target->node))
            continue;
        const struct pack_lora_target *target = binding->target;
        const struct pack_lora_target *owner = owner_of(survey, binding->weight_key.text);
        if (!owner || owner == target ||
            pack_streq(owner->initializer.text, target->initializer.text))
            continue;
        pack_lora_blame(review, binding->node);
        pack_map_add(review->arena, &robbed, owner->id.text);
        if (!pack_map_get(&robbed, target->id.text)) /* else the second half of a swap */
            PACK_LORA_REPORT(review, lora_key_crossed, binding->weight_key.span,
                             "adapter `%s` binds target `%s` to `%s`, the factors of target `%s`",
                             lora->name.text, target->id.text, binding->weight_key.text,
                             owner->id.text);
    }
}

static void review_ort_inputs(struct pack_lora_review *review, const struct pack_lora *lora)
{
    PACK_EACH (encoding, lora->encodings) {
        if (!pack_streq(encoding->format, "ort_genai") ||
            pack_lora_is_blamed(review, encoding->node))
            continue;
        PACK_EACH (binding, lora->bindings) {
            if (!binding->target || pack_node_get(binding->target->node, "graph_inputs"))
                continue;
            pack_lora_blame(review, encoding->node);
            PACK_LORA_REPORT(review, lora_graph_inputs_needed,
                             pack_lora_span(encoding->node, "format"),
                             "adapter `%s` has an `ort_genai` encoding, but its target `%s` has no "
                             "`graph_inputs`",
                             lora->name.text, binding->target_id.text);
            return;
        }
    }
}

static void review_lora(struct survey *survey, const struct pack_lora *lora)
{
    struct pack_lora_review *review = survey->review;
    struct pack_map targets = {0}, keys = {0};
    PACK_EACH (binding, lora->bindings) {
        if (binding->target)
            survey->bound[binding->target - review->adapters->targets.items] = true;
        if (review_names(survey, binding) && is_first_use(survey, &targets, lora, binding, false) &&
            is_first_use(survey, &keys, lora, binding, true))
            continue;
        pack_lora_blame(review, binding->node);
        survey->all_resolved = false;
    }
    survey->all_resolved &= lora->bindings.count > 0;
    review_owners(survey, lora);
    review_ort_inputs(review, lora);
}

void pack_lora_review_bindings(struct pack_lora_review *review)
{
    const struct pack_adapters *adapters = review->adapters;
    struct survey survey = {.review = review,
                            .bound = PACK_NEW_ARRAY(review->arena, bool, adapters->targets.count),
                            .all_resolved = adapters->loras.count > 0};
    index_owners(&survey);
    PACK_EACH (lora, adapters->loras)
        review_lora(&survey, lora);
    pack_lora_review_pins(review);
    PACK_EACH (target, adapters->targets)
        if (survey.all_resolved && !survey.bound[target - adapters->targets.items] &&
            !pack_lora_is_blamed(review, target->node))
            PACK_LORA_REPORT(review, lora_target_unused, target->id.span,
                             "no adapter binds the target `%s`", target->id.text);
}
