/* Each adapter's identity and encodings, as the document states them. */
#include <inttypes.h>

#include "base/path.h"
#include "check/adapters/checker.h"

static const struct format {
    const char *name, *loader;
    const char *scale_encoding; /* NULL when either will do */
    bool has_config;
} formats[] = {
    {"json", "onnx-genai.adapters.json@1", NULL, false},
    {"safetensors", "onnx-genai.adapters.safetensors@1", NULL, false},
    {"hf_peft", "onnx-genai.adapters.hf-peft@1", "alpha_over_rank", true},
    {"ort_genai", "onnxruntime.lora-adapter@1", "baked", false},
    {"gguf", "onnx-genai.adapters.gguf@1", NULL, false},
};

static const struct format *format_named(const char *name)
{
    for (size_t i = 0; i < PACK_COUNT_OF(formats); i++)
        if (pack_streq(formats[i].name, name))
            return &formats[i];
    return NULL;
}

static void check_location(struct pack_lora_checker *checker, const struct pack_lora *lora,
                           const struct pack_node *encoding, const char *key, bool *reported)
{
    const struct pack_node *node = pack_node_get(encoding, key);
    const char *path = pack_node_text(node);
    const char *folder = pack_format(checker->arena, "adapters/%s/", lora->name.text);
    if (!path || (pack_starts_with(path, folder) && !pack_path_climbs_anywhere(path)))
        return;
    pack_lora_blame(checker, node);
    if (!*reported)
        PACK_LORA_REPORT(checker, lora_location, node->span,
                         "`%s` of adapter `%s` is `%s`, but must lie in `%s`, without `..`", key,
                         lora->name.text, path, folder);
    *reported = true;
}

/* The first field that does not fit the format; the others would only repeat it. */
static bool check_format(struct pack_lora_checker *checker,
                         const struct pack_lora_encoding *encoding, const struct format *format)
{
    struct pack_name scale = pack_node_name_at(encoding->node, "scale_encoding");
    if (encoding->loader.text && !pack_streq(encoding->loader.text, format->loader)) {
        PACK_LORA_REPORT(checker, lora_encoding_mismatch, encoding->loader.span,
                         "format `%s` needs the `loader_capability` `%s`, not `%s`", format->name,
                         format->loader, encoding->loader.text);
        return false;
    }
    if (scale.text && format->scale_encoding && !pack_streq(scale.text, format->scale_encoding)) {
        PACK_LORA_REPORT(checker, lora_encoding_mismatch, scale.span,
                         "format `%s` needs the `scale_encoding` `%s`, not `%s`", format->name,
                         format->scale_encoding, scale.text);
        return false;
    }
    if (!encoding->node->has_rejected &&
        format->has_config != (encoding->config_location.text != NULL))
        PACK_LORA_REPORT(
            checker, lora_encoding_mismatch,
            pack_node_span(encoding->node, format->has_config ? "format" : "config_location"),
            "format `%s` %s `config_location`", format->name,
            format->has_config ? "needs a" : "takes no");
    return true;
}

static void check_encodings(struct pack_lora_checker *checker, const struct pack_lora *lora)
{
    struct pack_map seen = {0};
    bool reported = false;
    pack_lora_require_items(checker, lora->node, "weights");
    PACK_EACH (encoding, lora->encodings) {
        const struct format *format = format_named(encoding->format);
        check_location(checker, lora, encoding->node, "location", &reported);
        check_location(checker, lora, encoding->node, "config_location", &reported);
        bool fits = format && check_format(checker, encoding, format);
        if (fits && pack_map_add(checker->arena, &seen, format->name))
            continue;
        pack_lora_blame(checker, encoding->node);
        if (fits)
            PACK_LORA_REPORT(checker, lora_duplicate, pack_node_span(encoding->node, "format"),
                             "adapter `%s` has two encodings in the format `%s`", lora->name.text,
                             format->name);
    }
}

static void check_identity(struct pack_lora_checker *checker, const struct pack_lora *lora,
                           struct pack_map *identities)
{
    struct pack_name identity = pack_node_name_at(lora->node, "identity");
    const char *version = pack_node_text_at(lora->node, "version");
    bool sound = pack_lora_require_text(checker, lora->node, "identity");
    if (!pack_lora_require_text(checker, lora->node, "version") || !sound || !identity.text ||
        !version)
        return;
    const char *key = pack_format(checker->arena, "%s\n%s", identity.text, version);
    const struct pack_lora *first = pack_map_put_first(checker->arena, identities, key, lora);
    if (first)
        PACK_LORA_REPORT(checker, lora_duplicate, identity.span,
                         "adapters `%s` and `%s` both have the identity `%s` at version `%s`",
                         first->name.text, lora->name.text, identity.text, version);
}

static void check_indexes(struct pack_lora_checker *checker)
{
    size_t count = checker->adapters->loras.count;
    const struct pack_lora **holders =
        PACK_NEW_ARRAY(checker->arena, const struct pack_lora *, count);
    PACK_EACH (lora, checker->adapters->loras) {
        if (lora->index < 0)
            continue;
        struct pack_span span = pack_node_span(lora->node, "index");
        if ((uint64_t)lora->index >= count) {
            PACK_LORA_REPORT(checker, lora_index_invalid, span,
                             "adapter `%s` has `index` %" PRId64
                             ", but the indexes must be 0 to %zu",
                             lora->name.text, lora->index, count - 1);
        } else if (holders[lora->index]) {
            const struct pack_lora *first = holders[lora->index];
            struct pack_diag *diag =
                PACK_LORA_REPORT(checker, lora_index_invalid, span,
                                 "adapters `%s` and `%s` both have `index` %" PRId64,
                                 first->name.text, lora->name.text, lora->index);
            pack_diag_relate(checker->sink, diag, pack_node_span(first->node, "index"),
                             "the first");
        } else {
            holders[lora->index] = lora;
        }
    }
}

void pack_check_lora_artifacts(struct pack_lora_checker *checker)
{
    struct pack_map identities = {0};
    check_indexes(checker);
    PACK_EACH (lora, checker->adapters->loras) {
        const struct pack_node *provenance = pack_node_get(lora->node, "provenance");
        check_identity(checker, lora, &identities);
        pack_lora_require_float(checker, lora->node, "dtype");
        pack_lora_require_positive(checker, lora->node, "rank");
        pack_lora_require_positive(checker, lora->node, "alpha");
        pack_lora_require_text(checker, provenance, "producer");
        pack_lora_require_text(checker, provenance, "source");
        pack_lora_require_text(checker, provenance, "revision");
        check_encodings(checker, lora);
        pack_lora_require_items(checker, lora->node, "bindings");
    }
}
