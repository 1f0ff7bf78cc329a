/* Each adapter's bindings against the target manifest. */
#include <string.h>

#include "check/adapters/checker.h"
#include "diag/suggest.h"

enum {
    MOST_PARTS = 8 /* that a weight key may have before the name of its module */
};

struct survey {
    struct pack_lora_checker *checker;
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
    struct pack_lora_checker *checker = survey->checker;
    PACK_EACH (target, checker->adapters->targets) {
        if (pack_lora_is_blamed(checker, target->node))
            continue;
        const char *weight = target->initializer.text;
        *pack_map_slot(checker->arena, &survey->owners, weight, module_length(weight)) = target;
        pack_map_put(checker->arena, &survey->owners, target->id.text, target);
    }
}

/* The target that a weight key is named after. A bare last word, such as `q_proj`, proves nothing.
 */
static const struct pack_lora_target *owner_of(const struct survey *survey, const char *key)
{

    const struct pack_lora_target *owner = pack_map_get(&survey->owners, key);
    for (int i = 0; !owner && i < MOST_PARTS && (key = strchr(key, '.')) && strchr(++key, '.'); i++)
        owner = pack_map_get(&survey->owners, key);
    return owner;
}

static void report_unknown(struct survey *survey, const struct pack_lora_binding *binding)
{
    struct pack_lora_checker *checker = survey->checker;
    const struct pack_node *manifest = pack_node_get(checker->adapters->node, "target_manifest");
    if (!checker->adapters->targets.count || manifest->has_rejected ||
        pack_lora_is_blamed(checker, manifest) ||
        pack_map_get(&checker->adapters->target_index, "") ||
        !pack_map_add(checker->arena, &survey->unknown, binding->target_id.text))
        return;
    struct pack_diag *diag =
        PACK_LORA_REPORT(checker, lora_unknown_target, binding->target_id.span,
                         "the binding names the target `%s`, which the manifest does not have",
                         binding->target_id.text);
    if (diag->is_folded)
        return;
    const struct pack_lora_target *owner =
        binding->weight_key.text ? owner_of(survey, binding->weight_key.text) : NULL;
    struct pack_suggestion nearest = {.wanted = binding->target_id.text};
    if (owner)
        nearest.best = owner->id.text;
    else
        PACK_EACH (target, checker->adapters->targets)
            pack_suggest_offer(&nearest, target->id.text);
    pack_diag_suggest(checker->sink, diag, &nearest);
}

static bool check_names(struct survey *survey, const struct pack_lora_binding *binding)
{
    struct pack_lora_checker *checker = survey->checker;
    pack_lora_require_positive(checker, binding->node, "rank");
    pack_lora_require_positive(checker, binding->node, "alpha");
    bool has_key = pack_lora_require_text(checker, binding->node, "weight_key");
    if (!pack_lora_require_text(checker, binding->node, "target") || !binding->target_id.text)
        return false;
    if (!binding->target)
        report_unknown(survey, binding);
    return binding->target && has_key && binding->weight_key.text;
}

static bool is_first_use(struct survey *survey, struct pack_map *seen, const struct pack_lora *lora,
                         const struct pack_lora_binding *binding, bool by_key)
{
    struct pack_lora_checker *checker = survey->checker;
    struct pack_name name = by_key ? binding->weight_key : binding->target_id;
    const struct pack_lora_binding *first =
        pack_map_put_first(checker->arena, seen, name.text, binding);
    if (!first)
        return true;
    /* The odd one out is the one whose key is not named after its target. */
    struct pack_span here = name.span, there = (by_key ? first->weight_key : first->target_id).span;
    bool first_is_odd = owner_of(survey, binding->weight_key.text) == binding->target &&
                        owner_of(survey, first->weight_key.text) != first->target;
    struct pack_diag *diag =
        PACK_LORA_REPORT(checker, lora_duplicate, first_is_odd ? there : here,
                         "adapter `%s` binds the %s `%s` twice", lora->name.text,
                         by_key ? "weight key" : "target", name.text);
    pack_diag_relate(checker->sink, diag, first_is_odd ? here : there, "the other binding");
    pack_lora_blame(checker, first->node);
    return false;
}

static void check_owners(struct survey *survey, const struct pack_lora *lora)
{
    struct pack_lora_checker *checker = survey->checker;
    struct pack_map crossed = {0};
    PACK_EACH (binding, lora->bindings) {
        if (!pack_lora_is_usable(checker, binding) ||
            pack_lora_is_blamed(checker, binding->target->node))
            continue;
        const struct pack_lora_target *target = binding->target;
        const struct pack_lora_target *owner = owner_of(survey, binding->weight_key.text);
        if (!owner || owner == target ||
            pack_streq(owner->initializer.text, target->initializer.text))
            continue;
        pack_lora_blame(checker, binding->node);
        pack_map_add(checker->arena, &crossed, owner->id.text);
        if (!pack_map_get(&crossed, target->id.text)) /* else the second half of a swap */
            PACK_LORA_REPORT(checker, lora_key_crossed, binding->weight_key.span,
                             "adapter `%s` binds target `%s` to `%s`, the factors of target `%s`",
                             lora->name.text, target->id.text, binding->weight_key.text,
                             owner->id.text);
    }
}

static void check_ort_inputs(struct pack_lora_checker *checker, const struct pack_lora *lora)
{
    PACK_EACH (encoding, lora->encodings) {
        if (!pack_streq(encoding->format, "ort_genai") ||
            pack_lora_is_blamed(checker, encoding->node))
            continue;
        PACK_EACH (binding, lora->bindings) {
            if (!binding->target || pack_node_get(binding->target->node, "graph_inputs"))
                continue;
            pack_lora_blame(checker, encoding->node);
            PACK_LORA_REPORT(checker, lora_graph_inputs_needed,
                             pack_node_span(encoding->node, "format"),
                             "adapter `%s` has an `ort_genai` encoding, but its target `%s` has no "
                             "`graph_inputs`",
                             lora->name.text, binding->target_id.text);
            return;
        }
    }
}

static void check_lora(struct survey *survey, const struct pack_lora *lora)
{
    struct pack_lora_checker *checker = survey->checker;
    struct pack_map targets = {0}, keys = {0};
    PACK_EACH (binding, lora->bindings) {
        if (binding->target)
            survey->bound[binding->target - checker->adapters->targets.items] = true;
        if (check_names(survey, binding) && is_first_use(survey, &targets, lora, binding, false) &&
            is_first_use(survey, &keys, lora, binding, true))
            continue;
        pack_lora_blame(checker, binding->node);
        survey->all_resolved = false;
    }
    survey->all_resolved &= lora->bindings.count > 0;
    check_owners(survey, lora);
    check_ort_inputs(checker, lora);
}

void pack_check_lora_bindings(struct pack_lora_checker *checker)
{
    const struct pack_adapters *adapters = checker->adapters;
    struct survey survey = {.checker = checker,
                            .bound = PACK_NEW_ARRAY(checker->arena, bool, adapters->targets.count),
                            .all_resolved = adapters->loras.count > 0};
    index_owners(&survey);
    PACK_EACH (lora, adapters->loras)
        check_lora(&survey, lora);
    pack_check_lora_pins(checker);
    PACK_EACH (target, adapters->targets)
        if (survey.all_resolved && !survey.bound[target - adapters->targets.items] &&
            !pack_lora_is_blamed(checker, target->node))
            PACK_LORA_REPORT(checker, lora_target_unused, target->id.span,
                             "no adapter binds the target `%s`", target->id.text);
}
