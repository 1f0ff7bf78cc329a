/* Session options and execution providers, in both of the dialects that Ryzen AI packs use. */
#include <string.h>
#include <strings.h>

#include "base/number.h"
#include "base/path.h"
#include "check/genai/genai.h"

static void check_choice(struct pack_genai_check *genai, const struct pack_node *owner,
                         const char *key, const char *choices, bool any_case)
{
    struct pack_name value = pack_node_name(pack_node_get(owner, key));
    if (!value.text)
        return;
    struct pack_strings names = {0};
    char *rest = pack_strdup(genai->arena, choices);
    for (const char *name; (name = strsep(&rest, " "));) {
        if ((any_case ? strcasecmp : strcmp)(name, value.text) == 0)
            return;
        PACK_APPEND(genai->arena, names, name);
    }
    pack_report(genai->sink, &pack_rule_genai_invalid_value, value.span,
                "`%s` is `%s`, and the choices are %s", key, value.text,
                pack_quote_list(genai->arena, &names, names.count));
}

/* Any name is passed on to ONNX Runtime, so only a near miss is worth a word. */
static void check_provider_name(struct pack_genai_check *genai, const struct pack_node *key)
{
    static const char *const known[] = {"CPU",           "cuda",     "DML",     "QNN",
                                        "WebGPU",        "OpenVINO", "VitisAI", "RyzenAI",
                                        "NvTensorRtRtx", "AMDGPU"};
    const char *suffix = strcasestr(key->text, "ExecutionProvider");
    struct pack_suggestion nearest = {
        .wanted = suffix ? pack_strndup(genai->arena, key->text, (size_t)(suffix - key->text))
                         : key->text};
    for (size_t i = 0; i < PACK_COUNT_OF(known); i++) {
        if (strcasecmp(nearest.wanted, known[i]) == 0)
            return;
        pack_suggest_offer(&nearest, known[i]);
    }
    if (nearest.best)
        pack_diag_suggest(genai->sink,
                          pack_report(genai->sink, &pack_rule_genai_unknown_provider, key->span,
                                      "ONNX Runtime GenAI knows no provider `%s`", key->text),
                          &nearest);
}

static void check_library(struct pack_genai_check *genai, const struct pack_node *owner)
{
    struct pack_name library =
        pack_node_name(pack_node_path(owner, "session_options.custom_ops_library"));
    if (!library.text || !library.text[0])
        return;
    if (pack_path_climbs_anywhere(library.text))
        pack_report(genai->sink, &pack_rule_genai_file_outside, library.span,
                    "`%s` has a `..` part, which the runtime refuses in `custom_ops_library`",
                    library.text);
    pack_not_checked(genai->sink, pack_format(genai->arena, "the operators of %s", library.text),
                     "native code that a pack names is never loaded");
}

static void check_portable(struct pack_genai_check *genai, const struct pack_node *owner,
                           const char *key)
{
    struct pack_name path = pack_node_name(pack_genai_option(owner, key));
    if (path.text && pack_path_is_absolute_anywhere(path.text))
        pack_report(genai->sink, &pack_rule_genai_unportable_path, path.span,
                    "`%s` is the absolute path `%s`, which will not survive a move", key,
                    path.text);
}

static void check_options(struct pack_genai_check *genai, const struct pack_node *owner)
{
    const struct pack_node *options = pack_node_get(owner, "session_options");
    check_choice(genai, options, "graph_optimization_level",
                 "ORT_DISABLE_ALL ORT_ENABLE_BASIC ORT_ENABLE_EXTENDED ORT_ENABLE_ALL", false);
    check_library(genai, owner);
    check_portable(genai, owner, "custom_ops_library");
    check_portable(genai, owner, "dd_cache");
    const struct pack_node *providers = pack_node_get(options, "provider_options");
    for (size_t i = 0; i < pack_node_list_size(providers); i++) {
        const struct pack_node *entry = providers->items[i];
        for (size_t j = 0; j < pack_node_map_size(entry); j++) {
            check_provider_name(genai, entry->keys[j]);
            check_choice(genai, pack_node_get(entry->items[j], "device_filtering_options"),
                         "hardware_device_type", "cpu gpu npu", true);
        }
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
        check_options(genai, config->decoder);
    PACK_EACH (entry, config->graphs)
        check_options(genai, entry->node);
    check_choice(genai, pack_node_get(config->decoder, "sliding_window"), "alignment", "left right",
                 false);
    check_compiled_length(genai);
}
