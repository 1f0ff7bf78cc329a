/* `model.type`, and the sections that it needs. */
#include "check/genai/genai.h"
#include "runtime/genai.h"
#include "runtime/target.h"

static struct pack_span place_of(const struct pack_genai_config *config, const char *section)
{
    const struct pack_node *key = pack_node_key(config->model, section);
    key = key ? key : pack_node_key(config->root, "model");
    return key ? key->span : config->root->span;
}

struct pack_diag *pack_genai_report_absent(struct pack_genai_check *genai, const char *section,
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
    pack_genai_report_absent(genai, NULL, "type", "and it decides which graphs are loaded");
    if (!config->type.text || pack_genai_in_doubt(genai, "model.type"))
        return;
    const struct pack_lifetime *lifetime = pack_genai_type_lifetime(config->type.text);
    if (lifetime) {
        pack_genai_date(genai, pack_format(genai->arena, "model.type: %s", config->type.text),
                        config->model, pack_node_get(config->model, "type"), *lifetime);
        return;
    }
    struct pack_diag *diag = pack_genai_report_unknown(
        genai, &pack_rule_genai_unknown_type, config->type.span,
        pack_format(genai->arena, "the model type `%.80s`", config->type.text));
    struct pack_suggestion nearest = {.wanted = config->type.text};
    for (size_t i = 0; pack_genai_type_at(i); i++)
        pack_suggest_offer(&nearest, pack_genai_type_at(i));
    if (diag)
        pack_diag_suggest(genai->sink, diag, &nearest);
}

/* The type of a family's text model is mostly its own with a suffix. */
static const char *text_only_type(struct pack_arena *arena, const char *type)
{
    const char *suffixed = pack_format(arena, "%s_text", type);
    if (pack_genai_type_lifetime(suffixed))
        return suffixed;
    return pack_starts_with(type, "phi") ? "phi3" : "decoder";
}

static const char *needed_sections(const struct pack_genai_config *config)
{
    if (config->kind == PACK_GENAI_PIPELINE)
        return pack_genai_is_multimodal(config) ? "vision embedding decoder" : "decoder";
    if (config->kind == PACK_GENAI_VISION_SPEECH)
        return "vision embedding decoder";
    if (pack_node_get(config->model, "encoder_decoder_init"))
        return "decoder";
    return *config->sections ? config->sections : "moonshine";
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
    struct pack_strings needed = pack_words(genai->arena, needed_sections(config));
    PACK_EACH (item, needed) {
        const char *section = *item;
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
    if (!pack_is_one_of("vision", config->sections) || has_graph(config, "vision"))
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
                       text_only_type(genai->arena, config->type.text));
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
        const struct pack_node *stages = graph->stage ? pack_node_key(section, "pipeline") : NULL;
        bool is_refused =
            pack_streq(graph->section, "embedding") && config->kind == PACK_GENAI_TEXT;
        if (is_refused && pack_genai_is_paged(config))
            continue;
        struct pack_diag *diag =
            pack_report(genai->sink, &pack_rule_genai_unused_section,
                        stages ? stages->span : place_of(config, graph->section),
                        "type `%s` %s `model.%s%s`", config->type.text,
                        is_refused ? "needs `engine.dynamic_batching` to load" : "never loads",
                        graph->section, stages ? ".pipeline" : "");
        if (is_refused && pack_target_genai(genai->check->options->target) >= pack_genai_newest())
            diag->severity = PACK_ERROR;
    }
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
    if (!genai->type_in_doubt && !config->draft) /* which has the last word on other sections */
        check_unused(genai);
    pack_genai_check_values(genai);
}
