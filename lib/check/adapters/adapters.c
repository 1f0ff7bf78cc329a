/* The adapter service as a whole, and the order of its checks. */
#include "check/adapters/checker.h"
#include "discover/layouts.h"

static const char application_capability[] = "onnx-genai.adapters@1";

static void check_service(struct pack_lora_checker *checker)
{
    const struct pack_node *node = checker->adapters->node;
    struct pack_name capability = pack_node_name_at(node, "application_capability");
    if (capability.text && !pack_streq(capability.text, application_capability))
        PACK_LORA_REPORT(checker, lora_capability, capability.span,
                         "`application_capability` is `%s`, where `%s` is expected",
                         capability.text, application_capability);
    pack_lora_require_positive(checker, pack_node_get(node, "cache"), "max_entries");
    pack_lora_require_items(checker, pack_node_get(node, "target_manifest"), "targets");
    pack_lora_require_items(checker, node, "artifacts");
}

static const char *place_key(struct pack_arena *arena, const char *component, const char *weight)
{
    return pack_format(arena, "%s\n%s", component, weight);
}

/* Empty if some target is faulty, since that may be the one that an overlay means. */
static struct pack_map sound_places(struct pack_lora_checker *checker)
{
    struct pack_map places = {0};
    PACK_EACH (target, checker->adapters->targets) {
        if (pack_lora_is_blamed(checker, target->node))
            return (struct pack_map){0};
        pack_map_add(checker->arena, &places,
                     place_key(checker->arena, target->component.text, target->initializer.text));
    }
    return places;
}

static struct pack_name overlay_parameter(struct pack_lora_checker *checker,
                                          const struct pack_stage *stage, const char *key)
{
    const struct pack_node *node =
        pack_node_get(pack_node_path(stage->node, "contract.parameters"), key);
    if (node && node->kind == PACK_NODE_STRING && !pack_is_blank(node->text))
        return pack_node_name(node);
    if (!stage->node->has_rejected)
        PACK_LORA_REPORT(checker, lora_overlay, node ? node->span : stage->contract_id.span,
                         "overlay `%s` needs a name in its contract parameter `%s`",
                         stage->name.text, key);
    return (struct pack_name){0};
}

static void check_overlays(struct pack_lora_checker *checker)
{
    struct pack_map places = {0};
    bool indexed = false;
    PACK_EACH (stage, checker->program->components) {
        if (!pack_streq(stage->contract_id.text, "onnx-genai.parameter-overlay"))
            continue;
        if (!indexed)
            places = sound_places(checker);
        indexed = true;
        struct pack_name component = overlay_parameter(checker, stage, "component");
        struct pack_name weight = overlay_parameter(checker, stage, "parameter");
        if (!component.text || !weight.text || !places.count ||
            pack_map_get(&places, place_key(checker->arena, component.text, weight.text)))
            continue;
        bool known = pack_map_get(&checker->program->component_index, component.text) != NULL;
        PACK_LORA_REPORT(checker, lora_overlay, known ? weight.span : component.span,
                         "overlay `%s` applies to `%s` of component `%s`, which is no LoRA target",
                         stage->name.text, weight.text, component.text);
    }
}

void pack_check_adapters(struct pack_check *check)
{
    const struct pack_adapters *adapters = check->program->adapters;
    if (!adapters || adapters->node->kind != PACK_NODE_MAP)
        return;
    struct pack_lora_checker checker = {.check = check,
                                        .arena = check->arena,
                                        .sink = check->sink,
                                        .program = check->program,
                                        .adapters = adapters,
                                        .batch = {.sink = check->sink}};
    if (!check->program->workflow && !check->options->metadata_only)
        checker.bare_decoder = pack_readable_graph(pack_bare_decoder(check->unit));
    /* The document first, then the files that it names: each check skips what an earlier one
     * blamed. */
    check_service(&checker);
    pack_check_lora_selection(&checker);
    pack_check_lora_targets(&checker);
    check_overlays(&checker);
    checker.batch.causes.count = 0;
    pack_check_lora_artifacts(&checker);
    pack_check_lora_bindings(&checker);
    checker.batch.causes.count = 0;
    PACK_EACH (lora, adapters->loras) {
        if (!check->options->metadata_only)
            pack_check_lora_files(&checker, lora);
        pack_count_checked(check->sink, "lora_bindings", lora->bindings.count);
    }
    pack_count_checked(check->sink, "adapters", adapters->loras.count);
    pack_count_checked(check->sink, "lora_targets", adapters->targets.count);
}
