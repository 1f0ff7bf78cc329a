/* Execution providers, in both of the dialects that Ryzen AI packs use. */
#include <string.h>

#include "base/number.h"
#include "check/genai/genai.h"
#include "format/genai/providers.h"
#include "runtime/genai.h"
#include "runtime/target.h"

#define SUFFIX "ExecutionProvider"

static void report_unknown(struct pack_genai_check *genai, const struct pack_node *key)
{
    struct pack_diag *diag =
        pack_genai_report_unknown(genai, &pack_rule_genai_unknown_provider, key->span,
                                  pack_format(genai->arena, "the provider `%.80s`", key->text));
    const char *suffix = strstr(key->text, SUFFIX);
    struct pack_suggestion nearest = {
        .wanted = suffix ? pack_strndup(genai->arena, key->text, (size_t)(suffix - key->text))
                         : key->text};
    const struct pack_provider_name *known;
    for (size_t i = 0; (known = pack_genai_provider_at(i)); i++) {
        if (!known->is_retired)
            pack_suggest_offer(&nearest, known->name);
    }
    if (!diag || pack_diag_suggest(genai->sink, diag, &nearest) || !suffix)
        return;
    diag->severity = PACK_WARNING;
    pack_diag_help(genai->sink, diag, "if it is a plug-in, the application must register it first");
}

static void check_provider(struct pack_genai_check *genai, const struct pack_node *key,
                           const struct pack_node *options)
{
    const struct pack_provider_name *known = pack_genai_provider_find(key->text);
    bool is_newest = pack_target_genai(genai->check->options->target) >= pack_genai_newest();
    if (!known)
        report_unknown(genai, key);
    else if (known->is_retired && is_newest)
        pack_report(genai->sink, &pack_rule_genai_unknown_provider, key->span,
                    "ONNX Runtime GenAI no longer has the provider `%s`", key->text);
    const struct pack_node *filter = pack_node_get(options, "device_filtering_options");
    pack_genai_check_choice(genai, pack_node_get(filter, "hardware_device_type"),
                            "hardware_device_type", "cpu gpu npu", true);
    if (pack_provider_from_name(key->text) != PACK_PROVIDER_CPU)
        return;
    PACK_EACH_ENTRY (name, value, options) {
        if (pack_node_text(value))
            pack_report(genai->sink, &pack_rule_genai_invalid_value, name->span,
                        "the CPU provider is given `%.80s`, and takes no options", name->text);
    }
}

static void check_section(struct pack_genai_check *genai, const struct pack_node *owner,
                          const struct pack_graph *graph)
{
    pack_genai_check_options(genai, owner, graph);
    PACK_EACH_ITEM (provider, pack_node_path(owner, "session_options.provider_options")) {
        PACK_EACH_ENTRY (key, value, provider)
            check_provider(genai, key, value);
    }
}

static void check_compiled_length(struct pack_genai_check *genai)
{
    static const char *const keys[] = {"hybrid_opt_max_seq_length", "max_length_for_kv_cache"};
    for (size_t i = 0; i < PACK_COUNT_OF(keys); i++) {
        const char *text = pack_node_text(pack_genai_option(genai->config->decoder, keys[i]));
        int64_t cap;
        if (text && pack_parse_int(text, &cap)) {
            pack_genai_check_length_cap(genai, cap, pack_format(genai->arena, "`%s`", keys[i]));
            return;
        }
    }
}

void pack_genai_check_providers(struct pack_genai_check *genai)
{
    const struct pack_genai_config *config = genai->config;
    if (!pack_genai_graph_of(config, "decoder"))
        check_section(genai, config->decoder, NULL);
    PACK_EACH (entry, config->graphs)
        check_section(genai, entry->node, pack_genai_loaded(genai, entry));
    check_compiled_length(genai);
}
