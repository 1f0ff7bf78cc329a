/* A model's sizes from `config.json`, and its states from the names of its ports. */
#include "format/hf/config.h"
#include "lower/hf/hf.h"
#include "lower/lowerings.h"
#include "lower/states.h"

struct pack_file *pack_hf_directory(const struct pack_part *part)
{
    struct pack_file *own = part->graph->parent;
    if (pack_file_if_present(own, PACK_MODEL_CONFIG))
        return own;
    if (own->parent && pack_file_if_present(own->parent, PACK_MODEL_CONFIG))
        return own->parent;
    return part->unit->directory;
}

static struct pack_size size_of(struct pack_hf_setting setting)
{
    return (struct pack_size){setting.value, setting.value == PACK_UNKNOWN ? NULL : setting.key,
                              .span = setting.span};
}

static struct pack_size context_of(const struct pack_node *config)
{
    const char *type = pack_node_text_at(config, "model_type");
    struct pack_size context = size_of(pack_hf_size(config, PACK_HF_POSITIONS));
    /* These have relative positions, and state only the length that they were trained on. */
    if (pack_is_one_of(type, "t5 mt5 umt5 longt5"))
        return PACK_SIZE(PACK_UNKNOWN);
    /* These count positions from the one after the padding id. */
    if (context.value > 2 && pack_is_one_of(type, "roberta xlm-roberta camembert mpnet longformer "
                                                  "data2vec-text ibert esm"))
        context.value -= 2;
    return context;
}

static enum pack_dtype dtype_of(const struct pack_node *section)
{
    const char *name = pack_node_text_at(section, "dtype");
    name = name ? name : pack_node_text_at(section, "torch_dtype");
    return name ? pack_dtype_from_name(name) : PACK_DTYPE_UNKNOWN;
}

static void describe(struct pack_geometry *geometry, const struct pack_node *config)
{
    struct pack_hf_cache_shape cache = pack_hf_cache_shape(config);
    geometry->layers = size_of(pack_hf_size(config, PACK_HF_LAYERS));
    geometry->heads = size_of(cache.heads);
    geometry->head_size = size_of(cache.head_size);
    geometry->hidden_size = size_of(pack_hf_size(config, PACK_HF_HIDDEN_SIZE));
    geometry->vocabulary = size_of(pack_hf_size(config, PACK_HF_VOCAB_SIZE));
    geometry->context = context_of(config);
    geometry->dtype = dtype_of(pack_node_get(config, "text_config"));
    if (!geometry->dtype)
        geometry->dtype = dtype_of(config);
}

void pack_hf_describe(struct pack_program_builder *builder, struct pack_file *directory)
{
    describe(builder->geometry, pack_hf_tree(directory, PACK_MODEL_CONFIG));
    pack_build_limit(builder, builder->geometry->context.value);
}

const struct pack_geometry *pack_lower_config(const struct pack_loaded_unit *loaded)
{
    struct pack_file *directory = loaded->unit->directory;
    const struct pack_node *config = pack_hf_tree(directory, PACK_MODEL_CONFIG);
    const struct pack_node *text = pack_node_get(config, "text_config");
    text = text ? text : config;
    struct pack_geometry *geometry = pack_geometry_create(pack_store_arena(directory->store));
    describe(geometry, config);
    const struct pack_node *kinds = pack_node_get(text, "layer_types");
    for (size_t i = 0; i < pack_node_list_size(kinds) && geometry->layers.value > 0; i++)
        geometry->layers.value -=
            !pack_is_one_of(pack_node_text(kinds->items[i]), "full_attention sliding_attention");
    /* Encoders state no key and value heads, and latent attention does not store them. */
    if (!pack_node_get(text, "num_key_value_heads") || pack_node_get(text, "kv_lora_rank"))
        geometry->layers.value = PACK_UNKNOWN;
    return geometry;
}

static enum pack_state_kind kind_of(const struct pack_graph_port *port)
{
    enum pack_past_kind kind = pack_past_kind(port->name);
    if (kind == PACK_PAST_CROSS)
        return PACK_STATE_CROSS_CACHE;
    return kind == PACK_PAST_SELF || port->type.rank == 5 ? PACK_STATE_CACHE : PACK_STATE_RECURRENT;
}

void pack_hf_describe_states(struct pack_program_builder *builder, const struct pack_graph *graph)
{
    PACK_EACH (port, graph->main->inputs) {
        if (pack_past_kind(port->name) == PACK_PAST_NONE)
            continue;
        struct pack_name output = {pack_present_name(builder->arena, port->name),
                                   PACK_FILE_SPAN(graph->file->path)};
        enum pack_state_kind kind = kind_of(port);
        if (kind == PACK_STATE_CROSS_CACHE || pack_graph_output(graph, output.text))
            pack_describe_state(builder, kind, graph, port, output, false);
    }
}

void pack_hf_feed_text(struct pack_wiring *wiring)
{
    pack_wiring_feed(wiring, "input_ids", PACK_HOST_TOKENS);
    pack_wiring_feed(wiring, "attention_mask", PACK_HOST_MASK);
    pack_wiring_feed(wiring, "token_type_ids", PACK_HOST_SEGMENTS);
    pack_wiring_feed(wiring, "position_ids", PACK_HOST_POSITIONS);
}
