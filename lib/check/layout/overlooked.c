/* Files that a loader passes over, or that it reads and no check has examined. */
#include <ctype.h>
#include <string.h>

#include "check/layout/layout.h"
#include "diag/rules/layout.def"

enum {
    LONGEST_NAME = 48
};

static const char *const loaded_names[] = {
    "inference_metadata.yaml",
    "inference_metadata.yml",
    "inference_metadata.json",
    "genai_config.json",
    "config.json",
    "generation_config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "chat_template.jinja",
    "chat_template.json",
    "preprocessor_config.json",
    "processor_config.json",
    "model_index.json",
    "scheduler_config.json",
    "adapter_config.json",
    "adapter_model.safetensors",
};

/* The letters and digits of a name, in lower case, less the "(1)" of a second download. */
static void fold(const char *name, char folded[LONGEST_NAME])
{
    size_t length = 0;
    for (; *name && length + 1 < LONGEST_NAME; name++) {
        if (*name == '(' && strchr(name, ')'))
            name = strchr(name, ')');
        else if (isalnum((unsigned char)*name))
            folded[length++] = (char)tolower((unsigned char)*name);
    }
    folded[length] = '\0';
}

/* By one letter that is changed, added or dropped, or two that are swapped. A digit is a number. */
static bool is_misspelling(const char *given, const char *known)
{
    while (*given && *given == *known)
        given++, known++;
    if (!*given || !*known)
        return strlen(given) + strlen(known) <= 1;
    if (isdigit((unsigned char)*given))
        return false;
    return pack_streq(given + 1, known + 1) || pack_streq(given + 1, known) ||
           pack_streq(given, known + 1) ||
           (given[0] == known[1] && given[1] == known[0] && pack_streq(given + 2, known + 2));
}

/* An editor or a browser adds an extension, or a user picks another of the same meaning. */
static bool has_other_extension(const char *name, const char *known)
{
    const size_t length = strlen(known), stem = (size_t)(strrchr(known, '.') - known);
    if (!strncasecmp(name, known, length) && name[length] == '.')
        return pack_is_one_of(name + length + 1, "txt json yaml yml jinja html download");
    if (strncasecmp(name, known, stem) != 0 || pack_is_one_of(known, "config.json tokenizer.json"))
        return false;
    return !name[stem] || pack_is_one_of(name + stem, ".txt .j2 .jinja2");
}

/* The name that was probably meant, or NULL. */
static const char *name_meant(const char *name)
{
    char given[LONGEST_NAME], known[LONGEST_NAME];
    const char *meant = NULL;
    fold(name, given);
    for (size_t i = 0; i < PACK_COUNT_OF(loaded_names); i++) {
        if (pack_streq(name, loaded_names[i]))
            return NULL;
        fold(loaded_names[i], known);
        if (!meant && (is_misspelling(given, known) || has_other_extension(name, loaded_names[i])))
            meant = loaded_names[i];
    }
    return meant;
}

static void check_name(struct pack_check *check, struct pack_file *file)
{
    const char *meant = name_meant(file->name);
    if (!meant || pack_is_named(check->inventory, file) ||
        pack_map_get(&check->meant, file->path) || file == pack_store_named_file(file->store))
        return;
    struct pack_diag *diag =
        pack_report(check->sink, &pack_rule_layout_near_name, PACK_FILE_SPAN(file->path),
                    "no loader reads `%s`; they look for `%s`", file->path, meant);
    if (pack_file_if_present(file->parent, meant))
        pack_diag_help(check->sink, diag, "`%s` is there too; keep the right one under that name",
                       meant);
}

/* What loaders take from these is not held against anything. */
static const char *why_unexamined(const struct pack_file *file)
{
    if (pack_is_one_of(file->name, "tokenizer_module.json normalizer.json scheduler_config.json "
                                   "video_preprocessor_config.json modules.json "
                                   "sentence_bert_config.json"))
        return "its settings are not checked";
    if (pack_is_one_of(file->name,
                       "tokenizer.model spiece.model sentencepiece.bpe.model source.spm "
                       "target.spm"))
        return "SentencePiece models are not read";
    return pack_streq(file->name, "additional_chat_templates")
               ? "only the default template is rendered"
               : NULL;
}

void pack_check_overlooked(struct pack_check *check, const struct pack_folder *folder)
{
    struct pack_files entries = pack_file_list(folder->directory);
    PACK_EACH (entry, entries) {
        const char *reason = why_unexamined(*entry);
        if (reason)
            pack_not_checked(check->sink, (*entry)->path, "%s", reason);
        else if ((*entry)->kind == PACK_FILE_REGULAR)
            check_name(check, *entry);
    }
}
