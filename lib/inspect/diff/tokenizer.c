/* The traits of a tokenizer and its chat template. */
#include "base/text.h"
#include "inspect/diff/outline.h"
#include "text/chat.h"

/* Shows what the vocabulary alone does not: the merges, normalizer, splitting and added tokens. */
#define SAMPLE                                                                                     \
    "Hello, World! It's 12345.678 km to the Café in Zürich;  the tokenizer doesn't mind.\n\n"    \
    "\tint main(void) { return 0; } // 你好，世界 Привет ﬁ ｆ 🙂 "

static const char *text_of(struct pack_arena *arena, struct pack_slice text)
{
    return pack_strndup(arena, text.data, text.length);
}

static void add_special_tokens(struct pack_outline *outline, const struct pack_trait *owner,
                               const struct pack_tokenizer *tokenizer)
{
    int64_t width = pack_tokenizer_width(tokenizer);
    for (int64_t id = 0; id < width; id++) {
        if (pack_tokenizer_is_special(tokenizer, id))
            pack_outline_number(outline, owner, PACK_TRAIT_SPECIAL_TOKEN,
                                text_of(outline->arena, pack_tokenizer_text(tokenizer, id)), id);
    }
}

static void add_sample(struct pack_outline *outline, const struct pack_trait *owner,
                       struct pack_file *file)
{
    struct pack_tokenizer *tokenizer;
    struct pack_ids ids = {0};
    struct pack_error error;
    if (pack_tokenizer_load(file, &tokenizer, &error) != PACK_OK ||
        pack_tokenizer_encode(outline->arena, tokenizer, pack_text_of(SAMPLE), true, &ids,
                              &error) != PACK_OK) {
        pack_outline_skip(outline, "how text is split into tokens",
                          pack_strdup(outline->arena, error.message));
        return;
    }
    const char *text = pack_format(outline->arena, "%zu tokens", ids.count);
    pack_outline_text(outline, owner, PACK_TRAIT_TOKENIZER, "ids of a sample text", text)->digest =
        pack_hash(ids.items, ids.count * sizeof *ids.items);
}

static void add_chat(struct pack_outline *outline, const struct pack_trait *owner,
                     struct pack_file *directory)
{
    struct pack_arena *arena = outline->arena;
    struct pack_chat chat = pack_chat_read(arena, directory);
    struct pack_conversation turn = {.question = pack_text_of("{question}")};
    struct pack_conversation longer = {"{system}", turn.question, "{answer}", "{next question}"};
    struct pack_slice text;
    chat.now = (struct tm){.tm_year = 100, .tm_mday = 1}; /* the same for both packs */
    if (!chat.source.text.data)
        return;
    bool renders = chat.template && pack_chat_render(&chat, turn, &text);
    owner =
        pack_outline_text(outline, owner, PACK_TRAIT_CHAT_PROMPT, "chat prompt",
                          renders ? text_of(arena, text) : "a template that cannot be rendered");
    if (renders && pack_chat_render(&chat, longer, &text))
        pack_outline_text(outline, owner, PACK_TRAIT_CHAT_PROMPT, "conversation",
                          text_of(arena, text))
            ->is_minor = true;
}

void pack_outline_tokenizer(struct pack_outline *outline, const struct pack_trait *model,
                            struct pack_file *file)
{
    struct pack_arena *arena = outline->arena;
    if (file->kind != PACK_FILE_REGULAR)
        return;
    const struct pack_trait *owner = pack_outline_add(
        outline,
        (struct pack_trait){PACK_TRAIT_TOKENIZER, pack_format(arena, "%stokenizer", model->scope),
                            "", .value = {"a tokenizer"}, .owner = model, .is_needed = true});
    add_chat(outline, owner, file->parent);
    const struct pack_tokenizer *tokenizer =
        pack_tokenizer_is_readable(file) ? pack_tokenizer_read(file) : NULL;
    if (!tokenizer || !pack_tokenizer_width(tokenizer)) {
        pack_outline_skip(outline, file->path, "its vocabulary cannot be read");
        return;
    }
    const struct pack_trait *size = pack_outline_number(
        outline, owner, PACK_TRAIT_VOCABULARY, "vocabulary size", pack_tokenizer_width(tokenizer));
    PACK_APPEND(arena, outline->vocabularies, (struct pack_vocabulary_source){size, tokenizer});
    add_special_tokens(outline, owner, tokenizer);
    add_sample(outline, owner, file);
}
