/* The adapter service as a whole, and the order of its checks. */
#include "check/adapters/review.h"
#include "discover/layouts.h"

static const char application_capability[] = "onnx-genai.adapters@1";

static void review_service(struct pack_lora_review *review)
{
    const struct pack_node *node = review->adapters->node;
    struct pack_name capability = pack_node_name(pack_node_get(node, "application_capability"));
    if (capability.text && !pack_streq(capability.text, application_capability))
        PACK_LORA_REPORT(review, lora_capability, capability.span,
                         "`application_capability` is `%s`, where `%s` is expected",
                         capability.text, application_capability);
    pack_lora_require_positive(review, pack_node_get(node, "cache"), "max_entries");
    pack_lora_require_items(review, pack_node_get(node, "target_manifest"), "targets");
    pack_lora_require_items(review, node, "artifacts");
}

static const char *place_key(struct pack_arena *arena, const char *component, const char *weight)
{
    return pack_format(arena, "%s\n%s", component, weight);
}

/* Empty if some target is faulty, since that may be the one that an overlay means. */
static struct pack_map sound_places(struct pack_lora_review *review)
{
    struct pack_map places = {0};
    PACK_EACH (target, review->adapters->targets) {
        if (pack_lora_is_blamed(review, target->node))
            return (struct pack_map){0};
        pack_map_add(review->arena, &places,
                     place_key(review->arena, target->component.text, target->initializer.text));
    }
    return places;
}

static struct pack_name overlay_parameter(struct pack_lora_review *review,
                                          const struct pack_stage *stage, const char *key)
{
    const struct pack_node *node = pack_node_get(stage->parameters, key);
    if (node && node->kind == PACK_NODE_STRING && !pack_is_blank(node->text))
        return pack_node_name(node);
    if (!stage->node->tainted)
        PACK_LORA_REPORT(review, lora_overlay, node ? node->span : stage->contract_id.span,
                         "overlay `%s` needs a name in its contract parameter `%s`",
                         stage->name.text, key);
    return (struct pack_name){0};
}

static void review_overlays(struct pack_lora_review *review)
{
    struct pack_map places = {0};
    bool indexed = false;
    PACK_EACH (stage, review->program->components) {
        if (!pack_streq(stage->contract_id.text, "onnx-genai.parameter-overlay"))
            continue;
        if (!indexed)
            places = sound_places(review);
        indexed = true;
        struct pack_name component = overlay_parameter(review, stage, "component");
        struct pack_name weight = overlay_parameter(review, stage, "parameter");
        if (!component.text || !weight.text || !places.count ||
            pack_map_get(&places, place_key(review->arena, component.text, weight.text)))
            continue;
        bool known = pack_map_get(&review->program->component_index, component.text) != NULL;
        PACK_LORA_REPORT(review, lora_overlay, known ? weight.span : component.span,
                         "overlay `%s` applies to `%s` of component `%s`, which is no LoRA target",
                         stage->name.text, weight.text, component.text);
    }
}

void pack_check_adapters(struct pack_check *check)
{
    const struct pack_adapters *adapters = check->program->adapters;
    if (!adapters || adapters->node->kind != PACK_NODE_MAP)
        return;
    struct pack_lora_review review = {.check = check,
                                      .arena = check->arena,
                                      .sink = check->sink,
                                      .program = check->program,
                                      .adapters = adapters,
                                      .batch = {.sink = check->sink}};
    if (!check->program->workflow && !check->options->metadata_only)
        review.bare_decoder = pack_bare_decoder(check->unit);
    /* From the nearest witness to the furthest: each passes over what an earlier one blamed. */
    review_service(&review);
    pack_lora_review_selection(&review);
    pack_lora_review_targets(&review);
    review_overlays(&review);
    pack_batch_flush(&review.batch);
    pack_lora_review_artifacts(&review);
    pack_lora_review_bindings(&review);
    pack_batch_flush(&review.batch);
    PACK_EACH (lora, adapters->loras) {
        if (!check->options->metadata_only)
            pack_lora_review_files(&review, lora);
        pack_count_checked(check->sink, "lora_bindings", lora->bindings.count);
    }
    pack_count_checked(check->sink, "adapters", adapters->loras.count);
    pack_count_checked(check->sink, "lora_targets", adapters->targets.count);
}
