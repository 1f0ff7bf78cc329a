/* The templates that name a port per layer. The runtime hands them to `snprintf`. */
#include <string.h>

#include "check/genai/genai.h"

enum {
    LONGEST_PORT_NAME = 63
};

/* Whether the model has a port for each layer under this key. */
static bool is_needed(const struct pack_genai_config *config, const char *section, const char *key)
{
    if (pack_is_one_of(key, "past_names present_names"))
        return config->kind == PACK_GENAI_COMBINED;
    if (pack_ends_with(key, "_conv_names"))
        return config->kind == PACK_GENAI_CONVOLUTION;
    if (pack_starts_with(key, "cross_"))
        return config->kind == PACK_GENAI_ENCODER_DECODER;
    return pack_is_one_of(
               key, "past_key_names past_value_names present_key_names present_value_names") &&
           (!pack_streq(section, "mtp") || pack_genai_graph_of(config, section));
}

static void check_template(struct pack_genai_check *genai, const char *section,
                           const struct pack_genai_port_key *key)
{
    const struct pack_node *owner = pack_node_get(genai->config->model, section);
    struct pack_name pattern = pack_node_name_at(pack_node_get(owner, key->direction), key->key);
    if (!pattern.text || !pattern.text[0])
        return;
    if (!pack_template_is_valid(pattern.text)) {
        struct pack_diag *diag = pack_report(
            genai->sink, &pack_rule_genai_port_template, pattern.span,
            "`%s` is `%s`, but needs exactly one `%%d` for the layer, and no other `%%`", key->key,
            pattern.text);
        /* It only names no port. If the graph has such ports, nothing then feeds them. */
        if (!strpbrk(pattern.text, "%" PACK_DIGITS) &&
            !is_needed(genai->config, section, key->key)) {
            diag->severity = PACK_WARNING;
            return;
        }
    } else {
        int64_t layers = pack_genai_int(pack_node_get(owner, "num_hidden_layers"), 1);
        size_t length =
            strlen(pack_template_expand(genai->arena, pattern.text, layers > 0 ? layers - 1 : 0));
        if (length <= LONGEST_PORT_NAME)
            return;
        pack_report(genai->sink, &pack_rule_genai_port_template, pattern.span,
                    "`%s` gives names of %zu bytes, and the runtime has room for %d", key->key,
                    length, LONGEST_PORT_NAME);
    }
    pack_map_add(genai->arena, &genai->reported_keys,
                 pack_format(genai->arena, "model.%s.%s.%s", section, key->direction, key->key));
}

static void check_cache_layout(struct pack_genai_check *genai)
{
    const struct pack_genai_config *config = genai->config;
    if (config->kind != PACK_GENAI_COMBINED || genai->type_in_doubt ||
        pack_genai_in_doubt(genai, "model.decoder.inputs.past_names") ||
        pack_genai_in_doubt(genai, "model.decoder.outputs.present_names"))
        return;
    bool has_past = pack_genai_input(config, "decoder", "past_names").text != NULL;
    bool has_present = pack_genai_output(config, "decoder", "present_names").text != NULL;
    if (has_past && has_present)
        return;
    struct pack_diag *diag =
        pack_report(genai->sink, &pack_rule_genai_cache_layout, config->type.span,
                    "type `gpt2` keeps keys and values in one tensor, and needs %s%s%s",
                    has_past ? "" : "`inputs.past_names`", has_past || has_present ? "" : " and ",
                    has_present ? "" : "`outputs.present_names`");
    if (pack_node_path(config->decoder, "inputs.past_key_names"))
        pack_diag_help(genai->sink, diag,
                       "for separate key and value ports, use the type `decoder`");
    pack_map_add(genai->arena, &genai->reported_keys, "model.decoder.inputs.past_names");
}

void pack_genai_check_templates(struct pack_genai_check *genai)
{
    static const char *const sections[] = {"decoder", "draft", "encoder", "mtp"};
    const struct pack_genai_port_key *key;
    for (size_t index = 0; (key = pack_genai_port_key_at(index)); index++) {
        for (size_t i = 0; i < PACK_COUNT_OF(sections); i++) {
            if (pack_ends_with(key->key, "_names") && pack_is_one_of(sections[i], key->sections))
                check_template(genai, sections[i], key);
        }
    }
    check_cache_layout(genai);
}
