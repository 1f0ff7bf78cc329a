/* The values under `model` that the runtime needs, or refuses. */
#include "check/genai/genai.h"
#include "runtime/genai.h"
#include "runtime/target.h"

static void check_positive(struct pack_genai_check *genai, const char *path)
{
    const struct pack_node *value = pack_node_path(genai->config->root, path);
    if (pack_genai_int(value, 1) > 0)
        return;
    pack_report(genai->sink, &pack_rule_genai_invalid_value, value->span,
                "`%s` is %s, and must be above 0", pack_name_last_part(path), value->text);
    pack_map_add(genai->arena, &genai->reported_keys, path);
}

static void require_positive(struct pack_genai_check *genai, const char *key,
                             const char *consequence)
{
    pack_genai_report_absent(genai, NULL, key, consequence);
    check_positive(genai, pack_format(genai->arena, "model.%s", key));
}

bool pack_genai_goes_by_layer_types(const struct pack_genai_check *genai)
{
    const struct pack_genai_config *config = genai->config;
    if (config->kind == PACK_GENAI_CONVOLUTION)
        return config->decoder != NULL;
    return pack_node_list_size(pack_node_get(config->decoder, "layer_types")) &&
           (config->kind == PACK_GENAI_TEXT || pack_genai_is_multimodal(config) ||
            pack_streq(config->type.text, "whisper")) &&
           config->kind != PACK_GENAI_PIPELINE && !pack_genai_is_paged(config) &&
           pack_target_genai(genai->check->options->target) >= pack_genai_newest();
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
        pack_map_add(genai->arena, &genai->reported_keys, "model.decoder.num_hidden_layers");
    }
    for (size_t i = 0; i < types->count && genai->config->kind == PACK_GENAI_CONVOLUTION; i++) {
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
        pack_genai_check_choice(genai, pack_node_get(window, "alignment"), "alignment",
                                "left right", false);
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
    static const char *const keys[] = {"head_size", "num_key_value_heads", "hidden_size"};
    /* The last sizes the embeddings that pass between graphs. */
    for (size_t i = 0; i < PACK_COUNT_OF(keys) - !pack_genai_is_multimodal(config); i++) {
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
        pack_genai_check_choice(genai, pack_node_get(groups->items[i], "kind"), "kind",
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
        require_positive(genai, "context_length", "and the runtime refuses a length of 0");
    if (config->kind == PACK_GENAI_TRANSDUCER || config->kind == PACK_GENAI_UNKNOWN)
        return;
    require_positive(genai, "vocab_size", "and the buffer for the logits is sized from it");
    struct pack_diag *no_end = pack_genai_report_absent(genai, NULL, "eos_token_id",
                                                        "so answers end only on the pad token");
    if (no_end)
        no_end->severity = PACK_WARNING;
    check_cache_sizes(genai, config);
    if (config->draft)
        check_cache_sizes(genai, config->draft);
    if (pack_genai_has_3d_positions(config))
        check_positive(genai, "model.vision.spatial_merge_size");
    if (config->kind == PACK_GENAI_ENCODER_DECODER)
        check_positive(genai, "model.encoder.hidden_size");
    if (pack_streq(config->type.text, "whisper"))
        check_positive(genai, "model.decoder.num_attention_heads");
    check_engine_lists(genai);
    check_window(genai);
    if (pack_genai_goes_by_layer_types(genai))
        check_layer_types(genai);
}
