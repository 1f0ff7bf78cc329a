/* Scans a `tokenizer.json`. The vocabulary, merges and added tokens go straight into their tables;
 * only the small descriptions of the stages become trees. */
#include <inttypes.h>

#include "doc/json_rows.h"
#include "text/pipeline/pipeline.h"

/* Of a usual file, so that its tables seldom have to grow. */
enum {
    FILE_BYTES_PER_TOKEN = 60,
    BYTES_PER_TOKEN = 8,
};

struct reader {
    struct pack_tokenizer *tokenizer;
    struct pack_file *file;
    struct pack_arena *pass; /* owns the scanner and its stream */
    struct pack_json_scanner *scanner;
    struct pack_nodes stages, options; /* the keys and values that are kept as trees */
    struct pack_span model_span;
    bool has_vocabulary, has_merges, merges_resolved;
    size_t prefix_length; /* of `continuing_subword_prefix`, which a merge drops from its right */
    size_t kept_nodes;
};

static bool next_is(struct reader *reader, enum pack_json_token token)
{
    return pack_json_next(reader->scanner) == token;
}

/* Stops the scan at the last token, for breaking the grammar or else for not being as described. */
static bool reject(struct reader *reader, const char *message)
{
    const struct pack_problem *problem = pack_json_problem(reader->scanner);
    if (problem && problem->kind != PACK_PROBLEM_NONE) {
        /* A copy, since the scanner's own goes with its pass. */
        return pack_problem_set(reader->tokenizer->arena,
                                &reader->tokenizer->faults[PACK_FAULT_SYNTAX], problem->kind,
                                problem->span, "%s", problem->message);
    }
    if (reader->tokenizer->faults[PACK_FAULT_LIMIT].kind == PACK_PROBLEM_NONE)
        pack_tokenizer_fault(reader->tokenizer, PACK_FAULT_TABLE, pack_json_span(reader->scanner),
                             "%s", message);
    return false;
}

/* Records a fault at the last token, and lets the scan go on. */
static bool step_over(struct reader *reader, const char *message)
{
    pack_tokenizer_fault(reader->tokenizer, PACK_FAULT_SHAPE, pack_json_span(reader->scanner), "%s",
                         message);
    return true;
}

static bool reject_syntax(struct reader *reader)
{
    return reject(reader, "the file is not valid JSON");
}

static bool within(struct reader *reader, size_t count, const char *what, uint64_t limit)
{
    return count <= limit ||
           pack_tokenizer_exceed(reader->tokenizer, pack_json_span(reader->scanner), what, limit);
}

static bool skip_value(struct reader *reader)
{
    return pack_json_skip(reader->scanner, pack_json_next(reader->scanner)) ||
           reject_syntax(reader);
}

/* Calls `read` at each key of the object just opened. */
static bool read_members(struct reader *reader, bool (*read)(struct reader *))
{
    enum pack_json_token token;
    while ((token = pack_json_next(reader->scanner)) == PACK_JSON_KEY) {
        if (!read(reader))
            return false;
    }
    return token == PACK_JSON_OBJECT_END || reject_syntax(reader);
}

static size_t node_count(const struct pack_node *node)
{
    size_t count = 1;
    for (size_t i = 0; i < node->count; i++)
        count += node_count(node->items[i]);
    return count;
}

/* Keeps the value of the key just read if it is among `wanted`, which ends with NULL, and else
 * steps over it. */
static bool keep_member(struct reader *reader, struct pack_nodes *members,
                        const char *const *wanted)
{
    struct pack_arena *arena = reader->tokenizer->arena;
    size_t index = 0;
    while (wanted[index] && !pack_json_text_is(reader->scanner, wanted[index]))
        index++;
    if (!wanted[index])
        return skip_value(reader);
    const struct pack_node *key = pack_json_tree(arena, reader->scanner, PACK_JSON_KEY);
    const struct pack_node *value =
        pack_json_tree(arena, reader->scanner, pack_json_next(reader->scanner));
    if (!value)
        return reject_syntax(reader);
    PACK_APPEND(arena, *members, key);
    PACK_APPEND(arena, *members, value);
    reader->kept_nodes += node_count(value);
    return within(reader, reader->kept_nodes, "values in its stages", PACK_MAX_STAGE_VALUES);
}

static bool read_id(struct reader *reader, uint32_t *id)
{
    int64_t value;
    if (!next_is(reader, PACK_JSON_NUMBER) || !pack_json_int(reader->scanner, &value) ||
        value < 0 || value >= PACK_NO_TOKEN)
        return reject(reader, "a token's id must be an integer from 0 to 4294967294");
    *id = (uint32_t)value;
    return true;
}

/* Adds the string just read. Its id is its entry, unless the caller sets another. */
static bool add_token(struct reader *reader)
{
    struct pack_token_table *tokens = &reader->tokenizer->model.tokens;
    struct pack_slice text = pack_json_text(reader->scanner);
    if (!within(reader, tokens->entries.count + 1, "tokens", PACK_MAX_TOKENS) ||
        !within(reader, text.length, "bytes in a token", PACK_MAX_TOKEN_BYTES))
        return false;
    pack_token_table_add(reader->tokenizer->arena, tokens, text, (uint32_t)tokens->entries.count);
    return true;
}

/* Takes the members that follow, for as long as they are plainly written and within the limits. */
static void read_token_rows(struct pack_tokenizer *tokenizer, struct pack_json_scanner *scanner)
{
    struct pack_token_table *tokens = &tokenizer->model.tokens;
    struct pack_json_row row = pack_json_row_begin(scanner), taken = row;
    struct pack_slice text;
    uint32_t id;
    while (pack_json_row_separator(&row, ',') && pack_json_row_string(&row, &text) &&
           pack_json_row_separator(&row, ':') && pack_json_row_count(&row, &id) &&
           tokens->entries.count < PACK_MAX_TOKENS && text.length <= PACK_MAX_TOKEN_BYTES) {
        pack_token_table_add(tokenizer->arena, tokens, text, id);
        taken = row;
    }
    pack_json_row_commit(scanner, &taken);
}

static bool read_token(struct reader *reader)
{
    struct pack_token_table *tokens = &reader->tokenizer->model.tokens;
    if (!add_token(reader) ||
        !read_id(reader, &tokens->entries.items[tokens->entries.count - 1].id))
        return false;
    read_token_rows(reader->tokenizer, reader->scanner);
    return true;
}

static bool read_scored_tokens(struct reader *reader)
{
    static const char expected[] = "a `vocab` that is a list must hold [text, score] pairs";
    struct pack_tokenizer *tokenizer = reader->tokenizer;
    tokenizer->model.kind = PACK_MODEL_UNIGRAM;
    tokenizer->model.written_scores.arena = tokenizer->arena;
    for (enum pack_json_token token;
         (token = pack_json_next(reader->scanner)) != PACK_JSON_ARRAY_END;) {
        if (token != PACK_JSON_ARRAY || !next_is(reader, PACK_JSON_STRING))
            return reject(reader, expected);
        if (!add_token(reader))
            return false;
        if (!next_is(reader, PACK_JSON_NUMBER))
            return reject(reader, expected);
        struct pack_slice score = pack_json_text(reader->scanner);
        pack_buffer_add(&tokenizer->model.written_scores, score.data, score.length);
        pack_buffer_putc(&tokenizer->model.written_scores, '\0');
        if (!next_is(reader, PACK_JSON_ARRAY_END))
            return reject(reader, expected);
    }
    return true;
}

static bool read_vocabulary(struct reader *reader)
{
    if (reader->has_vocabulary)
        return reject(reader, "`vocab` appears twice");
    reader->has_vocabulary = true;
    enum pack_json_token token = pack_json_next(reader->scanner);
    if (token != PACK_JSON_OBJECT && token != PACK_JSON_ARRAY)
        return reject(reader, "`vocab` must be an object or a list");
    struct pack_arena *arena = reader->tokenizer->arena;
    struct pack_token_table *tokens = &reader->tokenizer->model.tokens;
    PACK_RESERVE(arena, tokens->entries, reader->file->size / FILE_BYTES_PER_TOKEN);
    PACK_RESERVE(arena, tokens->text, reader->file->size / FILE_BYTES_PER_TOKEN * BYTES_PER_TOKEN);
    if (!(token == PACK_JSON_OBJECT ? read_members(reader, read_token)
                                    : read_scored_tokens(reader)))
        return false;
    pack_token_table_index(arena, tokens);
    return true;
}

static size_t stated_prefix_length(const struct reader *reader)
{
    const struct pack_nodes *options = &reader->options;
    const char *prefix = NULL;
    for (size_t i = 0; i < options->count; i += 2) {
        if (pack_streq(options->items[i]->text, "continuing_subword_prefix"))
            prefix = pack_node_text(options->items[i + 1]);
    }
    return prefix ? strlen(prefix) : 0;
}

static bool read_merges(struct reader *reader)
{
    reader->has_merges = true;
    if (!reader->has_vocabulary)
        return skip_value(reader);
    reader->merges_resolved = true;
    reader->prefix_length = stated_prefix_length(reader);
    return pack_merges_read(reader->tokenizer, reader->scanner, reader->prefix_length) ||
           reject(reader, PACK_MERGES_EXPECTED);
}

static bool read_model_member(struct reader *reader)
{
    static const char *const options[] = {"type",
                                          "dropout",
                                          "unk_token",
                                          "unk_id",
                                          "continuing_subword_prefix",
                                          "end_of_word_suffix",
                                          "fuse_unk",
                                          "byte_fallback",
                                          "ignore_merges",
                                          "max_input_chars_per_word",
                                          NULL};
    if (pack_json_text_is(reader->scanner, "vocab"))
        return read_vocabulary(reader);
    if (pack_json_text_is(reader->scanner, "merges"))
        return read_merges(reader);
    return keep_member(reader, &reader->options, options);
}

static bool read_added_member(struct reader *reader)
{
    struct pack_tokenizer *tokenizer = reader->tokenizer;
    struct pack_added_token *added = &tokenizer->added.items[tokenizer->added.count - 1];
    if (pack_json_text_is(reader->scanner, "id")) {
        bool sound = read_id(reader, &added->id);
        added->span = pack_json_span(reader->scanner);
        return sound;
    }
    if (pack_json_text_is(reader->scanner, "content")) {
        if (!next_is(reader, PACK_JSON_STRING))
            return reject(reader, "an added token's `content` must be a string");
        struct pack_slice text = pack_json_text(reader->scanner);
        added->content.data = pack_strndup(tokenizer->arena, text.data, text.length);
        added->content.length = text.length;
        return within(reader, text.length, "bytes in a token", PACK_MAX_TOKEN_BYTES);
    }
    bool *flag = pack_json_text_is(reader->scanner, "single_word")  ? &added->single_word
                 : pack_json_text_is(reader->scanner, "lstrip")     ? &added->lstrip
                 : pack_json_text_is(reader->scanner, "rstrip")     ? &added->rstrip
                 : pack_json_text_is(reader->scanner, "normalized") ? &added->normalized
                 : pack_json_text_is(reader->scanner, "special")    ? &added->special
                                                                    : NULL;
    if (!flag)
        return skip_value(reader);
    enum pack_json_token token = pack_json_next(reader->scanner);
    *flag = token == PACK_JSON_TRUE;
    return *flag || token == PACK_JSON_FALSE ||
           reject(reader, "an added token's flags must be true or false");
}

static bool read_added_tokens(struct reader *reader)
{
    static const char expected[] =
        "`added_tokens` must be a list of objects, each with an `id` and a `content`";
    struct pack_tokenizer *tokenizer = reader->tokenizer;
    enum pack_json_token token = pack_json_next(reader->scanner);
    if (token != PACK_JSON_ARRAY)
        return token == PACK_JSON_NULL ? step_over(reader, expected) : reject(reader, expected);
    while ((token = pack_json_next(reader->scanner)) != PACK_JSON_ARRAY_END) {
        if (token != PACK_JSON_OBJECT)
            return reject(reader, expected);
        struct pack_added_token *added = PACK_PUSH(tokenizer->arena, tokenizer->added);
        added->id = PACK_NO_TOKEN;
        if (!within(reader, tokenizer->added.count, "added tokens", PACK_MAX_ADDED_TOKENS) ||
            !read_members(reader, read_added_member))
            return false;
        if (added->id == PACK_NO_TOKEN || !added->content.data) {
            step_over(reader, expected);
            tokenizer->added.count--;
            *added = (struct pack_added_token){0};
        }
    }
    return true;
}

static bool read_top_member(struct reader *reader)
{
    static const char *const stages[] = {"normalizer", "pre_tokenizer", "post_processor", "decoder",
                                         NULL};
    if (pack_json_text_is(reader->scanner, "added_tokens"))
        return read_added_tokens(reader);
    if (!pack_json_text_is(reader->scanner, "model"))
        return keep_member(reader, &reader->stages, stages);
    if (!next_is(reader, PACK_JSON_OBJECT))
        return reject(reader, "`model` must be an object");
    reader->model_span = pack_json_span(reader->scanner);
    return read_members(reader, read_model_member);
}

static bool begin_pass(struct reader *reader)
{
    pack_arena_destroy(reader->pass);
    reader->pass = pack_arena_child(reader->tokenizer->arena);
    reader->scanner = pack_json_scan_stream(reader->pass, reader->file->path,
                                            pack_stream_open(reader->pass, reader->file));
    return next_is(reader, PACK_JSON_OBJECT) || reject(reader, "the file must hold an object");
}

/* Moves to a key of the object just opened. */
static bool seek_key(struct reader *reader, const char *key)
{
    while (next_is(reader, PACK_JSON_KEY)) {
        if (pack_json_text_is(reader->scanner, key))
            return true;
        if (!skip_value(reader))
            break;
    }
    return false;
}

static bool rescan_to_model_key(struct reader *reader, const char *key)
{
    return begin_pass(reader) && seek_key(reader, "model") && next_is(reader, PACK_JSON_OBJECT) &&
           seek_key(reader, key);
}

/* The table keeps no places, so the file is read again to point at the second token. */
static void find_shared_id(struct reader *reader)
{
    const struct pack_token_table *tokens = &reader->tokenizer->model.tokens;
    uint32_t first, second;
    if (!pack_token_table_clash(tokens, &first, &second))
        return;
    bool found = rescan_to_model_key(reader, "vocab") && next_is(reader, PACK_JSON_OBJECT);
    for (uint32_t entry = 0; found && entry <= second; entry++)
        found = next_is(reader, PACK_JSON_KEY) && next_is(reader, PACK_JSON_NUMBER);
    struct pack_slice one = pack_token_table_text(tokens, first),
                      other = pack_token_table_text(tokens, second);
    pack_tokenizer_fault(reader->tokenizer, PACK_FAULT_SHARED_ID, pack_json_span(reader->scanner),
                         "tokens `%.*s` and `%.*s` both have id %" PRIu32, (int)one.length,
                         one.data, (int)other.length, other.data, tokens->entries.items[first].id);
}

static bool read_file(struct reader *reader)
{
    struct pack_tokenizer *tokenizer = reader->tokenizer;
    struct pack_span whole = PACK_FILE_SPAN(tokenizer->path);
    if (reader->file->size > PACK_MAX_TOKENIZER_BYTES)
        return pack_tokenizer_exceed(tokenizer, whole, "bytes", PACK_MAX_TOKENIZER_BYTES);
    if (!begin_pass(reader) || !read_members(reader, read_top_member))
        return false;
    if (!next_is(reader, PACK_JSON_END))
        return reject_syntax(reader);
    if (!reader->has_vocabulary)
        return pack_tokenizer_fault(tokenizer, PACK_FAULT_TABLE,
                                    reader->model_span.line ? reader->model_span : whole,
                                    "the tokenizer has no `model` with a `vocab`");
    /* With keys in another order, merges come before what is needed to resolve them. */
    if (reader->has_merges &&
        (!reader->merges_resolved || reader->prefix_length != stated_prefix_length(reader)))
        return rescan_to_model_key(reader, "merges") ? read_merges(reader) : reject_syntax(reader);
    return true;
}

void pack_tokenizer_scan(struct pack_tokenizer *tokenizer, struct pack_file *file)
{
    struct reader reader = {.tokenizer = tokenizer, .file = file};
    if (read_file(&reader)) {
        const struct pack_node *stages = pack_node_collect(
            tokenizer->arena, PACK_NODE_MAP, PACK_FILE_SPAN(file->path), &reader.stages, 0);
        const struct pack_node *options = pack_node_collect(tokenizer->arena, PACK_NODE_MAP,
                                                            reader.model_span, &reader.options, 0);
        tokenizer->outline = (struct pack_tokenizer_outline){
            stages, options, reader.has_merges, tokenizer->model.kind == PACK_MODEL_UNIGRAM};
        find_shared_id(&reader);
        pack_model_read(tokenizer, options, reader.has_merges);
        pack_added_assign_ids(tokenizer);
        pack_normalizer_read(tokenizer, pack_node_get(stages, "normalizer"));
        pack_pretokenizer_read(tokenizer, pack_node_get(stages, "pre_tokenizer"));
        pack_postprocessor_read(tokenizer, pack_node_get(stages, "post_processor"));
        pack_decoder_read(tokenizer, pack_node_get(stages, "decoder"));
    }
    pack_arena_destroy(reader.pass);
}
