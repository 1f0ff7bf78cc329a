/* The parts of a tokenizer. Text passes through added tokens, the normalizer, the pre-tokenizer,
 * the model and the post-processor; ids come back through the decoder. Each part's reader records
 * faults and carries on, and nothing is run once a fault that refuses the file is recorded. */
#ifndef PACK_TEXT_PIPELINE_PIPELINE_H
#define PACK_TEXT_PIPELINE_PIPELINE_H

#include "doc/json_scan.h"
#include "text/limits.h"
#include "text/pipeline/prefix.h"
#include "text/pipeline/vocabulary.h"
#include "text/tokenizer.h"

struct pack_added_token {
    struct pack_slice content;
    struct pack_slice spelling; /* what is matched and decoded: normalized, if the token is */
    uint32_t id;
    bool single_word, lstrip, rstrip, normalized, special;
    struct pack_span span;
};

struct pack_merge {
    uint32_t left, right, result; /* ids */
};

enum pack_model_kind {
    PACK_MODEL_BPE,
    PACK_MODEL_WORD_LEVEL,
    PACK_MODEL_WORD_PIECE,
    PACK_MODEL_UNIGRAM,
};

struct pack_token_model {
    enum pack_model_kind kind;
    struct pack_token_table tokens;
    bool names_unknown; /* the file names an unknown token, which may still be absent */
    uint32_t unknown;   /* or PACK_NO_TOKEN */
    struct pack_slice prefix, suffix;
    bool byte_fallback, fuse_unknown, ignore_merges;
    int64_t longest_word; /* WordPiece, in characters */

    PACK_VEC(struct pack_merge) merges; /* BPE, by rank */
    uint32_t *merge_slots;              /* built on first use */
    size_t merge_mask;

    /* Unigram, by id. The scores are kept as written, each ended by a NUL, until their first use.
     */
    struct pack_buffer written_scores;
    double *scores;
    double unknown_score;
    struct pack_prefix_set pieces; /* built on first use */
};

struct pack_tokenizer {
    struct pack_arena *arena;
    const char *path;
    struct pack_problem faults[PACK_FAULT_COUNT];
    struct pack_tokenizer_outline outline;

    PACK_VEC(struct pack_added_token) added;
    struct pack_map added_by_content, added_by_id;
    struct pack_prefix_set raw_added, normalized_added;
    bool added_indexed;
    int64_t width;

    PACK_VEC(struct pack_normalizer *) normalizers;
    PACK_VEC(struct pack_splitter *) splitters;
    struct pack_token_model model;
    struct pack_ids before, after; /* what the post-processor puts around the text */
    PACK_VEC(struct pack_decoder *) decoders;
    bool has_decoder;
};

/* One call of pack_tokenizer_encode(), or the normalizing of added tokens. */
struct pack_encoding {
    struct pack_tokenizer *tokenizer;
    struct pack_arena *arena; /* of `ids` */
    struct pack_ids *ids;
    struct pack_error *error;
    uint64_t work_left;

    struct pack_arena *scratch;
    struct pack_buffer normalized[2], word;
    struct pack_buffer rewritten[PACK_MAX_TOKENIZER_STEPS]; /* by each pre-tokenizer step */
    void *workspace;                                        /* a block for the model */
    size_t workspace_size;
};

/* step.c: faults, and the JSON objects that describe steps. */

/* Both keep the first of each kind, and return false. */
bool pack_tokenizer_fault(struct pack_tokenizer *tokenizer, enum pack_tokenizer_fault fault,
                          struct pack_span span, const char *format, ...) PACK_PRINTF(4, 5);
bool pack_tokenizer_exceed(struct pack_tokenizer *tokenizer, struct pack_span span,
                           const char *what, uint64_t limit);

/* The steps of a stage in order, each `Sequence` replaced by its list `children`. */
struct pack_nodes pack_step_list(struct pack_tokenizer *tokenizer, const struct pack_node *stage,
                                 const char *children);

/* Records that a step's type is not implemented. `known` lists the types that exist elsewhere. */
void pack_step_refuse(struct pack_tokenizer *tokenizer, const struct pack_node *step,
                      const char *stage, const char *known);

bool pack_step_is(const struct pack_node *step, const char *type);

/* Each records a fault if the field is of another kind, or is absent and has no fallback. */
const struct pack_node *pack_step_field(struct pack_tokenizer *tokenizer,
                                        const struct pack_node *step, const char *key,
                                        enum pack_node_kind kind);
struct pack_slice pack_step_text(struct pack_tokenizer *tokenizer, const struct pack_node *step,
                                 const char *key);
struct pack_slice pack_step_text_or(struct pack_tokenizer *tokenizer, const struct pack_node *step,
                                    const char *key, const char *fallback);
bool pack_step_flag(struct pack_tokenizer *tokenizer, const struct pack_node *step, const char *key,
                    bool fallback);

/* The position of the field's text in `choices`, which ends with NULL; 0 when it is absent. */
int pack_step_choice(struct pack_tokenizer *tokenizer, const struct pack_node *step,
                     const char *key, const char *const *choices);

/* read.c */
void pack_tokenizer_scan(struct pack_tokenizer *tokenizer, struct pack_file *file);

/* merges.c. Reads the list that is the scanner's next value, against the indexed vocabulary. False
 * at the first token that does not belong there. */
#define PACK_MERGES_EXPECTED                                                                       \
    "`merges` must list pairs of tokens, either all as \"a b\" or all as [\"a\", \"b\"]"
bool pack_merges_read(struct pack_tokenizer *tokenizer, struct pack_json_scanner *scanner,
                      size_t prefix_length);

/* added.c */
void pack_added_assign_ids(struct pack_tokenizer *tokenizer);
enum pack_status pack_added_index(struct pack_encoding *encoding) PACK_MUST_USE;
const struct pack_added_token *pack_added_with_id(const struct pack_tokenizer *tokenizer,
                                                  int64_t id);
enum pack_status pack_added_encode(struct pack_encoding *encoding,
                                   struct pack_slice text) PACK_MUST_USE;

/* normalizer.c. The result is good until the next call. */
void pack_normalizer_read(struct pack_tokenizer *tokenizer, const struct pack_node *stage);
enum pack_status pack_normalizer_apply(struct pack_encoding *encoding,
                                       struct pack_slice *text) PACK_MUST_USE;

/* normal_form.c */
void pack_normal_form(struct pack_buffer *out, struct pack_slice text, bool compose,
                      bool compatible);

/* charsmap.c: SentencePiece's compiled replacement rules. */
struct pack_charsmap {
    const uint8_t *units;
    size_t unit_count;
    struct pack_slice replacements;
};

bool pack_charsmap_read(struct pack_arena *arena, struct pack_slice base64,
                        struct pack_charsmap *map);
void pack_charsmap_apply(const struct pack_charsmap *map, struct pack_slice text,
                         struct pack_buffer *out);

/* pretokenizer.c. `at_start` says that the text begins the whole input. */
enum pack_prepend_scheme {
    PACK_PREPEND_ALWAYS,
    PACK_PREPEND_FIRST,
    PACK_PREPEND_NEVER,
};

void pack_pretokenizer_read(struct pack_tokenizer *tokenizer, const struct pack_node *stage);
enum pack_prepend_scheme pack_metaspace_scheme(struct pack_tokenizer *tokenizer,
                                               const struct pack_node *step);
enum pack_status pack_pretokenizer_encode(struct pack_encoding *encoding, struct pack_slice text,
                                          bool at_start) PACK_MUST_USE;

/* byte_level.c: GPT-2's spelling of bytes as visible characters. */
void pack_byte_level_spell(struct pack_buffer *out, struct pack_slice bytes);
void pack_byte_level_restore(struct pack_buffer *out, struct pack_slice token);

/* model.c, bpe.c and unigram.c */
void pack_model_read(struct pack_tokenizer *tokenizer, const struct pack_node *options,
                     bool has_merges);
enum pack_status pack_model_encode(struct pack_encoding *encoding,
                                   struct pack_slice word) PACK_MUST_USE;
enum pack_status pack_bpe_encode(struct pack_encoding *encoding,
                                 struct pack_slice text) PACK_MUST_USE;
enum pack_status pack_unigram_encode(struct pack_encoding *encoding,
                                     struct pack_slice word) PACK_MUST_USE;
uint32_t pack_model_byte_id(const struct pack_token_model *model, char byte);
bool pack_model_spells_bytes(const struct pack_token_model *model, struct pack_slice text);

/* postprocessor.c and decoder.c */
void pack_postprocessor_read(struct pack_tokenizer *tokenizer, const struct pack_node *stage);
void pack_decoder_read(struct pack_tokenizer *tokenizer, const struct pack_node *stage);

/* encoding.c. A pack can make a text grow, and each byte of it costly, so the stages spend from an
 * allowance that follows the size of what the caller gave. */
#define PACK_WORK_PER_BYTE 8 /* of a pass over a text */

struct pack_encoding pack_encoding_begin(struct pack_arena *arena, struct pack_tokenizer *tokenizer,
                                         size_t length, struct pack_error *error);
enum pack_status pack_encoding_spend(struct pack_encoding *encoding, uint64_t work) PACK_MUST_USE;
void pack_encoding_emit(struct pack_encoding *encoding, uint32_t id);
void *pack_encoding_workspace(struct pack_encoding *encoding, size_t size) PACK_ALLOCATES;

/* Failures: the text needs an unknown token and there is none; a step went past a limit. */
enum pack_status pack_encoding_lacks_unknown(struct pack_encoding *encoding) PACK_MUST_USE;
enum pack_status pack_encoding_exceeded(struct pack_encoding *encoding,
                                        size_t length) PACK_MUST_USE;

#endif
