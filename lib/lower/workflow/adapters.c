/* Lowers the `adapters` of a document. Judging them is for check/adapters. */
#include <math.h>

#include "lower/workflow/lowering.h"

static int64_t count_at(const struct pack_node *map, const char *key, int64_t fallback)
{
    const struct pack_node *node = pack_node_get(map, key);
    return node && node->rejected ? PACK_UNKNOWN : pack_node_int(node, fallback);
}

static double alpha_of(const struct pack_node *map, double fallback)
{
    const struct pack_node *node = pack_node_get(map, "alpha");
    return node && node->rejected ? NAN : pack_node_real(node, fallback);
}

static struct pack_lora_target lower_target(const struct pack_node *node)
{
    const struct pack_node *slice = pack_node_get(node, "output_slice");
    int64_t output_features = count_at(node, "output_features", PACK_UNKNOWN);
    return (struct pack_lora_target){
        .id = pack_node_name_at(node, "id"),
        .component = pack_node_name_at(node, "component"),
        .initializer = pack_node_name_at(node, "initializer"),
        .node_name = pack_node_name_at(node, "node_name"),
        .output_name = pack_node_name_at(node, "output_name"),
        .activation_dtype = pack_node_name_at(node, "activation_dtype"),
        .input_features = count_at(node, "input_features", PACK_UNKNOWN),
        .output_features = output_features,
        .rank = count_at(node, "rank", PACK_UNKNOWN),
        .alpha = alpha_of(node, NAN),
        .slice_offset = slice ? count_at(slice, "offset", PACK_UNKNOWN) : 0,
        .slice_width = slice ? count_at(slice, "width", PACK_UNKNOWN) : output_features,
        .node = node,
    };
}

static struct pack_lora_encoding lower_encoding(const struct pack_node *node)
{
    const struct pack_node *format = pack_node_get(node, "format");
    const char *format_name = format ? pack_node_text(format) : "json";
    return (struct pack_lora_encoding){
        .location = pack_node_name_at(node, "location"),
        .config_location = pack_node_name_at(node, "config_location"),
        .loader = pack_node_name_at(node, "loader_capability"),
        .format = format_name ? format_name : "",
        .baked = pack_streq(pack_node_text_at(node, "scale_encoding"), "baked"),
        .node = node,
    };
}

static struct pack_lora_binding lower_binding(const struct pack_adapters *adapters,
                                              const struct pack_lora *lora,
                                              const struct pack_node *node)
{
    struct pack_name target_id = pack_node_name_at(node, "target");
    return (struct pack_lora_binding){
        .target_id = target_id,
        .weight_key = pack_node_name_at(node, "weight_key"),
        .target = pack_map_get(&adapters->target_index, target_id.text),
        .rank = count_at(node, "rank", lora->rank),
        .alpha = alpha_of(node, lora->alpha),
        .node = node,
    };
}

static struct pack_lora lower_lora(struct pack_arena *arena, const struct pack_adapters *adapters,
                                   const struct pack_node *key, const struct pack_node *node)
{
    struct pack_lora lora = {
        .name = {key->text ? key->text : "", key->span},
        .dtype = pack_node_name_at(node, "dtype"),
        .index = count_at(node, "index", PACK_UNKNOWN),
        .rank = count_at(node, "rank", PACK_UNKNOWN),
        .alpha = alpha_of(node, NAN),
        .node = node,
    };
    PACK_EACH_ITEM (weight, pack_node_get(node, "weights"))
        PACK_APPEND(arena, lora.encodings, lower_encoding(weight));
    const struct pack_node *bindings = pack_node_get(node, "bindings");
    PACK_RESERVE(arena, lora.bindings, pack_node_list_size(bindings));
    PACK_EACH_ITEM (binding, bindings)
        PACK_APPEND(arena, lora.bindings, lower_binding(adapters, &lora, binding));
    return lora;
}

struct pack_adapters *pack_lower_adapters(struct pack_arena *arena, const struct pack_node *node)
{
    if (!node)
        return NULL;
    const struct pack_node *selection = pack_node_get(node, "selection");
    struct pack_adapters *adapters = PACK_NEW(arena, struct pack_adapters);
    *adapters = (struct pack_adapters){
        .segments = pack_node_name_at(selection, "segments"),
        .counts = pack_node_name_at(selection, "adapter_counts"),
        .scales = pack_node_name_at(selection, "scales"),
        .active = pack_node_name_at(selection, "active"),
        .max_adapters = count_at(selection, "max_adapters", PACK_UNKNOWN),
        .node = node,
    };

    const struct pack_node *targets = pack_node_path(node, "target_manifest.targets");
    PACK_RESERVE(arena, adapters->targets, pack_node_list_size(targets));
    PACK_EACH_ITEM (item, targets)
        PACK_APPEND(arena, adapters->targets, lower_target(item));
    PACK_EACH (target, adapters->targets)
        if (target->id.text && !pack_map_get(&adapters->target_index, target->id.text))
            pack_map_put(arena, &adapters->target_index, target->id.text, target);

    PACK_EACH_ENTRY (key, value, pack_node_get(node, "artifacts")) {
        struct pack_lora lora = lower_lora(arena, adapters, key, value);
        PACK_APPEND(arena, adapters->loras, lora);
    }
    return adapters;
}
