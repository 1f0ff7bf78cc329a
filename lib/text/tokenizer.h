/* Text to token ids and back, from a `tokenizer.json`. */
#ifndef PACK_TEXT_TOKENIZER_H
#define PACK_TEXT_TOKENIZER_H

#include "doc/node.h"
#include "store/store.h"

struct pack_tokenizer;
struct pack_detokenizer;

struct pack_ids {
    int64_t *items;
    size_t count, capacity;
};

void pack_ids_append(struct pack_arena *arena, struct pack_ids *ids, const struct pack_ids *more);

/* What can be wrong with a file. The first of each kind is kept. */
enum pack_tokenizer_fault {
    PACK_FAULT_SYNTAX,
    PACK_FAULT_LIMIT,
    PACK_FAULT_TABLE,        /* the vocabulary, merges or added tokens cannot be read */
    PACK_FAULT_SHAPE,        /* they can, but something else is missing or of the wrong kind */
    PACK_FAULT_MERGE_RESULT, /* two tokens merge into one that the vocabulary lacks */
    PACK_FAULT_MERGE_PART,
    PACK_FAULT_PATTERN,
    PACK_FAULT_UNKNOWN_TYPE,
    PACK_FAULT_UNSUPPORTED,
    /* The file loads despite those from here on. */
    PACK_FAULT_SHARED_ID,
    PACK_FAULT_ADDED_ID,
    PACK_FAULT_UNKNOWN_TOKEN,
    PACK_FAULT_COUNT
};

/* False for the name of another format's file, such as SentencePiece's `tokenizer.model`. */
bool pack_tokenizer_is_readable(const struct pack_file *file);

/* Read once per file, into its store's arena. Never NULL: look at the faults. The result can be
 * asked about its vocabulary; to encode or decode, load it. */
struct pack_tokenizer *pack_tokenizer_read(struct pack_file *file);
const struct pack_problem *pack_tokenizer_problem(const struct pack_tokenizer *tokenizer,
                                                  enum pack_tokenizer_fault fault);

/* The same, for use. PACK_UNSUPPORTED names a construct that is not implemented. */
enum pack_status pack_tokenizer_load(struct pack_file *file, struct pack_tokenizer **out_tokenizer,
                                     struct pack_error *error) PACK_MUST_USE;

/* Fails, naming the offset, unless the text is valid UTF-8. */
enum pack_status pack_tokenizer_check_text(struct pack_slice text,
                                           struct pack_error *error) PACK_MUST_USE;

/* Appends to `ids`. `add_special` applies the post-processor, which may add a start token. */
enum pack_status pack_tokenizer_encode(struct pack_arena *arena, struct pack_tokenizer *tokenizer,
                                       struct pack_slice text, bool add_special,
                                       struct pack_ids *ids,
                                       struct pack_error *error) PACK_MUST_USE;

/* -1 when the vocabulary has no such token, or either is NULL. */
int64_t pack_tokenizer_find(const struct pack_tokenizer *tokenizer, const char *token);

/* A token as the vocabulary spells it, with no NUL after it. `data` is NULL if there is none. */
struct pack_slice pack_tokenizer_text(const struct pack_tokenizer *tokenizer, int64_t id);
bool pack_tokenizer_is_special(const struct pack_tokenizer *tokenizer, int64_t id);

/* The id of the longest added token that `text` starts with, or -1. */
int64_t pack_tokenizer_leading_added(const struct pack_tokenizer *tokenizer,
                                     struct pack_slice text);

/* One more than the highest id; 0 when the vocabulary could not be read. */
int64_t pack_tokenizer_width(const struct pack_tokenizer *tokenizer);

/* An id of `least` or more that plain text can give, through the alphabet, the merges or the
 * post-processor; or -1. Linear. */
int64_t pack_tokenizer_reachable_id(const struct pack_tokenizer *tokenizer, int64_t least);

/* The file apart from its long tables, for holding it against another reader. */
struct pack_tokenizer_outline {
    const struct pack_node *stages; /* `pre_tokenizer`, `decoder` and the like; NULL if unread */
    const struct pack_node *model;  /* its options */
    bool has_merges, is_scored;     /* the latter if `vocab` is a list, as Unigram's is */
};

const struct pack_tokenizer_outline *pack_tokenizer_outline(const struct pack_tokenizer *tokenizer);

/* The whole text of some ids, followed by a NUL. */
struct pack_slice pack_tokenizer_decode(struct pack_arena *arena, struct pack_tokenizer *tokenizer,
                                        const struct pack_ids *ids, bool skip_special);

/* Decodes a stream of ids. Each call returns the text that has become final: whole characters of
 * valid UTF-8, good until the next call. Ids outside the vocabulary add nothing. To decode a
 * continuation, whose leading space counts, first push the prompt and finish, dropping the text. */
struct pack_detokenizer *pack_detokenizer_create(struct pack_arena *arena,
                                                 struct pack_tokenizer *tokenizer,
                                                 bool skip_special);
struct pack_slice pack_detokenizer_push(struct pack_detokenizer *detokenizer, int64_t id);
struct pack_slice pack_detokenizer_finish(struct pack_detokenizer *detokenizer);

#endif
