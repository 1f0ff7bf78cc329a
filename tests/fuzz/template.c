/* Renders the input as a chat template, as Transformers and as ONNX Runtime GenAI would. */
#include "entry.h"
#include "runtime/genai_text.h"
#include "runtime/target.h"
#include "text/chat.h"

static enum pack_status fuzz(struct pack_arena *arena, struct pack_slice input,
                             struct pack_error *error)
{
    (void)error;
    struct pack_store *store = pack_store_in_memory(arena);
    pack_store_add(store, PACK_CHAT_TEMPLATE_JINJA, input);
    pack_store_add(store, PACK_TOKENIZER_CONFIG,
                   pack_text_of("{\"bos_token\": \"<s>\", \"eos_token\": \"</s>\"}"));
    struct pack_chat chat = pack_chat_read(arena, pack_store_root(store));
    struct pack_slice text;
    if (chat.template &&
        pack_chat_render(
            &chat,
            (struct pack_conversation){.question = pack_text_of(" \u00E9?\n"), .answer = "Yes."},
            &text) &&
        pack_text_valid_length(text) != text.length)
        abort();
    const struct pack_template_dialect genai = {
        "GenAI", &pack_genai_text_facts(arena, pack_target_genai(NULL))->set};
    chat = pack_chat_parse(arena, chat.directory, chat.source, &genai);
    if (chat.template &&
        pack_chat_render(&chat, (struct pack_conversation){.system = "a", .question = {"b", 1}},
                         &text) &&
        pack_text_valid_length(text) != text.length)
        abort();
    return PACK_OK;
}
