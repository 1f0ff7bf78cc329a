/* The chat template, rendered on a plain question. */
#include "check/tokenizer/tokenizer.h"

static const struct pack_span nowhere;

/* The added token that follows an answer, or -1. A template may rightly refuse to end on one. */
static int64_t find_turn_end(const struct pack_tokenizer *tokenizer, struct pack_chat chat)
{
    const struct pack_conversation conversation = {.question = pack_text_of("Hello"),
                                                   .answer = "This is the answer."};
    const struct pack_slice answer = pack_text_of(conversation.answer);
    struct pack_slice text;
    if (!tokenizer || !pack_chat_render(&chat, conversation, &text))
        return -1;
    size_t at = pack_text_find(text, 0, answer);
    if (at == SIZE_MAX)
        return -1;
    struct pack_slice rest = pack_text_part(text, at + answer.length, text.length);
    return pack_tokenizer_leading_added(tokenizer,
                                        pack_text_strip(rest, true, false, pack_char_is_space));
}

void pack_check_chat_template(struct pack_tokenizer_checker *checker, bool tokens_known)
{
    struct pack_sink *sink = checker->check->sink;
    struct pack_chat chat = pack_chat_read(checker->check->arena, checker->directory);
    if (!chat.source.text.data && chat.problem.kind == PACK_PROBLEM_NONE)
        return;
    pack_report_problem(sink,
                        chat.drops_prompt ? &pack_rule_tokenizer_template_drops_prompt
                                          : &pack_rule_tokenizer_template_syntax,
                        &chat.problem, nowhere);
    if (!tokens_known || !(chat.template || chat.problem.kind == PACK_PROBLEM_UNSUPPORTED))
        return;
    const bool is_judged = checker->genai && pack_check_genai_template(checker, &chat);
    if (!chat.template)
        return;
    pack_count_checked(sink, "chat_templates", 1);
    if (!chat.source.span.line)
        pack_report_byte_order_mark(
            sink, &pack_rule_tokenizer_template_byte_order_mark, chat.source.span.file,
            chat.source.text,
            "the chat template starts with a byte-order mark, which becomes part of every prompt");
    const struct pack_conversation plain = {.question = pack_text_of("Hello")};
    struct pack_slice prompt;
    if (pack_chat_render(&chat, plain, &prompt)) {
        checker->prompt = prompt;
        checker->template_span = chat.source.span;
        checker->turn_end = find_turn_end(checker->tokenizer, chat);
    } else if (!is_judged) {
        pack_report_problem(sink, &pack_rule_tokenizer_template_fails, &chat.problem, nowhere);
    }
}
