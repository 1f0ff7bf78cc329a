/* The checks of `genai_config.json`: their order, its JSON dialect, and what they share. */
#include "check/genai/genai.h"

#include <string.h>
#include <strings.h>

bool pack_genai_in_doubt(struct pack_genai_check *genai, const char *path_format, ...)
{
    va_list arguments;
    va_start(arguments, path_format);
    const char *path =
        genai->reported_keys.count ? pack_vformat(genai->arena, path_format, arguments) : "";
    va_end(arguments);
    for (size_t length = strlen(path); length > 0; length--) {
        if ((path[length] == '.' || !path[length]) &&
            pack_map_get_bytes(&genai->reported_keys, path, length))
            return true;
    }
    return false;
}

void pack_genai_check_choice(struct pack_genai_check *genai, const struct pack_node *node,
                             const char *key, const char *choices, bool any_case)
{
    struct pack_name value = pack_node_name(node);
    if (!value.text)
        return;
    struct pack_strings names = pack_words(genai->arena, choices);
    PACK_EACH (name, names)
        if ((any_case ? strcasecmp : strcmp)(*name, value.text) == 0)
            return;
    pack_report(genai->sink, &pack_rule_genai_invalid_value, value.span,
                "`%s` is `%s`, and the choices are %s", key, value.text,
                pack_quote_list(genai->arena, &names, names.count));
}

const struct pack_graph *pack_genai_loaded(const struct pack_genai_check *genai,
                                           const struct pack_genai_graph *entry)
{
    return entry && entry->loaded ? genai->graphs[entry - genai->config->graphs.items] : NULL;
}

const struct pack_graph *pack_genai_section_graph(const struct pack_genai_check *genai,
                                                  const char *section)
{
    return pack_genai_loaded(genai, pack_genai_graph_of(genai->config, section));
}

static void check_dialect(struct pack_sink *sink, const struct pack_genai_config *config)
{
    const struct pack_json_oddities *found = &config->oddities;
    struct pack_diag *diag = pack_report_byte_order_mark(
        sink, &pack_rule_genai_refused_json, config->file->path, config->text,
        "the file starts with a byte-order mark, which ONNX Runtime GenAI refuses");
    if (diag)
        pack_diag_help(sink, diag, "save it as UTF-8 without a byte-order mark");
    if (found->unicode_escape.line) {
        diag =
            pack_report(sink, &pack_rule_genai_refused_json, found->unicode_escape,
                        "ONNX Runtime GenAI refuses `\\u` escapes, although they are valid JSON");
        pack_diag_help(sink, diag,
                       "write the character itself; in Python, pass `ensure_ascii=False`");
    }
    if (found->undefined_escape.line) {
        diag = pack_report(sink, &pack_rule_genai_lax_json, found->undefined_escape,
                           "this backslash starts no JSON escape, and ONNX Runtime GenAI silently "
                           "drops it");
        pack_diag_help(sink, diag, "separate folders with `/`, or double the backslash");
    }
    if (found->trailing_bytes.line)
        pack_report(sink, &pack_rule_genai_lax_json, found->trailing_bytes,
                    "text follows the closing brace; ONNX Runtime GenAI ignores it, and other "
                    "readers refuse it");
    PACK_EACH (key, config->repeats)
        pack_report(sink, &pack_rule_genai_repeated_key, (*key)->span,
                    "`%s` is repeated; ONNX Runtime GenAI keeps the last scalar, and joins lists "
                    "and objects",
                    (*key)->text);
}

static void claim_token(struct pack_genai_check *genai, const char *key,
                        const struct pack_node *node)
{
    int64_t id = pack_genai_int(node, INT64_MIN);
    if (id != INT64_MIN)
        PACK_APPEND(
            genai->arena, genai->check->vocabulary.claims,
            (struct pack_token_claim){key, id, pack_streq(key, "eos_token_id"), node->span});
}

static void gather_vocabulary(struct pack_genai_check *genai)
{
    const struct pack_genai_config *config = genai->config;
    struct pack_vocabulary *vocabulary = &genai->check->vocabulary;
    for (size_t i = 0; i < pack_node_map_size(config->model); i++) {
        const char *key = config->model->keys[i]->text;
        const struct pack_node *value = config->model->items[i];
        if (!pack_ends_with(key, "_token_id") || value->rejected)
            continue;
        claim_token(genai, key, value);
        PACK_EACH_ITEM (item, value)
            claim_token(genai, key, item);
    }
    struct pack_name folder = pack_node_name_at(config->model, "tokenizer_dir");
    if (folder.text && folder.text[0])
        vocabulary->tokenizer_claim = folder.span;

    int64_t declared = pack_genai_int(pack_node_get(config->model, "vocab_size"), 0);
    if (vocabulary->width == PACK_UNKNOWN && declared > 0) {
        vocabulary->width = declared;
        vocabulary->width_from = "`model.vocab_size`";
        vocabulary->width_is_declared = true;
    }
}

void pack_check_genai(struct pack_check *check)
{
    struct pack_file *file = check->unit->genai_config;
    if (!file || !pack_require_file(check, file, (struct pack_span){0}, "the GenAI config"))
        return;
    const struct pack_genai_config *config = pack_genai_read(file);
    if (!config->root) {
        pack_report_problem(check->sink, &pack_rule_genai_syntax, &config->problem,
                            (struct pack_span){0});
        return;
    }
    struct pack_genai_check genai = {
        .check = check,
        .arena = check->arena,
        .sink = check->sink,
        .config = config,
        .program = pack_check_program_of(check, file),
    };
    check_dialect(check->sink, config);
    pack_genai_check_keys(&genai); /* first: the others pass over what it rejects */
    if (config->root->kind != PACK_NODE_MAP)
        return;
    genai.graphs =
        PACK_NEW_ARRAY(check->arena, const struct pack_graph *, genai.config->graphs.count);
    pack_genai_check_sections(&genai);
    pack_genai_check_releases(&genai);
    pack_genai_check_templates(&genai);
    pack_genai_check_files(&genai);
    pack_genai_check_search(&genai);
    pack_genai_check_providers(&genai);
    if (genai.config->draft)
        pack_genai_check_draft(&genai);
    if (!genai.type_in_doubt)
        pack_genai_check_pipeline(&genai);
    if (!genai.type_in_doubt && genai.program) {
        pack_genai_check_ports(&genai);
        pack_genai_check_types(&genai);
        pack_genai_check_links(&genai);
    }
    gather_vocabulary(&genai);
}
