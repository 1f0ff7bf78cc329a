/* The Unigram model: the best-scoring way to cover a word with tokens. */
#include <math.h>
#include <string.h>

#include "base/number.h"
#include "text/pipeline/pipeline.h"

#define UNKNOWN_PENALTY 10.0

/* The best path that ends at one byte offset. */
struct path {
    double score;
    uint32_t length; /* of its last token; 0 until the offset is reached */
    uint32_t id;
    uint32_t onward; /* where the next token of the winning path ends */
};

static void read_scores(struct pack_arena *arena, struct pack_token_model *model)
{
    model->scores = PACK_NEW_ARRAY(arena, double, model->tokens.entries.count);
    const struct pack_buffer *written = &model->written_scores;
    for (size_t id = 0, at = 0; id < model->tokens.entries.count && at < written->length; id++) {
        if (!pack_parse_real(written->data + at, &model->scores[id]))
            model->scores[id] = -INFINITY;
        at += strlen(written->data + at) + 1;
    }
}

static void index_pieces(struct pack_arena *arena, struct pack_token_model *model)
{
    read_scores(arena, model);
    PACK_RESERVE(arena, model->pieces.keys, model->tokens.entries.count + 1);
    for (uint32_t id = 0; id < model->tokens.entries.count; id++) {
        struct pack_slice text = pack_token_table_text(&model->tokens, id);
        if (pack_token_table_id(&model->tokens, text) == id)
            PACK_APPEND(arena, model->pieces.keys, (struct pack_prefix_key){text, id});
        if (id == 0 || model->scores[id] < model->unknown_score)
            model->unknown_score = model->scores[id];
    }
    model->unknown_score -= UNKNOWN_PENALTY;
    pack_prefix_sort(&model->pieces);
}

static bool extend(struct path *from, size_t length, uint32_t id, double score)
{
    struct path *to = from + length;
    if (to->length && from->score + score <= to->score)
        return false;
    *to = (struct path){.score = from->score + score, .length = (uint32_t)length, .id = id};
    return true;
}

static enum pack_status find_paths(struct pack_encoding *encoding, struct pack_slice word,
                                   struct path *paths)
{
    const struct pack_token_model *model = &encoding->tokenizer->model;
    for (size_t start = 0, end = 0; start < word.length; start = end) {
        pack_text_next(word, &end);
        struct pack_prefix_search search =
            pack_prefix_search(&model->pieces, pack_text_part(word, start, word.length));
        bool known = false;
        for (const struct pack_prefix_key *key; (key = pack_prefix_next(&search));) {
            extend(&paths[start], key->text.length, key->value, model->scores[key->value]);
            known |= key->text.length == end - start;
        }
        if (!known && extend(&paths[start], end - start, model->unknown, model->unknown_score) &&
            model->unknown == PACK_NO_TOKEN)
            return pack_encoding_lacks_unknown(encoding);
        PACK_TRY(pack_encoding_spend(encoding, search.depth));
    }
    return PACK_OK;
}

static void emit_unknown(struct pack_encoding *encoding, struct pack_slice text)
{
    const struct pack_token_model *model = &encoding->tokenizer->model;
    uint32_t id = pack_token_table_id(&model->tokens, text);
    if (id != PACK_NO_TOKEN || !pack_model_spells_bytes(model, text)) {
        pack_encoding_emit(encoding, id == PACK_NO_TOKEN ? model->unknown : id);
        return;
    }
    for (size_t i = 0; i < text.length; i++)
        pack_encoding_emit(encoding, pack_model_byte_id(model, text.data[i]));
}

enum pack_status pack_unigram_encode(struct pack_encoding *encoding, struct pack_slice word)
{
    struct pack_token_model *model = &encoding->tokenizer->model;
    if (!model->pieces.keys.items)
        index_pieces(encoding->tokenizer->arena, model);
    size_t size = (word.length + 1) * sizeof(struct path);
    struct path *paths = memset(pack_encoding_workspace(encoding, size), 0, size);
    PACK_TRY(find_paths(encoding, word, paths));
    for (size_t end = word.length; end; end -= paths[end].length)
        paths[end - paths[end].length].onward = (uint32_t)end;
    for (size_t start = 0, end; start < word.length; start = end) {
        end = paths[start].onward;
        if (paths[end].id != model->unknown) {
            pack_encoding_emit(encoding, paths[end].id);
            continue;
        }
        while (end < word.length && paths[paths[end].onward].id == model->unknown)
            end = paths[end].onward;
        emit_unknown(encoding, pack_text_part(word, start, end));
    }
    return PACK_OK;
}
