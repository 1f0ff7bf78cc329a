#include "run/media/image_prompt.h"

#include "base/text.h"
#include "run/media/image_steps.h"
#include "text/prompt.h"

static struct pack_slice join(struct pack_arena *arena, struct pack_slice left,
                              struct pack_slice right)
{
    struct pack_buffer both = {.arena = arena};
    pack_buffer_add(&both, left.data, left.length);
    pack_buffer_add(&both, right.data, right.length);
    return pack_text_in(&both);
}

/* The text on each side of the one marker, with what goes around the image's tokens. */
static enum pack_status split(struct pack_arena *arena, const struct pack_image_marking *marking,
                              struct pack_slice text, struct pack_slice *sides,
                              struct pack_error *error)
{
    struct pack_slice opening = pack_text_of(marking->opening),
                      closing = pack_text_of(marking->closing);
    size_t start = pack_text_find(text, 0, opening);
    if (start == SIZE_MAX)
        return pack_fail(error, PACK_INVALID, "the chat template drops `%s` from the prompt",
                         marking->opening);
    size_t end = start + opening.length;
    if (pack_text_find(text, end, opening) != SIZE_MAX)
        return pack_fail(error, PACK_FAILED, "the prompt has `%s` more than once, for one image",
                         marking->opening);
    size_t closed = closing.length ? pack_text_find(text, end, closing) : SIZE_MAX;
    end = closed == SIZE_MAX ? end : closed + closing.length;
    sides[0] = join(arena, pack_text_part(text, 0, start), pack_text_of(marking->before));
    sides[1] = join(arena, pack_text_of(marking->after), pack_text_part(text, end, text.length));
    return PACK_OK;
}

enum pack_status pack_image_prompt_encode(const struct pack_prompter *prompter,
                                          struct pack_slice text, struct pack_ids *ids,
                                          struct pack_error *error)
{
    struct pack_arena *arena = prompter->arena;
    struct pack_tokenizer *tokenizer = prompter->tokenizer;
    int64_t context = prompter->program->context_length;
    struct pack_seen_image seen;
    PACK_TRY(pack_image_see(arena, prompter->program, prompter->request->image, &seen, error));
    const struct pack_image_marking *marking = seen.processor->marking;
    int64_t token = marking->token ? pack_tokenizer_find(tokenizer, marking->token) : -1;
    if (marking->token && token < 0)
        return pack_fail(error, PACK_INVALID, "the tokenizer has no `%s` to stand for an image",
                         marking->token);
    if (seen.plan.tokens > context && context > 0)
        return pack_fail(error, PACK_FAILED,
                         "the image takes %lld tokens, and the model's context holds %lld",
                         (long long)seen.plan.tokens, (long long)context);
    PACK_TRY(pack_tokenizer_check_text(text, error));
    if (pack_text_find(text, 0, pack_text_of(marking->opening)) == SIZE_MAX)
        text = join(arena, pack_text_of(marking->marker), text);

    bool templated = false;
    struct pack_slice sides[2];
    if (!prompter->request->raw)
        PACK_TRY(pack_prompt_frame(arena, prompter->directory, &text, &templated, error));
    PACK_TRY(split(arena, marking, text, sides, error));
    PACK_TRY(pack_tokenizer_encode(arena, tokenizer, sides[0], !templated, ids, error));
    for (int64_t i = 0; i < seen.plan.tokens; i++)
        PACK_APPEND(arena, *ids, token);
    return pack_tokenizer_encode(arena, tokenizer, sides[1], false, ids, error);
}
