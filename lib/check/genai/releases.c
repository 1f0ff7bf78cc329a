/* Which releases of ONNX Runtime GenAI read the config. It states no version, and an unknown key is
 * fatal, so its keys and its model type decide. */
#include <string.h>

#include "check/genai/genai.h"
#include "format/genai/providers.h"
#include "runtime/genai.h"
#include "runtime/target.h"

/* The session options of AMD's Ryzen AI build, which reads them whatever its release. */
#define VENDOR_KEYS "custom_allocator external_data_file"

/* What took the place of keys that were dropped. */
static const struct successor {
    const char *keys;
    const char *name;   /* if the key was only renamed */
    const char *phrase; /* otherwise */
} successors[] = {
    {"seqlens_k", .name = "past_sequence_length"},
    {"total_seq_len", .name = "current_sequence_length"},
    {"visual_features", .name = "image_features"},
    {"encoder_decoder_init", .phrase = "`encoder`"},
    {"prompt_templates", .phrase = "the tokenizer's chat template"},
    {"cross_present_key_names cross_present_value_names",
     .phrase = "the same key under `encoder.outputs`"},
    {"config_entries",
     .phrase = "string options directly in `session_options`, or under their provider"},
    {"ep_context_enable disable_cpu_ep_fallback disable_quant_qdq enable_quant_qdq_cleanup "
     "use_env_allocators",
     .phrase = "a string option directly in `session_options`"},
};

static const char *text_of(const struct pack_genai_check *genai, int32_t release)
{
    return pack_format(genai->arena, "%s%s", pack_release_format(genai->arena, release),
                       release == pack_release_series(release) ? ".0" : "");
}

static int32_t stated_target(const struct pack_genai_check *genai)
{
    const struct pack_target *target = genai->check->options->target;
    return target ? target->genai : 0;
}

struct pack_diag *pack_genai_report_unknown(struct pack_genai_check *genai,
                                            const struct pack_rule *rule, struct pack_span span,
                                            const char *what)
{
    const char *newest = text_of(genai, pack_genai_newest());
    if (!pack_target_is_past_genai(genai->check->options->target))
        return pack_report(genai->sink, rule, span,
                           "no release of ONNX Runtime GenAI up to %s knows %s", newest, what);
    pack_not_checked(genai->sink, what,
                     "ONNX Runtime GenAI %s does not know it, and the target is later", newest);
    return NULL;
}

void pack_genai_date(struct pack_genai_check *genai, const char *path,
                     const struct pack_node *owner, const struct pack_node *word,
                     struct pack_lifetime lifetime)
{
    if (lifetime.arrived || lifetime.left)
        PACK_APPEND(genai->arena, genai->dated_keys,
                    (struct pack_genai_dated_key){path, owner, word, lifetime});
}

static bool is_vendor_key(const struct pack_genai_dated_key *key)
{
    return pack_is_one_of(key->word->text, VENDOR_KEYS);
}

/* The key that came last, or NULL. */
static const struct pack_genai_dated_key *newest_key(const struct pack_genai_check *genai)
{
    const struct pack_genai_dated_key *newest = NULL;
    PACK_EACH (key, genai->dated_keys) {
        if (!is_vendor_key(key) && key->lifetime.arrived > (newest ? newest->lifetime.arrived : 0))
            newest = key;
    }
    return newest;
}

static bool is_within(const char *path, const struct pack_genai_dated_key *outer)
{
    return outer && pack_starts_with(path, outer->path) && path[strlen(outer->path)] == '.';
}

static void report_too_new(struct pack_genai_check *genai, const struct pack_genai_dated_key *key,
                           const struct pack_genai_dated_key *newest)
{
    struct pack_diag *diag = pack_report(genai->sink, &pack_rule_genai_key_too_new, key->word->span,
                                         "`%s` needs ONNX Runtime GenAI %s%s, and the target is %s",
                                         key->path, text_of(genai, key->lifetime.arrived),
                                         is_vendor_key(key) ? " or the vendor's build" : "",
                                         pack_release_format(genai->arena, stated_target(genai)));
    if (newest && !is_vendor_key(key))
        pack_diag_help(genai->sink, diag,
                       "the lowest release that reads this config is %s, because of `%s`",
                       text_of(genai, newest->lifetime.arrived), newest->path);
}

static void help_with_successor(struct pack_genai_check *genai, struct pack_diag *diag,
                                const struct pack_genai_dated_key *key)
{
    for (size_t i = 0; i < PACK_COUNT_OF(successors); i++) {
        const struct successor *successor = &successors[i];
        if (!pack_is_one_of(key->word->text, successor->keys))
            continue;
        pack_diag_help(genai->sink, diag, "from %s on, use %s", text_of(genai, key->lifetime.left),
                       successor->name ? pack_format(genai->arena, "`%s`", successor->name)
                                       : successor->phrase);
        if (successor->name && !pack_node_key(key->owner, successor->name))
            pack_diag_edit(genai->sink, diag, key->word->span, "%s", successor->name);
    }
}

/* The runtime of such a pack is AMD's build, which lags the releases. */
static bool is_for_ryzen_ai(const struct pack_genai_config *config)
{
    PACK_EACH (graph, config->graphs) {
        if (pack_genai_option(graph->node, "custom_ops_library") ||
            pack_genai_provider(graph->node, "VitisAI") ||
            pack_genai_provider(graph->node, "RyzenAI"))
            return true;
    }
    return false;
}

static void report_retired(struct pack_genai_check *genai, const struct pack_genai_dated_key *key,
                           const struct pack_genai_dated_key *newest, bool may_lag)
{
    int32_t target = stated_target(genai);
    bool conflicts = newest && newest->lifetime.arrived >= key->lifetime.left;
    const char *consequence = ", so only earlier releases read this config";
    if (conflicts)
        consequence =
            pack_format(genai->arena, ", and `%s` needs %s, so no release reads this config",
                        newest->path, text_of(genai, newest->lifetime.arrived));
    else if (target)
        consequence = pack_format(genai->arena, ", and the target is %s",
                                  pack_release_format(genai->arena, target));
    struct pack_diag *diag = pack_report(genai->sink, &pack_rule_genai_retired_key, key->word->span,
                                         "ONNX Runtime GenAI dropped `%s` in %s%s", key->path,
                                         text_of(genai, key->lifetime.left), consequence);
    if (may_lag && !target && !conflicts)
        diag->severity = PACK_WARNING;
    if (conflicts)
        pack_diag_relate(genai->sink, diag, newest->word->span, "first read by %s",
                         text_of(genai, newest->lifetime.arrived));
    help_with_successor(genai, diag, key);
}

void pack_genai_check_releases(struct pack_genai_check *genai)
{
    int32_t release = pack_target_genai(genai->check->options->target);
    const struct pack_genai_dated_key *newest = newest_key(genai), *refused = NULL;
    bool may_lag = is_for_ryzen_ai(genai->config);
    PACK_EACH (key, genai->dated_keys) {
        if (is_within(key->path, refused))
            continue;
        if (!pack_lifetime_has(key->lifetime, release))
            refused = key;
        if (release < key->lifetime.arrived)
            report_too_new(genai, key, newest);
        else if (refused == key)
            report_retired(genai, key, newest, may_lag);
        else if (is_vendor_key(key))
            pack_report(genai->sink, &pack_rule_genai_vendor_key, key->word->span,
                        "`%s` is for AMD's Ryzen AI build; ONNX Runtime GenAI itself refuses it "
                        "before %s, and passes it on unread since",
                        key->path, text_of(genai, key->lifetime.arrived));
    }
    if (newest && !stated_target(genai))
        pack_report(genai->sink, &pack_rule_genai_lowest_release, newest->word->span,
                    "this config needs ONNX Runtime GenAI %s or later, because of `%s`",
                    text_of(genai, newest->lifetime.arrived), newest->path);
}
