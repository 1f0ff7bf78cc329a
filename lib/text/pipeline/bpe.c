/* Byte-pair encoding. A word may be a whole prompt, so its symbols are a linked list and the
 * possible merges a heap. */
#include "text/pipeline/pipeline.h"

#define NONE UINT32_MAX

struct symbol {
    uint32_t id; /* PACK_NO_TOKEN once merged into the one before */
    uint32_t previous, next;
};

struct word {
    const struct pack_token_model *model;
    struct symbol *symbols;
    uint32_t count;
    uint64_t *heap; /* `rank << 32 | symbol`, least first; entries may be stale */
    size_t heap_size;
};

/* A slot holds a merge's rank plus one. */
static uint32_t *merge_slot(const struct pack_token_model *model, uint32_t left, uint32_t right)
{
    const uint32_t pair[] = {left, right};
    for (uint64_t at = pack_hash(pair, sizeof pair);; at++) {
        uint32_t *slot = &model->merge_slots[at & model->merge_mask];
        if (!*slot || (model->merges.items[*slot - 1].left == left &&
                       model->merges.items[*slot - 1].right == right))
            return slot;
    }
}

static void index_merges(struct pack_arena *arena, struct pack_token_model *model)
{
    model->merge_slots = pack_slots_create(arena, model->merges.count * 2,
                                           sizeof *model->merge_slots, &model->merge_mask);
    for (uint32_t rank = 0; rank < model->merges.count; rank++)
        *merge_slot(model, model->merges.items[rank].left, model->merges.items[rank].right) =
            rank + 1;
}

/* Queues the merge of a symbol with the next, if there is one. */
static void offer(struct word *word, uint32_t position)
{
    if (position == NONE || word->symbols[position].next == NONE)
        return;
    const struct symbol *left = &word->symbols[position];
    uint32_t slot = *merge_slot(word->model, left->id, word->symbols[left->next].id);
    if (!slot)
        return;
    uint64_t key = (uint64_t)(slot - 1) << 32 | position;
    size_t at = word->heap_size++;
    for (; at && word->heap[(at - 1) / 2] > key; at = (at - 1) / 2)
        word->heap[at] = word->heap[(at - 1) / 2];
    word->heap[at] = key;
}

static uint64_t take_least(struct word *word)
{
    uint64_t least = word->heap[0], last = word->heap[--word->heap_size];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < word->heap_size; at = child) {
        child += child + 1 < word->heap_size && word->heap[child + 1] < word->heap[child];
        if (word->heap[child] >= last)
            break;
        word->heap[at] = word->heap[child];
    }
    word->heap[at] = last;
    return least;
}

static void merge_all(struct word *word)
{
    word->symbols[word->count - 1].next = NONE;
    for (uint32_t position = 0; position < word->count; position++)
        offer(word, position);
    while (word->heap_size) {
        uint64_t key = take_least(word);
        const struct pack_merge *merge = &word->model->merges.items[key >> 32];
        uint32_t position = (uint32_t)key;
        struct symbol *left = &word->symbols[position];
        if (left->id != merge->left || left->next == NONE ||
            word->symbols[left->next].id != merge->right)
            continue;
        struct symbol *right = &word->symbols[left->next];
        right->id = PACK_NO_TOKEN;
        left->id = merge->result;
        left->next = right->next;
        if (left->next != NONE)
            word->symbols[left->next].previous = position;
        offer(word, left->previous);
        offer(word, position);
    }
}

static void add_symbol(struct pack_encoding *encoding, struct word *word, uint32_t id)
{
    word->symbols = pack_encoding_workspace(encoding, (word->count + 1) * sizeof *word->symbols);
    word->symbols[word->count] =
        (struct symbol){id, word->count ? word->count - 1 : NONE, word->count + 1};
    word->count++;
}

/* The character at `*at` as the vocabulary would spell it in that place. */
static struct pack_slice next_spelling(struct pack_encoding *encoding, struct pack_slice text,
                                       size_t *at)
{
    const struct pack_token_model *model = &encoding->tokenizer->model;
    size_t start = *at;
    pack_text_next(text, at);
    if (!model->prefix.length && !model->suffix.length)
        return pack_text_part(text, start, *at);
    struct pack_buffer *out = &encoding->word;
    out->length = 0;
    pack_buffer_add(out, model->prefix.data, start ? model->prefix.length : 0);
    pack_buffer_add(out, text.data + start, *at - start);
    pack_buffer_add(out, model->suffix.data, *at == text.length ? model->suffix.length : 0);
    return pack_text_in(out);
}

/* As in Hugging Face's reader, an unknown token waits for the next known character, even past
 * fallback bytes, and a model that names none drops what it does not know. */
static enum pack_status split_symbols(struct pack_encoding *encoding, struct pack_slice text,
                                      struct word *word)
{
    const struct pack_token_model *model = word->model;
    bool unknown_waits = false;
    for (size_t at = 0; at < text.length;) {
        struct pack_slice spelling = next_spelling(encoding, text, &at);
        uint32_t id = pack_token_table_id(&model->tokens, spelling);
        if (id != PACK_NO_TOKEN) {
            if (unknown_waits)
                add_symbol(encoding, word, model->unknown);
            unknown_waits = false;
            add_symbol(encoding, word, id);
        } else if (pack_model_spells_bytes(model, spelling)) {
            for (size_t i = 0; i < spelling.length; i++)
                add_symbol(encoding, word, pack_model_byte_id(model, spelling.data[i]));
        } else if (model->names_unknown) {
            if (model->unknown == PACK_NO_TOKEN)
                return pack_encoding_lacks_unknown(encoding);
            if (unknown_waits && !model->fuse_unknown)
                add_symbol(encoding, word, model->unknown);
            unknown_waits = true;
        }
        PACK_TRY(pack_encoding_spend(encoding, spelling.length * PACK_WORK_PER_BYTE));
        if (word->count > PACK_MAX_TEXT_BYTES)
            return pack_encoding_exceeded(encoding, word->count);
    }
    if (unknown_waits)
        add_symbol(encoding, word, model->unknown);
    return PACK_OK;
}

enum pack_status pack_bpe_encode(struct pack_encoding *encoding, struct pack_slice text)
{
    struct pack_token_model *model = &encoding->tokenizer->model;
    uint32_t whole =
        model->ignore_merges ? pack_token_table_id(&model->tokens, text) : PACK_NO_TOKEN;
    if (whole != PACK_NO_TOKEN) {
        pack_encoding_emit(encoding, whole);
        return PACK_OK;
    }
    if (!model->merge_slots)
        index_merges(encoding->tokenizer->arena, model);
    struct word word = {.model = model};
    PACK_TRY(split_symbols(encoding, text, &word));
    if (!word.count)
        return PACK_OK;
    /* The heap follows the symbols. Each merge takes one entry and adds at most two. */
    size_t symbol_words = (word.count * sizeof *word.symbols + 7) / sizeof *word.heap;
    uint64_t *space = pack_encoding_workspace(encoding, (symbol_words + 2 * (size_t)word.count) *
                                                            sizeof *word.heap);
    word.symbols = (void *)space;
    word.heap = space + symbol_words;
    merge_all(&word);
    for (uint32_t position = 0; position != NONE; position = word.symbols[position].next)
        pack_encoding_emit(encoding, word.symbols[position].id);
    return PACK_OK;
}
