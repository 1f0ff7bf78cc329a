/* The tokenizer's entry points. Its stages are in pipeline/. */
#include "text/pipeline/pipeline.h"

void pack_ids_append(struct pack_arena *arena, struct pack_ids *ids, const struct pack_ids *more)
{
    PACK_EACH (id, *more)
        PACK_APPEND(arena, *ids, *id);
}

bool pack_tokenizer_is_readable(const struct pack_file *file)
{
    return pack_ends_with(file->name, ".json") &&
           !pack_is_one_of(file->name, "vocab.json tekken.json");
}

struct pack_tokenizer *pack_tokenizer_read(struct pack_file *file)
{
    static const char key;
    void **memo = pack_file_memo(file, &key);
    if (!*memo) {
        struct pack_arena *arena = pack_store_arena(file->store);
        struct pack_tokenizer *tokenizer = PACK_NEW(arena, struct pack_tokenizer);
        tokenizer->arena = arena;
        tokenizer->path = file->path;
        pack_tokenizer_scan(tokenizer, file);
        *memo = tokenizer;
    }
    return *memo;
}

const struct pack_problem *pack_tokenizer_problem(const struct pack_tokenizer *tokenizer,
                                                  enum pack_tokenizer_fault fault)
{
    return &tokenizer->faults[fault];
}

enum pack_status pack_tokenizer_load(struct pack_file *file, struct pack_tokenizer **out_tokenizer,
                                     struct pack_error *error)
{
    if (file->kind != PACK_FILE_REGULAR)
        return pack_fail(error, PACK_INVALID, "the tokenizer `%s` %s", file->path,
                         file->detail ? file->detail : "is not a file");
    if (!pack_tokenizer_is_readable(file))
        return pack_fail(error, PACK_UNSUPPORTED,
                         "%s: only the `tokenizer.json` format is implemented", file->path);
    if (pack_file_lfs(file))
        return pack_fail(error, PACK_INVALID,
                         "%s: is a Git LFS pointer, not the tokenizer; run `git lfs pull`",
                         file->path);
    struct pack_tokenizer *tokenizer = pack_tokenizer_read(file);
    for (int fault = 0; fault < PACK_FAULT_SHARED_ID; fault++)
        PACK_TRY(pack_problem_status(&tokenizer->faults[fault], error));
    *out_tokenizer = tokenizer;
    if (tokenizer->added_indexed)
        return PACK_OK;
    struct pack_encoding encoding =
        pack_encoding_begin(tokenizer->arena, tokenizer, tokenizer->added.count, error);
    enum pack_status status = pack_added_index(&encoding);
    pack_arena_destroy(encoding.scratch);
    return status;
}

enum pack_status pack_tokenizer_check_text(struct pack_slice text, struct pack_error *error)
{
    size_t valid = pack_text_valid_length(text);
    if (valid == text.length)
        return PACK_OK;
    return pack_fail(error, PACK_FAILED, "the prompt is not valid UTF-8: byte 0x%02X at offset %zu",
                     (uint8_t)text.data[valid], valid);
}

enum pack_status pack_tokenizer_encode(struct pack_arena *arena, struct pack_tokenizer *tokenizer,
                                       struct pack_slice text, bool add_special,
                                       struct pack_ids *ids, struct pack_error *error)
{
    PACK_TRY(pack_tokenizer_check_text(text, error));
    struct pack_encoding encoding = pack_encoding_begin(arena, tokenizer, text.length, error);
    encoding.ids = ids;
    if (add_special)
        pack_ids_append(arena, ids, &tokenizer->before);
    enum pack_status status = text.length ? pack_added_encode(&encoding, text) : PACK_OK;
    if (add_special)
        pack_ids_append(arena, ids, &tokenizer->after);
    pack_arena_destroy(encoding.scratch);
    return status;
}

struct pack_slice pack_tokenizer_decode(struct pack_arena *arena, struct pack_tokenizer *tokenizer,
                                        const struct pack_ids *ids, bool skip_special)
{
    struct pack_detokenizer *detokenizer = pack_detokenizer_create(arena, tokenizer, skip_special);
    struct pack_buffer text = {.arena = arena};
    for (size_t i = 0; i <= ids->count; i++) {
        struct pack_slice part = i < ids->count ? pack_detokenizer_push(detokenizer, ids->items[i])
                                                : pack_detokenizer_finish(detokenizer);
        pack_buffer_add(&text, part.data, part.length);
    }
    return pack_text_in(&text);
}

int64_t pack_tokenizer_find(const struct pack_tokenizer *tokenizer, const char *token)
{
    if (!tokenizer || !token)
        return -1;
    const struct pack_added_token *added = pack_map_get(&tokenizer->added_by_content, token);
    uint32_t id =
        added ? added->id : pack_token_table_id(&tokenizer->model.tokens, pack_text_of(token));
    return id == PACK_NO_TOKEN ? -1 : (int64_t)id;
}

struct pack_slice pack_tokenizer_text(const struct pack_tokenizer *tokenizer, int64_t id)
{
    const struct pack_added_token *added = pack_added_with_id(tokenizer, id);
    if (added)
        return added->content;
    uint32_t entry = pack_token_table_entry_of_id(&tokenizer->model.tokens, id);
    if (entry == PACK_NO_TOKEN)
        return (struct pack_slice){0};
    return pack_token_table_text(&tokenizer->model.tokens, entry);
}

int64_t pack_tokenizer_leading_added(const struct pack_tokenizer *tokenizer, struct pack_slice text)
{
    int64_t id = -1;
    size_t longest = 0;
    PACK_EACH (added, tokenizer->added) {
        if (added->content.length > longest && pack_text_starts_with(text, added->content)) {
            id = added->id;
            longest = added->content.length;
        }
    }
    return id;
}

bool pack_tokenizer_is_special(const struct pack_tokenizer *tokenizer, int64_t id)
{
    const struct pack_added_token *added = pack_added_with_id(tokenizer, id);
    return added && added->special;
}

int64_t pack_tokenizer_width(const struct pack_tokenizer *tokenizer)
{
    return tokenizer->width;
}

static int64_t first_at_least(const struct pack_ids *ids, int64_t least)
{
    PACK_EACH (id, *ids) {
        if (*id >= least)
            return *id;
    }
    return -1;
}

/* Whether the model can give the token without a merge. */
static bool is_given_whole(const struct pack_token_model *model, struct pack_slice text)
{
    if (model->kind != PACK_MODEL_BPE || model->ignore_merges)
        return true;
    return pack_text_count(text) == 1 ||
           (model->byte_fallback && pack_text_starts_with(text, pack_text_of("<0x")));
}

int64_t pack_tokenizer_reachable_id(const struct pack_tokenizer *tokenizer, int64_t least)
{
    const struct pack_token_model *model = &tokenizer->model;
    for (uint32_t entry = 0; entry < model->tokens.entries.count; entry++) {
        const int64_t id = model->tokens.entries.items[entry].id;
        if (id >= least && !pack_added_with_id(tokenizer, id) &&
            is_given_whole(model, pack_token_table_text(&model->tokens, entry)))
            return id;
    }
    for (uint32_t rank = 0; rank < model->merges.count; rank++) {
        if (model->merges.items[rank].result >= least)
            return model->merges.items[rank].result;
    }
    const int64_t before = first_at_least(&tokenizer->before, least);
    return before >= 0 ? before : first_at_least(&tokenizer->after, least);
}

const struct pack_tokenizer_outline *pack_tokenizer_outline(const struct pack_tokenizer *tokenizer)
{
    return &tokenizer->outline;
}
