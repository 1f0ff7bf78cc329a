/* The values under `model` that the runtime needs, or refuses. */
#include "check/genai/genai.h"

static void require_positive(struct pack_genai_check *genai, const char *section, const char *key,
                             const char *consequence)
{
    const struct pack_node *model = genai->config->model;
    const struct pack_node *value =
        pack_node_get(section ? pack_node_get(model, section) : model, key);
    if (consequence)
        pack_genai_report_absent(genai, section, key, consequence);
    if (pack_genai_int(value, 1) <= 0)
        pack_report(genai->sink, &pack_rule_genai_invalid_value, value->span,
                    "`%s` is %s, and must be above 0", key, value->text);
}

static void check_layer_types(struct pack_genai_check *genai)
{
    const struct pack_node *decoder = genai->config->decoder;
    const struct pack_node *types = pack_node_get(decoder, "layer_types");
    const struct pack_node *count = pack_node_get(decoder, "num_hidden_layers");
    pack_genai_report_absent(genai, "decoder", "layer_types",
                             "and this type lays out its state by it");
    if (!types || pack_genai_in_doubt(genai, "model.decoder.layer_types"))
        return;
    if (pack_genai_int(count, (int64_t)types->count) != (int64_t)types->count) {
        pack_report(genai->sink, &pack_rule_genai_layer_count, count->span,
                    "`num_hidden_layers` is %s, but `layer_types` lists %zu", count->text,
                    types->count);
    }
    for (size_t i = 0; i < types->count; i++) {
        if (!pack_is_one_of(types->items[i]->text, "conv full_attention")) {
            pack_report(genai->sink, &pack_rule_genai_invalid_value, types->items[i]->span,
                        "the layer type `%s` is neither `conv` nor `full_attention`",
                        types->items[i]->text);
            pack_map_add(genai->arena, &genai->reported_keys, "model.decoder.layer_types");
            return;
        }
    }
}

/* Both kinds of sliding are on unless they are switched off. */
static void check_window(struct pack_genai_check *genai)
{
    const struct pack_node *window = pack_node_get(genai->config->decoder, "sliding_window");
    if (!window || pack_genai_in_doubt(genai, "model.decoder.sliding_window.window_size"))
        return;
    if (pack_node_bool(pack_node_get(window, "slide_inputs"), true))
        pack_genai_check_choice(genai, window, "alignment", "left right", false);
    const struct pack_node *size = pack_node_get(window, "window_size");
    if (!pack_node_bool(pack_node_get(window, "slide_key_value_cache"), true) ||
        pack_genai_int(size, 0) >= 2)
        return;
    pack_report(genai->sink, &pack_rule_genai_invalid_value, (size ? size : window)->span,
                "`window_size` is %s, and a cache that slides needs at least 2",
                size ? size->text : "missing");
    pack_map_add(genai->arena, &genai->reported_keys, "model.decoder.sliding_window");
}

/* The runtime makes shapes of these even where it then asks the graph. */
static void check_cache_sizes(struct pack_genai_check *genai,
                              const struct pack_genai_config *config)
{
    static const char *const keys[] = {"head_size", "num_key_value_heads"};
    for (size_t i = 0; i < PACK_COUNT_OF(keys); i++) {
        const struct pack_node *size = pack_node_get(config->decoder, keys[i]);
        if (pack_genai_int(size, 0) >= 0)
            continue;
        pack_report(genai->sink, &pack_rule_genai_invalid_value, size->span,
                    "`%s` is %s, and cannot be negative", keys[i], size->text);
        pack_map_add(genai->arena, &genai->reported_keys,
                     pack_format(genai->arena, "model.%s.%s", config->decoder_key, keys[i]));
    }
}

/* Only the runtime's engine acts on these, but any load refuses what is reported here. */
static void check_engine_lists(struct pack_genai_check *genai)
{
    const struct pack_node *groups = pack_node_get(genai->config->decoder, "state_groups");
    const struct pack_node *profiles = pack_node_get(genai->config->root, "runtime_profiles");
    if (groups && !groups->rejected && !groups->count)
        pack_report(genai->sink, &pack_rule_genai_invalid_value, groups->span,
                    "`state_groups` is empty, and must list a group or be left out");
    for (size_t i = 0; groups && i < pack_node_list_size(groups); i++)
        pack_genai_check_choice(genai, groups->items[i], "kind",
                                "paged_kv fixed_conv fixed_recurrent", false);
    for (size_t i = 0; profiles && i < pack_node_list_size(profiles); i++) {
        if (!profiles->items[i]->rejected &&
            !pack_node_path(profiles->items[i], "eligibility.minimum_total_device_memory_bytes"))
            pack_report(genai->sink, &pack_rule_genai_missing_key, profiles->items[i]->span,
                        "this profile lacks `eligibility.minimum_total_device_memory_bytes`");
    }
    if (pack_node_list_size(profiles))
        pack_not_checked(genai->sink, "the overlays of `runtime_profiles`",
                         "the device's memory decides which one applies");
}

void pack_genai_check_values(struct pack_genai_check *genai)
{
    const struct pack_genai_config *config = genai->config;
    if (!pack_is_one_of(config->type.text, "nemotron_speech streaming_enc_dec_asr"))
        require_positive(genai, NULL, "context_length", "and the runtime refuses a length of 0");
    if (config->kind == PACK_GENAI_TRANSDUCER || config->kind == PACK_GENAI_UNKNOWN)
        return;
    require_positive(genai, NULL, "vocab_size", "and the buffer for the logits is sized from it");
    struct pack_diag *no_end = pack_genai_report_absent(genai, NULL, "eos_token_id",
                                                        "so answers end only on the pad token");
    if (no_end)
        no_end->severity = PACK_WARNING;
    check_cache_sizes(genai, config);
    if (config->draft)
        check_cache_sizes(genai, config->draft);
    check_engine_lists(genai);
    check_window(genai);
    if (config->kind == PACK_GENAI_CONVOLUTION && config->decoder)
        check_layer_types(genai);
}
