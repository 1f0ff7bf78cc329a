/* Resolves the merges of a BPE model to ids. They are most of a tokenizer's file. */
#include "doc/json_rows.h"
#include "text/pipeline/pipeline.h"

enum {
    BATCH = 16
};

struct reader {
    struct pack_tokenizer *tokenizer;
    const struct pack_token_table *tokens;
    struct pack_json_scanner *scanner;
    size_t prefix_length; /* which a merge drops from its right part */
    uint32_t last_result; /* an entry */
    struct pack_buffer left, joined;
};

/* The entry of the token that a merge makes, which is left in `joined`. */
static uint32_t find_result(struct reader *reader, struct pack_slice left, struct pack_slice right)
{
    const size_t dropped =
        reader->prefix_length < right.length ? reader->prefix_length : right.length;
    reader->joined.length = 0;
    pack_buffer_add(&reader->joined, left.data, left.length);
    pack_buffer_add(&reader->joined, right.data + dropped, right.length - dropped);
    return pack_token_table_entry(reader->tokens, pack_text_in(&reader->joined));
}

/* Eight more bytes can be read after both. */
static inline bool is_spelt_at(const char *bytes, struct pack_slice text)
{
    return text.length <= 8
               ? pack_padded_head((struct pack_slice){bytes, text.length}) == pack_padded_head(text)
               : memcmp(bytes, text.data, text.length) == 0;
}

/* Trainers number tokens in the order of their merges, so most results need no search. */
static inline uint32_t guess_result(struct reader *reader, struct pack_slice left,
                                    struct pack_slice right)
{
    const struct pack_token_table *tokens = reader->tokens;
    const uint32_t next = reader->last_result + 1;
    if (next < tokens->entries.count && !reader->prefix_length &&
        tokens->distinct == tokens->entries.count) {
        const struct pack_slice text = pack_token_table_text(tokens, next);
        if (text.length == left.length + right.length && is_spelt_at(text.data, left) &&
            is_spelt_at(text.data + left.length, right))
            return next;
    }
    return find_result(reader, left, right);
}

/* Takes entries. False if the vocabulary lacks one, or there is no room. */
static inline bool add_merge(struct reader *reader, uint32_t left, uint32_t right, uint32_t result)
{
    struct pack_token_model *model = &reader->tokenizer->model;
    const struct pack_token_table *tokens = reader->tokens;
    if (left == PACK_NO_TOKEN || right == PACK_NO_TOKEN || result == PACK_NO_TOKEN ||
        model->merges.count == PACK_MAX_MERGES)
        return false;
    PACK_APPEND(reader->tokenizer->arena, model->merges,
                (struct pack_merge){pack_token_table_id_at(tokens, left),
                                    pack_token_table_id_at(tokens, right),
                                    pack_token_table_id_at(tokens, result)});
    reader->last_result = result;
    return true;
}

/* Cuts "a b" at its only space. */
static inline bool cut_at_space(struct pack_slice text, struct pack_slice *left,
                                struct pack_slice *right)
{
    const char *space = memchr(text.data, ' ', text.length);
    if (!space)
        return false;
    *left = pack_text_part(text, 0, (size_t)(space - text.data));
    *right = pack_text_part(text, left->length + 1, text.length);
    return !memchr(right->data, ' ', right->length);
}

static bool is_version_line(struct pack_slice text)
{
    return pack_text_starts_with(text, pack_text_of("#version"));
}

PACK_JSON_HOT bool read_row(struct pack_json_row *row, bool is_paired, struct pack_slice *left,
                            struct pack_slice *right)
{
    if (is_paired)
        return pack_json_row_mark(row, '[') && pack_json_row_string(row, left) &&
               pack_json_row_separator(row, ',') && pack_json_row_string(row, right) &&
               pack_json_row_mark(row, ']');
    struct pack_slice both;
    return pack_json_row_string(row, &both) && !is_version_line(both) &&
           cut_at_space(both, left, right);
}

/* Takes a batch of the merges that follow, for as long as they are plainly written and sound.
 * Returns whether it was full. */
static bool read_rows(struct reader *reader, bool is_paired)
{
    const struct pack_token_table *tokens = reader->tokens;
    struct {
        struct pack_token_key left, right;
        struct pack_json_row end;
    } batch[BATCH];
    struct pack_json_row row = pack_json_row_begin(reader->scanner);
    struct pack_slice left, right;
    size_t count = 0, added = 0;
    for (; count < BATCH && pack_json_row_separator(&row, ',') &&
           read_row(&row, is_paired, &left, &right);
         count++) {
        batch[count].left = pack_token_key(tokens, left, pack_padded_head(left));
        batch[count].right = pack_token_key(tokens, right, pack_padded_head(right));
        batch[count].end = row;
    }
    while (added < count &&
           add_merge(reader, pack_slot_entry(*pack_token_table_slot(tokens, &batch[added].left)),
                     pack_slot_entry(*pack_token_table_slot(tokens, &batch[added].right)),
                     guess_result(reader, batch[added].left.text, batch[added].right.text)))
        added++;
    if (added)
        pack_json_row_commit(reader->scanner, &batch[added - 1].end);
    return added == BATCH;
}

static bool report_absent(struct reader *reader, struct pack_slice text,
                          enum pack_tokenizer_fault fault)
{
    if (pack_token_table_id(reader->tokens, text) != PACK_NO_TOKEN)
        return false;
    pack_tokenizer_fault(reader->tokenizer, fault, pack_json_span(reader->scanner),
                         "merge %zu %s `%.*s`, which is not in the vocabulary",
                         reader->tokenizer->model.merges.count + 1,
                         fault == PACK_FAULT_MERGE_PART ? "names" : "makes", (int)text.length,
                         text.data);
    return true;
}

static void add_or_report(struct reader *reader, struct pack_slice left, struct pack_slice right)
{
    if (!add_merge(reader, pack_token_table_entry(reader->tokens, left),
                   pack_token_table_entry(reader->tokens, right),
                   find_result(reader, left, right)) &&
        !report_absent(reader, left, PACK_FAULT_MERGE_PART) &&
        !report_absent(reader, right, PACK_FAULT_MERGE_PART))
        report_absent(reader, pack_text_in(&reader->joined), PACK_FAULT_MERGE_RESULT);
}

static bool read_spaced(struct reader *reader)
{
    struct pack_slice text = pack_json_text(reader->scanner), left, right;
    if (is_version_line(text))
        return true;
    if (!cut_at_space(text, &left, &right))
        return false;
    add_or_report(reader, left, right);
    return true;
}

static bool read_paired(struct reader *reader)
{
    if (pack_json_next(reader->scanner) != PACK_JSON_STRING)
        return false;
    struct pack_slice left = pack_json_text(reader->scanner);
    reader->left.length = 0;
    pack_buffer_add(&reader->left, left.data, left.length);
    report_absent(reader, left, PACK_FAULT_MERGE_PART); /* while the scanner is at its place */
    if (pack_json_next(reader->scanner) != PACK_JSON_STRING)
        return false;
    add_or_report(reader, pack_text_in(&reader->left), pack_json_text(reader->scanner));
    return pack_json_next(reader->scanner) == PACK_JSON_ARRAY_END;
}

/* Hugging Face's reader refuses what this one can go on from. */
static void report_form(struct reader *reader)
{
    pack_tokenizer_fault(reader->tokenizer, PACK_FAULT_SHAPE, pack_json_span(reader->scanner),
                         PACK_MERGES_EXPECTED);
}

bool pack_merges_read(struct pack_tokenizer *tokenizer, struct pack_json_scanner *scanner,
                      size_t prefix_length)
{
    struct reader reader = {tokenizer,
                            &tokenizer->model.tokens,
                            scanner,
                            prefix_length,
                            .left = {.arena = tokenizer->arena},
                            .joined = {.arena = tokenizer->arena}};
    tokenizer->model.merges.count = 0;
    tokenizer->faults[PACK_FAULT_MERGE_PART] = (struct pack_problem){0};
    tokenizer->faults[PACK_FAULT_MERGE_RESULT] = (struct pack_problem){0};
    enum pack_json_token token = pack_json_next(scanner);
    if (token == PACK_JSON_NULL)
        report_form(&reader);
    if (token != PACK_JSON_ARRAY)
        return token == PACK_JSON_NULL;
    PACK_RESERVE(tokenizer->arena, tokenizer->model.merges, reader.tokens->entries.count);
    const enum pack_json_token spelling = pack_json_next(scanner);
    for (token = spelling; token == PACK_JSON_STRING || token == PACK_JSON_ARRAY;
         token = pack_json_next(scanner)) {
        if (token != spelling)
            report_form(&reader);
        if (tokenizer->model.merges.count == PACK_MAX_MERGES)
            return pack_tokenizer_exceed(tokenizer, pack_json_span(scanner), "merges",
                                         PACK_MAX_MERGES);
        if (token == PACK_JSON_STRING ? !read_spaced(&reader) : !read_paired(&reader))
            return false;
        while (read_rows(&reader, spelling == PACK_JSON_ARRAY))
            continue;
    }
    return token == PACK_JSON_ARRAY_END;
}
