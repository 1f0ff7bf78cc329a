/* The JSON files and the tokenizer of an export, as Transformers and diffusers read them. */
#include <inttypes.h>
#include <string.h>

#include "check/hf/hf.h"
#include "check/tokenizer/tokenizer.h"
#include "diag/rules/file.def"
#include "diag/rules/layout.def"
#include "text/limits.h"

static void check_byte_order_mark(struct pack_check *check, struct pack_file *file)
{
    if (!file || !pack_file_is_usable(file))
        return;
    struct pack_stream *stream = pack_stream_open(check->arena, file);
    pack_report_byte_order_mark(
        check->sink, &pack_rule_export_byte_order_mark, file->path, pack_stream_peek(stream, 3),
        pack_format(check->arena, "`%s` starts with a byte-order mark, which its loader refuses",
                    file->path));
    pack_stream_close(stream);
}

const struct pack_node *pack_require_hf_json(struct pack_check *check, struct pack_file *file,
                                             struct pack_span claim, const char *what)
{
    if (!pack_require_file(check, file, claim, what))
        return NULL;
    const struct pack_document *document = pack_hf_read(file);
    if (document->root) {
        check_byte_order_mark(check, file);
        pack_count_checked(check->sink, "configs", 1);
    } else if (pack_check_first_report(check, file->path)) {
        struct pack_diag *diag = pack_report_problem(
            check->sink, &pack_rule_layout_config_unreadable, &document->problem, PACK_NOWHERE);
        if (diag)
            diag->severity = PACK_ERROR;
    }
    return document->root;
}

/* The highest id of a `vocab.json`, which maps tokens to ids, or languages to such maps. */
static int64_t highest_in_json(struct pack_check *check, struct pack_file *file)
{
    struct pack_arena *scratch = pack_arena_child(check->arena);
    struct pack_json_scanner *scanner =
        pack_json_scan_stream(scratch, file->path, pack_stream_open(scratch, file));
    int64_t highest = -1, id;
    enum pack_json_token token;
    while ((token = pack_json_next(scanner)) != PACK_JSON_END && token != PACK_JSON_ERROR) {
        if (token == PACK_JSON_NUMBER && pack_json_int(scanner, &id) && id > highest)
            highest = id;
    }
    if (token == PACK_JSON_ERROR) {
        pack_report_problem(check->sink, &pack_rule_tokenizer_syntax, pack_json_problem(scanner),
                            PACK_NOWHERE);
        highest = -1;
    }
    pack_arena_destroy(scratch);
    return highest;
}

/* Of a `vocab.txt`, which has a token on each line. */
static int64_t highest_in_text(struct pack_check *check, struct pack_file *file)
{
    struct pack_slice text;
    struct pack_problem problem = {0};
    if (!pack_file_read(check->arena, file, PACK_MAX_TOKENIZER_BYTES, &text, &problem))
        return -1;
    int64_t highest = 0;
    for (size_t i = 0; i + 1 < text.length; i++)
        highest += text.data[i] == '\n';
    return highest;
}

static void check_vocabulary(struct pack_check *check, struct pack_file *file,
                             const struct pack_parts *graphs)
{
    if (!pack_require_file(check, file, PACK_NOWHERE, "the tokenizer's vocabulary"))
        return;
    const bool is_json = pack_ends_with(file->name, ".json");
    if (!is_json && !pack_ends_with(file->name, ".txt")) {
        pack_not_checked(check->sink, file->path, "SentencePiece models are not read");
        return;
    }
    const int64_t highest = is_json ? highest_in_json(check, file) : highest_in_text(check, file);
    const struct pack_embedding table = pack_embedding_of(check->arena, graphs, "input_ids");
    if (table.rows > 0 && highest >= table.rows)
        pack_report(check->sink, &pack_rule_tokenizer_beyond_embedding, PACK_FILE_SPAN(file->path),
                    "`%s` has ids up to %" PRId64 ", but ids run from 0 to %" PRId64 ", by %s",
                    file->path, highest, table.rows - 1, table.from);
}

static struct pack_file *find_vocabulary(struct pack_file *directory)
{
    struct pack_files entries = pack_file_list(directory);
    PACK_EACH (entry, entries) {
        if (pack_is_one_of((*entry)->name, "vocab.json vocab.txt"))
            return *entry;
    }
    PACK_EACH (entry, entries) {
        const char *name = (*entry)->name;
        if (pack_ends_with(name, ".model") || pack_ends_with(name, ".spm") ||
            pack_ends_with(name, ".tiktoken") || pack_streq(name, "tekken.json"))
            return *entry;
    }
    return NULL;
}

/* Without `tokenizer.json`, Transformers builds a tokenizer from the files of its class. */
static void check_other_files(struct pack_check *check, struct pack_file *directory,
                              const struct pack_parts *graphs)
{
    const char *class =
        pack_node_text_at(pack_hf_tree(directory, PACK_TOKENIZER_CONFIG), "tokenizer_class");
    const char *end = class ? strstr(class, "Tokenizer") : NULL;
    const char *family = end ? pack_strndup(check->arena, class, (size_t)(end - class)) : NULL;
    struct pack_file *vocabulary = find_vocabulary(directory);
    struct pack_file *merges = pack_file_find(directory, "merges.txt");
    if (pack_is_one_of(family, "ByT5 Canine Perceiver Dia")) /* of bytes or characters */
        return;
    if (vocabulary) {
        check_vocabulary(check, vocabulary, graphs);
        if (pack_is_one_of(family,
                           "Bart Blenderbot CLIP CodeGen Deberta GPT2 Qwen2 Roberta Whisper") &&
            pack_require_file(check, merges, PACK_NOWHERE, "the tokenizer's merges"))
            pack_not_checked(check->sink, merges->path, "only `tokenizer.json` is read in full");
    } else if (pack_file_if_present(directory, PACK_TOKENIZER_CONFIG) ||
               pack_file_if_present(directory, PACK_SPECIAL_TOKENS_MAP) ||
               merges->kind != PACK_FILE_MISSING) {
        const char *name = merges->kind == PACK_FILE_MISSING ? PACK_TOKENIZER_FILE : "vocab.json";
        pack_require_file(check, pack_file_find(directory, name), PACK_NOWHERE,
                          "the vocabulary of the tokenizer");
    } else {
        pack_report(check->sink, &pack_rule_tokenizer_missing,
                    PACK_FILE_SPAN(pack_file_find(directory, PACK_TOKENIZER_FILE)->path),
                    "there is no `tokenizer.json` or other vocabulary, so the model takes only "
                    "token ids");
    }
}

static void report_unconfigured(struct pack_check *check, const struct pack_file *tokenizer)
{
    pack_report(check->sink, &pack_rule_file_missing, PACK_FILE_SPAN(tokenizer->path),
                "there is no `tokenizer_config.json` beside `%s`, so Transformers guesses the "
                "tokenizer's class, and transformers.js does not load it",
                tokenizer->path)
        ->severity = PACK_WARNING;
}

void pack_check_hf_tokenizer(struct pack_check *check, struct pack_file *directory,
                             const struct pack_parts *graphs)
{
    struct pack_file *tokenizer = pack_file_if_present(directory, PACK_TOKENIZER_FILE);
    struct pack_file *config = pack_file_if_present(directory, PACK_TOKENIZER_CONFIG);
    if (!tokenizer && config)
        pack_require_hf_json(check, config, PACK_NOWHERE, "the tokenizer's config");
    if (!tokenizer)
        check_other_files(check, directory, graphs);
    if (tokenizer && !config)
        report_unconfigured(check, tokenizer);
    check_byte_order_mark(check, tokenizer);
    check_byte_order_mark(check, config);
    pack_check_tokenizer_in(check, directory, graphs);
}
