/* The options of every kind of model, and the two kinds that only look words up. */
#include <inttypes.h>

#include "text/pipeline/pipeline.h"

/* Older files state no type, and are known by their fields. */
static bool read_kind(struct pack_tokenizer *tokenizer, const struct pack_node *options,
                      bool has_merges)
{
    static const char *const names[] = {"BPE", "WordLevel", "WordPiece", "Unigram"};
    struct pack_token_model *model = &tokenizer->model;
    const bool scored = model->kind == PACK_MODEL_UNIGRAM;
    if (!pack_node_get(options, "type")) {
        if (!scored && !has_merges)
            model->kind = pack_node_get(options, "max_input_chars_per_word")
                              ? PACK_MODEL_WORD_PIECE
                              : PACK_MODEL_WORD_LEVEL;
        return true;
    }
    for (size_t kind = 0; kind < PACK_COUNT_OF(names); kind++) {
        if (!pack_step_is(options, names[kind]))
            continue;
        model->kind = (enum pack_model_kind)kind;
        if (scored != (kind == PACK_MODEL_UNIGRAM))
            return pack_tokenizer_fault(tokenizer, PACK_FAULT_SHAPE, options->span,
                                        "the `vocab` of a %s model must be %s", names[kind],
                                        scored ? "an object" : "a list");
        return kind != PACK_MODEL_BPE || has_merges ||
               pack_tokenizer_fault(tokenizer, PACK_FAULT_SHAPE, options->span,
                                    "the BPE model has no `merges`");
    }
    pack_step_refuse(tokenizer, options, "model", "");
    return false;
}

static void read_unknown_id(struct pack_tokenizer *tokenizer, const struct pack_node *options)
{
    struct pack_token_model *model = &tokenizer->model;
    if (!pack_node_get(options, "unk_id"))
        return;
    const struct pack_node *id = pack_step_field(tokenizer, options, "unk_id", PACK_NODE_INT);
    if (id && (uint64_t)id->integer >= model->tokens.entries.count)
        pack_tokenizer_fault(tokenizer, PACK_FAULT_SHAPE, id->span,
                             "`unk_id` is %" PRId64 ", but the vocabulary has %zu tokens",
                             id->integer, model->tokens.entries.count);
    else if (id)
        model->unknown = (uint32_t)id->integer;
}

static void read_unknown_token(struct pack_tokenizer *tokenizer, const struct pack_node *options)
{
    struct pack_token_model *model = &tokenizer->model;
    const struct pack_node *named = pack_node_get(options, "unk_token");
    if (!named)
        return;
    struct pack_slice text = pack_step_text(tokenizer, options, "unk_token");
    model->names_unknown = true;
    model->unknown = pack_token_table_id(&model->tokens, text);
    /* Byte-level BPE files often name one that they lack and never need. */
    if (model->unknown == PACK_NO_TOKEN && model->kind != PACK_MODEL_BPE && text.length)
        pack_tokenizer_fault(tokenizer, PACK_FAULT_UNKNOWN_TOKEN, named->span,
                             "the unknown token `%s` is not in the vocabulary", text.data);
}

void pack_model_read(struct pack_tokenizer *tokenizer, const struct pack_node *options,
                     bool has_merges)
{
    struct pack_token_model *model = &tokenizer->model;
    model->unknown = PACK_NO_TOKEN;
    if (!read_kind(tokenizer, options, has_merges))
        return;
    if (model->kind == PACK_MODEL_UNIGRAM)
        read_unknown_id(tokenizer, options);
    else
        read_unknown_token(tokenizer, options);
    model->prefix = pack_step_text_or(tokenizer, options, "continuing_subword_prefix",
                                      model->kind == PACK_MODEL_WORD_PIECE ? "##" : "");
    model->suffix = pack_step_text_or(tokenizer, options, "end_of_word_suffix", "");
    model->byte_fallback = pack_step_flag(tokenizer, options, "byte_fallback", false);
    model->fuse_unknown = pack_step_flag(tokenizer, options, "fuse_unk", false);
    model->ignore_merges = pack_step_flag(tokenizer, options, "ignore_merges", false);
    model->longest_word = pack_node_int(pack_node_get(options, "max_input_chars_per_word"), 100);
    if (model->prefix.length + model->suffix.length > PACK_MAX_AFFIX_BYTES)
        pack_tokenizer_exceed(tokenizer, options->span, "bytes in a subword prefix and suffix",
                              PACK_MAX_AFFIX_BYTES);
    const struct pack_node *dropout = pack_node_get(options, "dropout");
    if (pack_node_real(dropout, 0) != 0)
        pack_tokenizer_fault(tokenizer, PACK_FAULT_UNSUPPORTED, dropout->span,
                             "BPE `dropout`, which makes the ids random, is not implemented");
}

uint32_t pack_model_byte_id(const struct pack_token_model *model, char byte)
{
    static const char hex[] = "0123456789ABCDEF";
    const char name[] = {'<', '0', 'x', hex[(uint8_t)byte >> 4], hex[byte & 0xF], '>'};
    return pack_token_table_id(&model->tokens, (struct pack_slice){name, sizeof name});
}

bool pack_model_spells_bytes(const struct pack_token_model *model, struct pack_slice text)
{
    bool spells = model->byte_fallback;
    for (size_t i = 0; spells && i < text.length; i++)
        spells = pack_model_byte_id(model, text.data[i]) != PACK_NO_TOKEN;
    return spells;
}

/* The longest token at `*at`, which is moved past it; or PACK_NO_TOKEN. */
static uint32_t longest_word_piece(struct pack_encoding *encoding, struct pack_slice word,
                                   size_t *at, size_t length)
{
    const struct pack_token_model *model = &encoding->tokenizer->model;
    const size_t prefix_length = *at ? model->prefix.length : 0;
    encoding->word.length = 0;
    pack_buffer_add(&encoding->word, model->prefix.data, prefix_length);
    pack_buffer_add(&encoding->word, word.data + *at, length);
    for (; length; length--) {
        struct pack_slice piece = {encoding->word.data, prefix_length + length};
        uint32_t id = pack_token_table_id(&model->tokens, piece);
        if (id != PACK_NO_TOKEN) {
            *at += length;
            return id;
        }
    }
    return PACK_NO_TOKEN;
}

/* Emits `id`, or the unknown token if that is PACK_NO_TOKEN. */
static enum pack_status emit_or_unknown(struct pack_encoding *encoding, uint32_t id)
{
    if (id == PACK_NO_TOKEN)
        id = encoding->tokenizer->model.unknown;
    if (id == PACK_NO_TOKEN)
        return pack_encoding_lacks_unknown(encoding);
    pack_encoding_emit(encoding, id);
    return PACK_OK;
}

static enum pack_status encode_word_pieces(struct pack_encoding *encoding, struct pack_slice word)
{
    const struct pack_token_model *model = &encoding->tokenizer->model;
    const size_t first = encoding->ids->count;
    if ((int64_t)pack_text_count(word) > model->longest_word)
        return emit_or_unknown(encoding, PACK_NO_TOKEN);
    for (size_t at = 0; at < word.length;) {
        size_t most =
            word.length - at < model->tokens.longest ? word.length - at : model->tokens.longest;
        PACK_TRY(pack_encoding_spend(encoding, (uint64_t)most * (most / 32 + 1)));
        uint32_t id = longest_word_piece(encoding, word, &at, most);
        if (id == PACK_NO_TOKEN) {
            encoding->ids->count = first;
            return emit_or_unknown(encoding, id);
        }
        pack_encoding_emit(encoding, id);
    }
    return PACK_OK;
}

enum pack_status pack_model_encode(struct pack_encoding *encoding, struct pack_slice word)
{
    const struct pack_token_model *model = &encoding->tokenizer->model;
    switch (model->kind) {
    case PACK_MODEL_BPE:
        return pack_bpe_encode(encoding, word);
    case PACK_MODEL_UNIGRAM:
        return pack_unigram_encode(encoding, word);
    case PACK_MODEL_WORD_PIECE:
        return encode_word_pieces(encoding, word);
    default:
        return emit_or_unknown(encoding, pack_token_table_id(&model->tokens, word));
    }
}
