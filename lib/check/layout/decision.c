/* A Decision 2.0 folder, whose `config.json` names its files. */
#include "check/hf/hf.h"
#include "check/layout/layout.h"
#include "check/tokenizer/tokenizer.h"

#define FORMAT "vllm-sr-decision"

enum {
    FORMAT_VERSION = 2
};

static void check_named(struct pack_check *check, struct pack_file *directory, const char *key,
                        const struct pack_node *name)
{
    if (name->kind != PACK_NODE_STRING) {
        pack_report(check->sink, &pack_rule_export_key_missing, name->span,
                    "`%s` must name a file, found %s", key, pack_node_describe(check->arena, name));
        return;
    }
    struct pack_file *file = pack_file_find(directory, name->text);
    const char *what = pack_format(check->arena, "which `%s` names", key);
    if (pack_streq(file->name, PACK_TOKENIZER_FILE) && pack_file_is_usable(file))
        pack_check_tokenizer_in(check, file->parent, &(struct pack_parts){0});
    else if (pack_ends_with(file->name, ".json"))
        pack_require_hf_json(check, file, name->span, what);
    else if (pack_ends_with(file->name, ".safetensors"))
        pack_require_safetensors(check, file, name->span, what);
    else
        pack_require_file(check, file, name->span, what);
}

static void check_keys(struct pack_check *check, struct pack_file *directory, const char *keys,
                       bool are_required)
{
    const struct pack_node *config = pack_hf_tree(directory, PACK_MODEL_CONFIG);
    const struct pack_strings list = pack_words(check->arena, keys);
    PACK_EACH (key, list) {
        const struct pack_node *value = pack_node_path(config, *key);
        if (!value && are_required)
            pack_report(check->sink, &pack_rule_export_key_missing,
                        PACK_FILE_SPAN(config->span.file),
                        "there is no `%s`, which a Decision 2.0 model needs", *key);
        else if (value && value->kind != PACK_NODE_LIST)
            check_named(check, directory, *key, value);
        PACK_EACH_ITEM (item, value)
            check_named(check, directory, *key, item);
    }
}

void pack_check_decision_folder(struct pack_check *check, struct pack_file *directory)
{
    struct pack_file *file = pack_file_if_present(directory, PACK_MODEL_CONFIG);
    const struct pack_node *config = file ? pack_hf_read(file)->root : NULL;
    if (!pack_streq(pack_node_text_at(config, "decision_format"), FORMAT) ||
        pack_node_int(pack_node_get(config, "format_version"), 0) != FORMAT_VERSION)
        return;
    const char *family = pack_node_text_at(config, "runtime_family");
    check->vocabulary = (struct pack_vocabulary){.width = PACK_UNKNOWN};
    check_keys(check, directory,
               "model_config tokenizer.json tokenizer.config decision_weights.decision_head", true);
    check_keys(check, directory,
               "tokenizer.chat_template calibration.temperature_file backbone.index", false);
    if (pack_streq(family, "decision2-native")) {
        check_keys(check, directory, "backbone.config backbone.weights", true);
    } else if (pack_streq(family, "decision2-native-adapter")) {
        check_keys(check, directory,
                   "decision_weights.adapter_config decision_weights.adapter_weights", true);
        pack_not_checked(check->sink, "the backbone", "it is in another repository");
    } else {
        pack_not_checked(check->sink, "the backbone", "its `runtime_family` is not known");
    }
}
