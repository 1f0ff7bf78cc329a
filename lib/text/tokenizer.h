/* Text to token ids and back, from a `tokenizer.json`. */
#ifndef PACK_TEXT_TOKENIZER_H
#define PACK_TEXT_TOKENIZER_H

#include "store/store.h"

struct pack_tokenizer;
struct pack_detokenizer;

struct pack_ids {
    int64_t *items;
    size_t count, capacity;
};

/* PACK_UNSUPPORTED names a construct that is not implemented. */
enum pack_status pack_tokenizer_load(struct pack_arena *arena, struct pack_file *file,
                                     struct pack_tokenizer **out_tokenizer,
                                     struct pack_error *error) PACK_MUST_USE;

/* Appends to `ids`. `add_special` applies the post-processor, which may add a start token. */
enum pack_status pack_tokenizer_encode(struct pack_arena *arena, struct pack_tokenizer *tokenizer,
                                       struct pack_slice text, bool add_special,
                                       struct pack_ids *ids,
                                       struct pack_error *error) PACK_MUST_USE;

/* -1 when the vocabulary has no such token. */
int64_t pack_tokenizer_find(const struct pack_tokenizer *tokenizer, const char *token);

/* Decodes a stream of ids. Each call returns the text that has become final: whole characters of
 * valid UTF-8, good until the next call. Ids outside the vocabulary add nothing. */
struct pack_detokenizer *pack_detokenizer_create(struct pack_arena *arena,
                                                 struct pack_tokenizer *tokenizer,
                                                 bool skip_special);
struct pack_slice pack_detokenizer_push(struct pack_detokenizer *detokenizer, int64_t id);
struct pack_slice pack_detokenizer_finish(struct pack_detokenizer *detokenizer);

#endif
