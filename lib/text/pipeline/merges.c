/* Resolves the merges of a BPE model to ids. They are most of a tokenizer's file. */
#include <inttypes.h>

#include "doc/json_rows.h"
#include "text/pipeline/pipeline.h"

struct reader {
    struct pack_tokenizer *tokenizer;
    const struct pack_token_table *tokens;
    struct pack_json_scanner *scanner;
    size_t prefix_length; /* which a merge drops from its right part */
    size_t capacity;
    uint32_t last_result; /* an entry */
    struct pack_buffer left, joined;
};

/* Trainers number tokens in the order of their merges, so the next entry is tried first. */
static uint32_t result_of(struct reader *reader, struct pack_slice left, struct pack_slice right)
{
    const struct pack_token_table *tokens = reader->tokens;
    const uint32_t next = reader->last_result + 1;
    right = pack_text_part(
        right, reader->prefix_length < right.length ? reader->prefix_length : right.length,
        right.length);
    if (next < tokens->count && tokens->distinct == tokens->count) {
        struct pack_slice text = pack_token_table_text(tokens, next);
        if (text.length == left.length + right.length && pack_text_starts_with(text, left) &&
            pack_text_starts_with(pack_text_part(text, left.length, text.length), right))
            return next;
    }
    reader->joined.length = 0;
    pack_buffer_add(&reader->joined, left.data, left.length);
    pack_buffer_add(&reader->joined, right.data, right.length);
    return pack_token_table_entry(tokens, pack_text_in(&reader->joined));
}

/* False if the vocabulary lacks a part or the result, or there is no room. */
static bool add_merge(struct reader *reader, const struct pack_slice *texts, const uint32_t *ids)
{
    struct pack_token_model *model = &reader->tokenizer->model;
    const struct pack_token_table *tokens = reader->tokens;
    const uint32_t result = result_of(reader, texts[0], texts[1]), left = ids[0], right = ids[1];
    if (left == PACK_NO_TOKEN || right == PACK_NO_TOKEN || result == PACK_NO_TOKEN ||
        model->merge_count == PACK_MAX_MERGES)
        return false;
    if (model->merge_count == reader->capacity)
        model->merges = pack_vec_reserve(
            reader->tokenizer->arena, reader->capacity ? model->merges : NULL,
            reader->capacity + tokens->count, &reader->capacity, sizeof *model->merges);
    model->merges[model->merge_count++] =
        (struct pack_merge){left, right, tokens->entries[result].id};
    reader->last_result = result;
    return true;
}

static size_t add_merges(void *context, const struct pack_slice *texts, size_t pairs)
{
    struct reader *reader = context;
    uint32_t ids[2 * PACK_JSON_PAIRS];
    pack_token_table_ids(reader->tokens, texts, 2 * pairs, ids);
    size_t added = 0;
    while (added < pairs && add_merge(reader, &texts[2 * added], &ids[2 * added]))
        added++;
    return added;
}

static bool report_absent(struct reader *reader, struct pack_slice text,
                          enum pack_tokenizer_fault fault)
{
    if (pack_token_table_entry(reader->tokens, text) != PACK_NO_TOKEN)
        return false;
    pack_tokenizer_fault(reader->tokenizer, fault, pack_json_span(reader->scanner),
                         "merge %" PRIu32 " %s `%.*s`, which is not in the vocabulary",
                         reader->tokenizer->model.merge_count + 1,
                         fault == PACK_FAULT_MERGE_PART ? "names" : "makes", (int)text.length,
                         text.data);
    return true;
}

static void add_or_report(struct reader *reader, struct pack_slice left, struct pack_slice right)
{
    if (add_merges(reader, (struct pack_slice[]){left, right}, 1) ||
        report_absent(reader, left, PACK_FAULT_MERGE_PART) ||
        report_absent(reader, right, PACK_FAULT_MERGE_PART))
        return;
    if (result_of(reader, left, right) == PACK_NO_TOKEN)
        report_absent(reader, pack_text_in(&reader->joined), PACK_FAULT_MERGE_RESULT);
}

static bool read_spaced(struct reader *reader)
{
    const struct pack_slice text = pack_json_text(reader->scanner), space = {" ", 1};
    if (pack_text_starts_with(text, pack_text_of("#version")))
        return true;
    size_t cut = pack_text_find(text, 0, space);
    if (cut == SIZE_MAX || pack_text_find(text, cut + 1, space) != SIZE_MAX)
        return false;
    add_or_report(reader, pack_text_part(text, 0, cut), pack_text_part(text, cut + 1, text.length));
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
    if (pack_json_next(reader->scanner) != PACK_JSON_ARRAY_END)
        return false;
    pack_json_take_pairs(reader->scanner, add_merges, reader);
    return true;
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
    tokenizer->model.merge_count = 0;
    tokenizer->faults[PACK_FAULT_MERGE_PART] = (struct pack_problem){0};
    tokenizer->faults[PACK_FAULT_MERGE_RESULT] = (struct pack_problem){0};
    enum pack_json_token token = pack_json_next(scanner);
    if (token == PACK_JSON_NULL)
        report_form(&reader);
    if (token != PACK_JSON_ARRAY)
        return token == PACK_JSON_NULL;
    const enum pack_json_token spelling = pack_json_next(scanner);
    for (token = spelling; token == PACK_JSON_STRING || token == PACK_JSON_ARRAY;
         token = pack_json_next(scanner)) {
        if (token != spelling)
            report_form(&reader);
        if (tokenizer->model.merge_count == PACK_MAX_MERGES)
            return pack_tokenizer_exceed(tokenizer, pack_json_span(scanner), "merges",
                                         PACK_MAX_MERGES);
        if (token == PACK_JSON_STRING ? !read_spaced(&reader) : !read_paired(&reader))
            return false;
    }
    return token == PACK_JSON_ARRAY_END;
}
