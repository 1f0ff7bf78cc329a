/* From a user's text to the ids that a model is fed, and the ids that end its answer. */
#include "text/prompt.h"

#include "base/option.h"
#include "text/chat.h"

enum pack_status pack_prompt_frame(struct pack_arena *arena, struct pack_file *directory,
                                   struct pack_slice *text, bool *out_framed,
                                   struct pack_error *error)
{
    struct pack_chat chat = pack_chat_read(arena, directory);
    *out_framed = chat.template &&
                  pack_chat_render(&chat, (struct pack_conversation){.question = *text}, text);
    if (chat.problem.kind == PACK_PROBLEM_NONE)
        return PACK_OK;
    chat.problem.message = pack_format(
        arena, "%.700s; " PACK_OPTION(raw) " skips the chat template", chat.problem.message);
    return pack_problem_status(&chat.problem, error);
}

enum pack_status pack_prompt_encode(struct pack_arena *arena, struct pack_tokenizer *tokenizer,
                                    struct pack_file *directory, struct pack_slice text, bool raw,
                                    struct pack_ids *ids, struct pack_error *error)
{
    bool framed = false;
    PACK_TRY(pack_tokenizer_check_text(text, error));
    if (!raw)
        PACK_TRY(pack_prompt_frame(arena, directory, &text, &framed, error));
    /* A template writes the start token itself, if the model wants one. */
    return pack_tokenizer_encode(arena, tokenizer, text, !framed, ids, error);
}

struct pack_ids pack_prompt_end_ids(struct pack_arena *arena,
                                    const struct pack_tokenizer *tokenizer,
                                    struct pack_file *directory)
{
    static const char *const usual[] = {"<|endoftext|>", "</s>", "<eos>", "[EOS]"};
    struct pack_ids ids = {0};
    int64_t named_id =
        pack_tokenizer_find(tokenizer, pack_companion_token(directory, "eos_token").text);
    const struct pack_nodes stated = pack_companion_end_ids(arena, directory);
    for (size_t i = 0; i < stated.count; i++) {
        int64_t id = pack_node_int(stated.items[i], -1);
        if (id >= 0)
            PACK_APPEND(arena, ids, id);
        if (id == named_id)
            named_id = -1;
    }
    if (named_id >= 0)
        PACK_APPEND(arena, ids, named_id);
    if (ids.count)
        return ids;
    for (size_t i = 0; i < PACK_COUNT_OF(usual); i++) {
        int64_t id = pack_tokenizer_find(tokenizer, usual[i]);
        if (id >= 0)
            PACK_APPEND(arena, ids, id);
    }
    return ids;
}
