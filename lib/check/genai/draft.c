/* What `model.draft` rules out. It turns on speculative decoding, which rewinds both decoders after
 * each token that the draft gets wrong. */
#include <string.h>

#include "check/genai/genai.h"
#include "format/genai/providers.h"

static void refuse(struct pack_genai_check *genai, struct pack_span span, const char *what)
{
    struct pack_diag *diag = pack_report(genai->sink, &pack_rule_genai_draft_conflict, span,
                                         "`model.draft` cannot be used with %s", what);
    pack_diag_relate(genai->sink, diag, pack_node_key_span(genai->config->model, "draft"),
                     "the draft");
}

/* Gives whether the decoder's state can be rewound. */
static bool check_decoder(struct pack_genai_check *genai, const struct pack_genai_config *config)
{
    const struct pack_node *window = pack_node_get(config->decoder, "sliding_window");
    const char *key;
    if (pack_genai_stages(genai->arena, config->decoder))
        key = "pipeline";
    else if (pack_node_list_size(pack_node_get(config->decoder, "layer_types")))
        key = "layer_types";
    else if (window && pack_node_bool(pack_node_get(window, "slide_key_value_cache"), true))
        key = "sliding_window";
    else
        return true;
    const char *path = pack_format(genai->arena, "model.%s.%s", config->decoder_key, key);
    refuse(genai, pack_node_key_span(config->decoder, key),
           pack_format(genai->arena, "this `%s`, since speculation cannot rewind such a decoder",
                       key));
    pack_map_add(genai->arena, &genai->reported_keys, path);
    return false;
}

/* Whether `other` asks for every provider that `section` does. The CPU counts only if it is named.
 */
static bool has_providers_of(struct pack_arena *arena, const struct pack_node *other,
                             const struct pack_node *section)
{
    PACK_EACH_ITEM (entry, pack_node_path(section, "session_options.provider_options")) {
        PACK_EACH_ENTRY (key, options, entry) {
            const char *suffix = strstr(key->text, "ExecutionProvider");
            size_t length = suffix ? (size_t)(suffix - key->text) : strlen(key->text);
            if (!pack_genai_provider(other, pack_strndup(arena, key->text, length)))
                return false;
        }
    }
    return true;
}

void pack_genai_check_draft(struct pack_genai_check *genai)
{
    static const struct {
        const char *path;
        int64_t most;
    } settings[] = {
        {"search.num_beams", 1},
        {"search.batch_size", 1},
        {"search.no_repeat_ngram_size", 0},
        {"speculative.ngram_size", 0},
    };
    const struct pack_genai_config *config = genai->config;
    const struct pack_node *draft = config->draft->decoder;
    if (!pack_genai_graph_of(config, "draft") &&
        !pack_genai_in_doubt(genai, "model.draft.filename"))
        pack_report(genai->sink, &pack_rule_genai_missing_key,
                    pack_node_key_span(config->model, "draft"),
                    "`model.draft.filename` is missing or empty");
    for (size_t i = 0; i < PACK_COUNT_OF(settings); i++) {
        const struct pack_node *value = pack_node_path(config->root, settings[i].path);
        if (pack_genai_int(value, 0) > settings[i].most &&
            !pack_genai_in_doubt(genai, "%s", settings[i].path))
            refuse(genai, value->span,
                   pack_format(genai->arena, "`%s` of %s", settings[i].path, value->text));
    }
    if (pack_genai_graph_of(config, "vision") || pack_genai_graph_of(config, "speech"))
        refuse(genai, config->type.span, "a `vision` or `speech` graph");
    if (!has_providers_of(genai->arena, draft, config->decoder) ||
        !has_providers_of(genai->arena, config->decoder, draft))
        refuse(genai, pack_node_key_span(draft, "session_options"),
               "other providers than the decoder's");
    if (check_decoder(genai, config))
        check_decoder(genai, config->draft);
}
