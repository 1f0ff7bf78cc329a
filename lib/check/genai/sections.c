/* `model.type`, and the sections and values that it needs. */
#include <string.h>

#include "check/genai/genai.h"

static struct pack_span place_of(const struct pack_genai_config *config, const char *section)
{
    const struct pack_node *key = pack_node_key(config->model, section);
    key = key ? key : pack_node_key(config->root, "model");
    return key ? key->span : config->root->span;
}

/* `section` is NULL for a key of `model` itself. */
static struct pack_diag *report_absent(struct pack_genai_check *genai, const char *section,
                                       const char *key, const char *consequence)
{
    const struct pack_genai_config *config = genai->config;
    const char *path =
        pack_format(genai->arena, "model%s%s.%s", section ? "." : "", section ? section : "", key);
    const struct pack_node *owner = section ? pack_node_get(config->model, section) : config->model;
    if (pack_node_key(owner, key) || pack_genai_in_doubt(genai, "%s", path))
        return NULL;
    return pack_report(genai->sink, &pack_rule_genai_missing_key,
                       place_of(config, section ? section : ""), "`%s` is missing, %s", path,
                       consequence);
}

static void check_type(struct pack_genai_check *genai)
{
    const struct pack_genai_config *config = genai->config;
    genai->type_in_doubt = config->kind == PACK_GENAI_UNKNOWN;
    report_absent(genai, NULL, "type", "and it decides which graphs are loaded");
    if (!genai->type_in_doubt || !config->type.text || pack_genai_in_doubt(genai, "model.type"))
        return;
    struct pack_diag *diag = pack_report(
        genai->sink, &pack_rule_genai_unknown_type, config->type.span,
        "no release of ONNX Runtime GenAI up to " PACK_GENAI_NEWEST " knows the model type `%s`",
        config->type.text);
    struct pack_suggestion nearest = {.wanted = config->type.text};
    for (size_t i = 0; pack_genai_type_at(i); i++)
        pack_suggest_offer(&nearest, pack_genai_type_at(i));
    pack_diag_suggest(genai->sink, diag, &nearest);
}

static const char *text_only_type(const char *type)
{
    static const char *const pairs[][2] = {
        {"gemma3", "gemma3_text"}, {"gemma4", "gemma4_text"},   {"mistral3", "mistral"},
        {"phi3v phi4mm", "phi3"},  {"qwen3_5", "qwen3_5_text"}, {"qwen3_5_moe", "qwen3_5_moe_text"},
        {"qwen3_vl", "qwen3"},
    };
    for (size_t i = 0; i < PACK_COUNT_OF(pairs); i++) {
        if (pack_is_one_of(type, pairs[i][0]))
            return pairs[i][1];
    }
    return "qwen2";
}

static const char *needed_sections(const struct pack_genai_config *config)
{
    if (pack_genai_is_multimodal(config))
        return "vision embedding decoder";
    if (config->kind == PACK_GENAI_TRANSDUCER)
        return "encoder decoder joiner";
    if (config->kind == PACK_GENAI_ENCODER_DECODER)
        return pack_node_get(config->model, "encoder_decoder_init") ? "decoder" : "encoder decoder";
    return "decoder";
}

static bool has_graph(const struct pack_genai_config *config, const char *section)
{
    PACK_EACH (graph, config->graphs) {
        if (graph->loaded && pack_streq(graph->section, section))
            return true;
    }
    return false;
}

/* For a section that is there, but gives the runtime nothing to load. */
static void report_no_graph(struct pack_genai_check *genai, const char *section)
{
    const struct pack_genai_config *config = genai->config;
    const struct pack_node *node = pack_node_get(config->model, section);
    bool staged = config->kind == PACK_GENAI_PIPELINE && node == config->decoder;
    const char *key = staged ? "pipeline" : "filename";
    bool has_stages = pack_genai_stages(genai->arena, node) != NULL;
    if (pack_genai_in_doubt(genai, "model.%s.%s", section, key) || (staged && has_stages))
        return;
    struct pack_diag *diag =
        pack_report(genai->sink, &pack_rule_genai_missing_key, place_of(config, section),
                    "`model.%s.%s` is missing or empty, and type `%s` loads it", section, key,
                    config->type.text);
    if (has_stages)
        pack_diag_help(genai->sink, diag,
                       "this type ignores `pipeline`; only `decoder-pipeline`, `fara`, "
                       "`qwen2_5_vl` and `qwen3_vl` run one");
}

/* Ryzen AI packs keep their vision graph in a folder that the config does not name. */
static bool has_vendor_vision(const struct pack_check *check)
{
    PACK_EACH (part, check->inventory->parts) {
        if ((*part)->unit == check->unit && pack_streq((*part)->role, "vision") &&
            (*part)->needs.count)
            return true;
    }
    return false;
}

static void check_needed(struct pack_genai_check *genai)
{
    const struct pack_genai_config *config = genai->config;
    struct pack_strings absent = {0};
    char *needed = pack_strdup(genai->arena, needed_sections(config));
    for (const char *section; (section = strsep(&needed, " "));) {
        if (has_graph(config, section))
            continue;
        genai->type_in_doubt = true;
        if (pack_node_key(config->model, section))
            report_no_graph(genai, section);
        else if (!pack_genai_in_doubt(genai, "model.%s", section))
            PACK_APPEND(genai->arena, absent, pack_format(genai->arena, "model.%s", section));
    }
    if (!absent.count)
        return;
    struct pack_diag *diag =
        pack_report(genai->sink, &pack_rule_genai_missing_section, config->type.span,
                    "type `%s` needs %s, which the config lacks", config->type.text,
                    pack_quote_list(genai->arena, &absent, absent.count));
    if (!pack_genai_is_multimodal(config) || has_graph(config, "vision"))
        return;
    if (has_graph(config, "decoder") && has_vendor_vision(genai->check)) {
        diag->severity = PACK_WARNING;
        pack_diag_help(genai->sink, diag,
                       "only a vendor's runtime that finds the pack's vision component by itself "
                       "can load this");
    } else {
        pack_diag_help(genai->sink, diag,
                       "this type loads its vision and embedding graphs even for text; a text-only "
                       "export, whose decoder takes `input_ids`, has the type `%s`",
                       text_only_type(config->type.text));
    }
}

static void check_speech(struct pack_genai_check *genai)
{
    const struct pack_genai_config *config = genai->config;
    const char *processor = pack_node_text(pack_node_path(config->model, "speech.config_filename"));
    bool has_processor = !processor || processor[0];
    if (has_processor == has_graph(config, "speech") ||
        pack_genai_in_doubt(genai, "model.speech.filename") ||
        pack_genai_in_doubt(genai, "model.speech.config_filename"))
        return;
    struct pack_diag *diag = pack_report(
        genai->sink, &pack_rule_genai_missing_section,
        pack_node_key(config->model, "speech") ? place_of(config, "speech") : config->type.span,
        "type `%s` needs `model.speech.filename` and `config_filename` both set or both empty",
        config->type.text);
    pack_diag_help(genai->sink, diag,
                   "`config_filename` has a default, so to leave speech out, set it to \"\"");
}

static void check_unused(struct pack_genai_check *genai)
{
    const struct pack_genai_config *config = genai->config;
    PACK_EACH (graph, config->graphs) {
        const struct pack_node *section = pack_node_get(config->model, graph->section);
        if (graph->loaded || (!graph->stage && has_graph(config, graph->section)))
            continue;
        pack_report(genai->sink, &pack_rule_genai_unused_section,
                    graph->stage ? pack_node_key(section, "pipeline")->span
                                 : place_of(config, graph->section),
                    "type `%s` never loads `model.%s%s`", config->type.text, graph->section,
                    graph->stage ? ".pipeline" : "");
    }
}

static void require_positive(struct pack_genai_check *genai, const char *section, const char *key,
                             const char *consequence)
{
    const struct pack_node *model = genai->config->model;
    const struct pack_node *value =
        pack_node_get(section ? pack_node_get(model, section) : model, key);
    if (consequence)
        report_absent(genai, section, key, consequence);
    if (pack_genai_int(value, 1) <= 0)
        pack_report(genai->sink, &pack_rule_genai_invalid_value, value->span,
                    "`%s` is %s, and must be above 0", key, value->text);
}

static void check_layer_types(struct pack_genai_check *genai)
{
    const struct pack_node *decoder = genai->config->decoder;
    const struct pack_node *types = pack_node_get(decoder, "layer_types");
    const struct pack_node *count = pack_node_get(decoder, "num_hidden_layers");
    report_absent(genai, "decoder", "layer_types", "and type `lfm2` lays out its state by it");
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
            pack_map_add(genai->arena, &genai->doubts, "model.decoder.layer_types");
        }
    }
}

static void check_values(struct pack_genai_check *genai)
{
    const struct pack_genai_config *config = genai->config;
    if (!pack_streq(config->type.text, "nemotron_speech"))
        require_positive(genai, NULL, "context_length", "and the runtime refuses a length of 0");
    if (config->kind == PACK_GENAI_TRANSDUCER || config->kind == PACK_GENAI_UNKNOWN)
        return;
    require_positive(genai, NULL, "vocab_size", "and the buffer for the logits is sized from it");
    struct pack_diag *no_end =
        report_absent(genai, NULL, "eos_token_id", "so answers end only on the pad token");
    if (no_end)
        no_end->severity = PACK_WARNING;
    if (config->kind == PACK_GENAI_CONVOLUTION && config->decoder)
        check_layer_types(genai);
}

void pack_genai_check_sections(struct pack_genai_check *genai)
{
    const struct pack_genai_config *config = genai->config;
    if (!config->model || config->model->rejected) {
        genai->type_in_doubt = true;
        if (!pack_genai_in_doubt(genai, "model"))
            pack_report(genai->sink, &pack_rule_genai_missing_key, config->root->span,
                        "`model` is missing, so the config describes nothing");
        return;
    }
    check_type(genai);
    if (!genai->type_in_doubt)
        check_needed(genai);
    if (!genai->type_in_doubt && config->kind == PACK_GENAI_VISION_SPEECH)
        check_speech(genai);
    if (!genai->type_in_doubt)
        check_unused(genai);
    check_values(genai);
}
