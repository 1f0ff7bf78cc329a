/* Port keys, their defaults, and the templates that number them by layer. */
#include "format/genai/ports.h"

#define DECODERS "decoder draft"
#define IN(sections_, key_, ...)                                                                   \
    {                                                                                              \
        .sections = sections_, .direction = "inputs", .key = key_, __VA_ARGS__                     \
    }
#define OUT(sections_, key_, ...)                                                                  \
    {                                                                                              \
        .sections = sections_, .direction = "outputs", .key = key_, __VA_ARGS__                    \
    }

static const struct pack_genai_port_key port_keys[] = {
    IN(DECODERS " embedding encoder mtp", "input_ids", ),
    IN(DECODERS " encoder", "inputs_embeds", ),
    IN(DECODERS " encoder mtp", "attention_mask", ),
    IN(DECODERS " encoder mtp", "position_ids", ),
    IN(DECODERS " mtp", "past_key_names", .fallback = "past_key_values.%d.key"),
    IN(DECODERS " mtp", "past_value_names", .fallback = "past_key_values.%d.value"),
    IN(DECODERS, "past_names", .fallback = ""),
    IN(DECODERS, "past_sequence_length", ),
    IN(DECODERS, "current_sequence_length", ),
    IN(DECODERS, "total_sequence_length", ),
    IN(DECODERS, "past_key_values_length", ),
    IN(DECODERS, "cumulative_sequence_lengths", ),
    IN(DECODERS, "past_sequence_lengths", ),
    IN(DECODERS, "block_table", ),
    IN(DECODERS, "block_table_windowed", ),
    IN(DECODERS, "attention_metadata", ),
    IN(DECODERS, "cross_past_key_names", .fallback = ""),
    IN(DECODERS, "cross_past_value_names", .fallback = ""),
    IN(DECODERS, "encoder_hidden_states", ),
    IN(DECODERS, "encoder_attention_mask", ),
    IN(DECODERS, "cache_indirection", ),
    IN(DECODERS, "rnn_states_prev", ),
    IN(DECODERS, "past_conv_names", .fallback = "past_key_values.%d.conv_state"),
    IN(DECODERS, "past_recurrent_names", .fallback = "past_key_values.%d.recurrent_state"),
    IN(DECODERS, "past_key_scale_names", .fallback = ""),
    IN(DECODERS, "past_value_scale_names", .fallback = ""),
    IN(DECODERS, "logits_indices", .fallback = ""),
    IN(DECODERS, "state_update_active", .fallback = ""),
    IN(DECODERS, "state_update_capture_count", .fallback = ""),
    IN(DECODERS, "hidden_states", .fallback = ""),
    IN(DECODERS, "per_layer_inputs", .fallback = ""),
    IN(DECODERS, "targets", .fallback = ""),
    IN(DECODERS, "targets_length", .fallback = ""),
    IN(DECODERS, "lstm_hidden_state", .fallback = ""),
    IN(DECODERS, "lstm_cell_state", .fallback = ""),
    OUT(DECODERS " mtp", "logits", ),
    OUT(DECODERS " mtp", "present_key_names", .fallback = "present.%d.key"),
    OUT(DECODERS " mtp", "present_value_names", .fallback = "present.%d.value"),
    OUT(DECODERS, "present_names", .fallback = ""),
    OUT(DECODERS, "output_cross_qk_names", .fallback = "output_cross_qk_%d"),
    OUT(DECODERS, "rnn_states", ),
    OUT(DECODERS, "present_conv_names", .fallback = "present.%d.conv_state"),
    OUT(DECODERS, "present_recurrent_names", .fallback = "present.%d.recurrent_state"),
    OUT(DECODERS, "present_key_scale_names", .fallback = ""),
    OUT(DECODERS, "present_value_scale_names", .fallback = ""),
    OUT(DECODERS, "aux_hidden_states", .fallback = ""),
    OUT(DECODERS, "hidden_states", .fallback = ""),
    OUT(DECODERS, "outputs", .fallback = ""),
    OUT(DECODERS, "outputs_length", .fallback = ""),
    OUT(DECODERS, "lstm_hidden_state", .fallback = ""),
    OUT(DECODERS, "lstm_cell_state", .fallback = ""),

    IN("embedding", "image_features", ),
    IN("embedding encoder", "audio_features", ),
    OUT("embedding", "inputs_embeds", ),
    OUT("embedding", "per_layer_inputs", .fallback = ""),

    IN("vision", "pixel_values", ),
    IN("vision", "pixel_position_ids", ),
    IN("vision", "image_sizes", ),
    IN("vision", "image_grid_thw", .fallback = "image_sizes"),
    IN("vision", "attention_mask", .fallback = "image_attention_mask"),
    OUT("vision", "image_features", ),

    IN("speech", "audio_embeds", ),
    IN("speech", "audio_lengths", ),
    IN("speech", "audio_sizes", ),
    IN("speech", "audio_projection_mode", ),
    IN("speech", "attention_mask", .fallback = "audio_attention_mask"),
    OUT("speech", "audio_features", ),

    IN("encoder", "input_lengths", .fallback = "length"),
    IN("encoder", "cache_last_channel", ),
    IN("encoder", "cache_last_time", ),
    IN("encoder", "cache_last_channel_len", ),
    IN("encoder", "lang_id", ),
    OUT("encoder", "encoder_hidden_states", ),
    OUT("encoder", "encoder_outputs", ),
    OUT("encoder", "output_lengths", .fallback = "encoded_lengths"),
    OUT("encoder", "cache_last_channel_next", ),
    OUT("encoder", "cache_last_time_next", ),
    OUT("encoder", "cache_last_channel_len_next", ),
    OUT("encoder", "cross_present_key_names", .fallback = "present_key_cross_%d"),
    OUT("encoder", "cross_present_value_names", .fallback = "present_value_cross_%d"),

    IN("joiner", "encoder_outputs", ),
    IN("joiner", "decoder_outputs", ),
    OUT("joiner", "logits", .fallback = "outputs"),

    IN("mtp", "hidden_states", ),
    OUT("mtp", "hidden_states", .fallback = "hidden_states_out"),
};

const struct pack_genai_port_key *pack_genai_port_key_at(size_t index)
{
    return index < PACK_COUNT_OF(port_keys) ? &port_keys[index] : NULL;
}

static const char *default_name(const char *section, const char *direction, const char *key)
{
    for (size_t i = 0; i < PACK_COUNT_OF(port_keys); i++) {
        const struct pack_genai_port_key *row = &port_keys[i];
        if (pack_streq(row->key, key) && pack_streq(row->direction, direction) &&
            pack_is_one_of(section, row->sections))
            return row->fallback ? row->fallback : row->key;
    }
    return NULL;
}

static struct pack_name port_name(const struct pack_genai_config *config, const char *section,
                                  const char *direction, const char *key)
{
    const struct pack_node *owner = pack_node_get(config->model, section);
    struct pack_name name = pack_node_name_at(pack_node_get(owner, direction), key);
    if (!name.text) {
        const struct pack_node *place = pack_node_key(owner, direction);
        place = place ? place : pack_node_key(config->model, section);
        name.text = default_name(section, direction, key);
        name.span = place ? place->span : config->type.span;
    }
    if (name.text && !name.text[0])
        name.text = NULL;
    return name;
}

const char *pack_genai_naming_section(const struct pack_genai_config *config, const char *section,
                                      const char *key)
{
    bool is_borrowed = pack_streq(section, "embedding") && pack_streq(key, "input_ids") &&
                       config->kind != PACK_GENAI_PIPELINE && pack_genai_is_multimodal(config);
    return is_borrowed ? "decoder" : section;
}

struct pack_name pack_genai_input(const struct pack_genai_config *config, const char *section,
                                  const char *key)
{
    return port_name(config, pack_genai_naming_section(config, section, key), "inputs", key);
}

struct pack_name pack_genai_output(const struct pack_genai_config *config, const char *section,
                                   const char *key)
{
    return port_name(config, section, "outputs", key);
}

static void add_state(struct pack_genai_states *states, const struct pack_genai_config *config,
                      const char *section, struct pack_genai_state state)
{
    state.input = pack_genai_input(config, section, state.input_key);
    state.output = pack_genai_output(config, section, state.output_key);
    if (pack_template_is_valid(state.input.text) && pack_template_is_valid(state.output.text))
        states->items[states->count++] = state;
}

struct pack_genai_states pack_genai_states(const struct pack_genai_config *config,
                                           const char *section)
{
    static const struct pack_genai_state combined = {"past_names", "present_names",
                                                     .is_cache = true};
    static const struct pack_genai_state separate[] = {
        {"past_key_names", "present_key_names", .is_cache = true},
        {"past_value_names", "present_value_names", .is_cache = true},
        {"past_conv_names", "present_conv_names", .is_cache = false},
        {"past_recurrent_names", "present_recurrent_names", .is_cache = false},
    };
    struct pack_genai_states states = {0};
    if (config->kind == PACK_GENAI_COMBINED)
        add_state(&states, config, section, combined);
    for (size_t i = 0; i < PACK_COUNT_OF(separate) && config->kind != PACK_GENAI_COMBINED; i++)
        add_state(&states, config, section, separate[i]);
    return states;
}

bool pack_genai_is_logits_limit(const char *port)
{
    return pack_streq(port, "num_logits_to_keep") || pack_starts_with(port, "onnx::Neg_");
}
