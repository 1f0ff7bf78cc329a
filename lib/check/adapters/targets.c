/* The target manifest. A target that is at fault is blamed as a whole. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "check/adapters/checker.h"

static bool check_slice(struct pack_lora_checker *checker, const struct pack_lora_target *target)
{
    const struct pack_node *slice = pack_node_get(target->node, "output_slice");
    if (!slice)
        return true;
    pack_lora_require_text(checker, slice, "role");
    pack_lora_require_positive(checker, slice, "rank");
    pack_lora_require_positive(checker, slice, "alpha");
    if (!pack_lora_require_positive(checker, slice, "width") || target->slice_offset < 0 ||
        target->slice_width < 1 || target->output_features < 1)
        return false;
    int64_t end;
    if (pack_add_fits(target->slice_offset, target->slice_width, &end) &&
        end <= target->output_features)
        return true;
    PACK_LORA_REPORT(checker, lora_slice_range, pack_node_span(slice, "width"),
                     "the slice of %" PRId64 " columns from %" PRId64 " goes beyond the %" PRId64
                     " of `output_features`",
                     target->slice_width, target->slice_offset, target->output_features);
    return false;
}

static void check_graph_inputs(struct pack_lora_checker *checker, const struct pack_node *inputs)
{
    static const char *const keys[] = {"a", "b", "scale"};
    for (size_t i = 0; i < PACK_COUNT_OF(keys); i++) {
        struct pack_name name = pack_node_name_at(inputs, keys[i]);
        bool sound = pack_lora_require_text(checker, inputs, keys[i]);
        for (size_t earlier = 0; sound && earlier < i; earlier++) {
            sound = !pack_streq(name.text, pack_node_text_at(inputs, keys[earlier]));
            if (!sound)
                PACK_LORA_REPORT(checker, lora_duplicate, name.span,
                                 "`graph_inputs` gives `%s` for both `%s` and `%s`", name.text,
                                 keys[earlier], keys[i]);
        }
        if (!sound)
            pack_lora_blame(checker, inputs);
    }
}

static bool check_fields(struct pack_lora_checker *checker, const struct pack_lora_target *target)
{
    static const char *const names[] = {"id", "component", "initializer", "node_name",
                                        "output_name"};
    const struct pack_node *node = target->node;
    bool sound = target->input_features > 0 && target->output_features > 0;
    for (size_t i = 0; i < PACK_COUNT_OF(names); i++)
        sound &=
            pack_lora_require_text(checker, node, names[i]) && pack_node_text_at(node, names[i]);
    pack_lora_require_positive(checker, node, "input_features");
    pack_lora_require_positive(checker, node, "output_features");
    pack_lora_require_positive(checker, node, "rank");
    pack_lora_require_positive(checker, node, "alpha");
    pack_lora_require_float(checker, node, "activation_dtype");
    check_graph_inputs(checker, pack_node_get(node, "graph_inputs"));
    return check_slice(checker, target) && sound;
}

static bool check_component(struct pack_lora_checker *checker,
                            const struct pack_lora_target *target)
{
    struct pack_name name = target->component;
    if (!checker->program->workflow) {
        if (!pack_streq(name.text, "model"))
            PACK_LORA_REPORT(checker, lora_component_unsuited, name.span,
                             "without a workflow the only component is `model`, not `%s`",
                             name.text);
        return pack_streq(name.text, "model");
    }
    const struct pack_stage *stage =
        pack_program_require_component(checker->program, checker->sink, name);
    if (stage && !PACK_IS_BLAMED(checker->sink, stage) &&
        stage->implementation == PACK_IMPL_BUILTIN) {
        PACK_LORA_REPORT(checker, lora_component_unsuited, name.span,
                         "component `%s` is a built-in, and has no weights to adapt", name.text);
        return false;
    }
    return stage != NULL;
}

static bool check_uniqueness(struct pack_lora_checker *checker,
                             const struct pack_lora_target *target, struct pack_map *places)
{
    const struct pack_lora_target *first =
        pack_map_get(&checker->adapters->target_index, target->id.text);
    if (first != target) {
        struct pack_diag *diag = PACK_LORA_REPORT(checker, lora_duplicate, target->id.span,
                                                  "two targets have the id `%s`", target->id.text);
        pack_diag_relate(checker->sink, diag, first->id.span, "the first");
        pack_lora_blame(checker, first->node);
        pack_lora_blame(checker, pack_node_get(checker->adapters->node, "target_manifest"));
        return false;
    }
    const char *role = pack_node_text(pack_node_path(target->node, "output_slice.role"));
    const char *slice = role ? pack_format(checker->arena, "%" PRId64 " %" PRId64 " %s",
                                           target->slice_offset, target->slice_width, role)
                             : "";
    first = pack_map_put_first(checker->arena, places,
                               pack_format(checker->arena, "%s\n%s\n%s", target->component.text,
                                           target->initializer.text, slice),
                               target);
    if (!first)
        return true;
    struct pack_diag *diag =
        PACK_LORA_REPORT(checker, lora_duplicate, target->initializer.span,
                         "targets `%s` and `%s` both adapt %s`%s`", first->id.text, target->id.text,
                         role ? "one slice of " : "", target->initializer.text);
    pack_diag_relate(checker->sink, diag, first->initializer.span, "the first");
    pack_lora_blame(checker, first->node);
    return false;
}

/* Names such as `model.layers.3.mlp.up_proj.weight` carry the layer's number between dots. */
static void check_layer(struct pack_lora_checker *checker, const struct pack_lora_target *target)
{
    int64_t layer = pack_node_int(pack_node_get(target->node, "layer_index"), PACK_UNKNOWN);
    int64_t named = PACK_UNKNOWN;
    size_t numbers = 0;
    for (const char *dot = target->initializer.text; (dot = strchr(dot, '.')); dot++) {
        size_t digits = strspn(dot + 1, PACK_DIGITS);
        if (digits && dot[1 + digits] == '.' && !numbers++)
            named = strtoll(dot + 1, NULL, 10);
    }
    if (layer != PACK_UNKNOWN && numbers == 1 && named != layer)
        PACK_LORA_REPORT(checker, lora_layer_index, pack_node_span(target->node, "layer_index"),
                         "`layer_index` is %" PRId64
                         ", but `%s` is named as a weight of layer %" PRId64,
                         layer, target->initializer.text, named);
}

void pack_check_lora_targets(struct pack_lora_checker *checker)
{
    struct pack_map places = {0};
    pack_map_reserve(checker->arena, &places, checker->adapters->targets.count);
    PACK_EACH (target, checker->adapters->targets)
        if (!check_fields(checker, target) || !check_component(checker, target) ||
            !check_uniqueness(checker, target, &places))
            pack_lora_blame(checker, target->node);
    if (!checker->check->options->metadata_only)
        pack_check_lora_graphs(checker);
    /* Last, when the initializer's name has been confirmed. */
    PACK_EACH (target, checker->adapters->targets)
        if (!pack_lora_is_blamed(checker, target->node))
            check_layer(checker, target);
}
