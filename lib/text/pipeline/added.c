/* Added tokens: their ids, and cutting them out of a text before the model sees it. */
#include <inttypes.h>

#include "text/pipeline/pipeline.h"

void pack_added_assign_ids(struct pack_tokenizer *tokenizer)
{
    struct pack_arena *arena = tokenizer->arena;
    const struct pack_token_table *tokens = &tokenizer->model.tokens;
    uint32_t next_id = tokens->distinct;
    tokenizer->width = pack_token_table_width(tokens);
    PACK_EACH (added, tokenizer->added) {
        if (!added->content.length)
            continue;
        /* As in Hugging Face's reader, the id is the model's or the next free one, not `id`. */
        void **slot = pack_map_slot(arena, &tokenizer->added_by_content, added->content.data,
                                    added->content.length);
        const struct pack_added_token *earlier = *slot;
        uint32_t id = earlier ? earlier->id : pack_token_table_id(tokens, added->content);
        if (id == PACK_NO_TOKEN)
            id = next_id++;
        if (id != added->id)
            pack_tokenizer_fault(tokenizer, PACK_FAULT_ADDED_ID, added->span,
                                 "added token `%s` states id %" PRIu32
                                 ", but its place in the file gives it id %" PRIu32,
                                 added->content.data, added->id, id);
        added->id = id;
        added->spelling = added->content;
        *slot = added;
        *pack_map_slot(arena, &tokenizer->added_by_id, &added->id, sizeof added->id) = added;
        if (id >= tokenizer->width)
            tokenizer->width = (int64_t)id + 1;
    }
}

const struct pack_added_token *pack_added_with_id(const struct pack_tokenizer *tokenizer,
                                                  int64_t id)
{
    uint32_t key = (uint32_t)id;
    return key == id ? pack_map_get_bytes(&tokenizer->added_by_id, &key, sizeof key) : NULL;
}

enum pack_status pack_added_index(struct pack_encoding *encoding)
{
    struct pack_tokenizer *tokenizer = encoding->tokenizer;
    size_t normalized_bytes = 0;
    tokenizer->raw_added.keys.count = tokenizer->normalized_added.keys.count = 0;
    PACK_EACH (added, tokenizer->added) {
        struct pack_prefix_key key = {added->content, (uint32_t)(added - tokenizer->added.items)};
        if (pack_map_get_bytes(&tokenizer->added_by_content, key.text.data, key.text.length) !=
            added)
            continue;
        if (!added->normalized) {
            PACK_APPEND(tokenizer->arena, tokenizer->raw_added.keys, key);
            continue;
        }
        PACK_TRY(pack_normalizer_apply(encoding, &key.text));
        normalized_bytes += key.text.length;
        if (normalized_bytes > PACK_MAX_TEXT_BYTES)
            return pack_encoding_exceeded(encoding, normalized_bytes);
        key.text.data = pack_strndup(tokenizer->arena, key.text.data, key.text.length);
        added->spelling = key.text;
        PACK_APPEND(tokenizer->arena, tokenizer->normalized_added.keys, key);
    }
    pack_prefix_sort(&tokenizer->raw_added);
    pack_prefix_sort(&tokenizer->normalized_added);
    tokenizer->added_indexed = true;
    return PACK_OK;
}

static const struct pack_prefix_key *longest_key(struct pack_prefix_search *search)
{
    const struct pack_prefix_key *longest = NULL;
    for (const struct pack_prefix_key *key; (key = pack_prefix_next(search));)
        longest = key;
    return longest;
}

static bool touches_word(struct pack_slice text, size_t start, size_t end)
{
    return (start > 0 && pack_char_is_word(pack_text_previous(text, &start))) ||
           (end < text.length && pack_char_is_word(pack_text_next(text, &end)));
}

typedef enum pack_status (*piece_encoder)(struct pack_encoding *, struct pack_slice, bool at_start);

/* Emits the tokens of `set`, leftmost and longest first, and hands on the text between them. */
static enum pack_status cut(struct pack_encoding *encoding, const struct pack_prefix_set *set,
                            struct pack_slice text, bool at_start, piece_encoder encode_between)
{
    size_t done = 0;
    for (size_t at = 0; set->keys.count && at < text.length;) {
        struct pack_prefix_search search =
            pack_prefix_search(set, pack_text_part(text, at, text.length));
        const struct pack_prefix_key *key = longest_key(&search);
        PACK_TRY(pack_encoding_spend(encoding, search.depth + 1));
        size_t start = at;
        at += key ? key->text.length : 1;
        const struct pack_added_token *added =
            key ? &encoding->tokenizer->added.items[key->value] : NULL;
        if (!added || (added->single_word && touches_word(text, start, at)))
            continue;
        if (start > done) {
            struct pack_slice before = pack_text_strip(pack_text_part(text, done, start), false,
                                                       added->lstrip, pack_char_is_space);
            PACK_TRY(encode_between(encoding, before, at_start && done == 0));
        }
        pack_encoding_emit(encoding, added->id);
        if (added->rstrip && at < done)
            continue; /* within white space that an earlier token took */
        struct pack_slice after = pack_text_strip(pack_text_part(text, at, text.length),
                                                  added->rstrip, false, pack_char_is_space);
        done = text.length - after.length;
    }
    return encode_between(encoding, pack_text_part(text, done, text.length), at_start && done == 0);
}

static enum pack_status normalize_and_cut(struct pack_encoding *encoding, struct pack_slice text,
                                          bool at_start)
{
    if (!text.length)
        return PACK_OK;
    PACK_TRY(pack_normalizer_apply(encoding, &text));
    return cut(encoding, &encoding->tokenizer->normalized_added, text, at_start,
               pack_pretokenizer_encode);
}

enum pack_status pack_added_encode(struct pack_encoding *encoding, struct pack_slice text)
{
    return cut(encoding, &encoding->tokenizer->raw_added, text, true, normalize_and_cut);
}
