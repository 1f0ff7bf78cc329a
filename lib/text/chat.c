/* The variables that a chat template is given. */
#include "text/chat.h"

#include "text/template/syntax.h"

/* A template inside a JSON string has no lines of that file. */
static void set_problem(struct pack_chat *chat, struct pack_problem problem)
{
    chat->problem = problem;
    if (!chat->source.span.line)
        return;
    chat->problem.span = chat->source.span;
    if (problem.span.line)
        chat->problem.message =
            pack_format(chat->arena, "in the chat template, at line %u, column %u: %s",
                        problem.span.line, problem.span.column, problem.message);
}

static struct pack_object string(const char *text)
{
    return pack_object_string(pack_text_of(text));
}

static void add_message(struct pack_arena *arena, struct pack_object messages, const char *role,
                        struct pack_slice text, bool in_parts)
{
    struct pack_object content = pack_object_string(text);
    if (in_parts) {
        struct pack_object part = pack_object_collection(arena, PACK_OBJECT_MAP);
        pack_object_add(arena, part, "type", string("text"));
        pack_object_add(arena, part, "text", content);
        content = pack_object_collection(arena, PACK_OBJECT_LIST);
        PACK_APPEND(arena, *content.items, part);
    }
    struct pack_object message = pack_object_collection(arena, PACK_OBJECT_MAP);
    pack_object_add(arena, message, "role", string(role));
    pack_object_add(arena, message, "content", content);
    PACK_APPEND(arena, *messages.items, message);
}

static struct pack_object messages_of(const struct pack_chat *chat,
                                      const struct pack_conversation *conversation, bool in_parts)
{
    struct pack_arena *arena = chat->arena;
    struct pack_object messages = pack_object_collection(arena, PACK_OBJECT_LIST);
    if (conversation->system)
        add_message(arena, messages, "system", pack_text_of(conversation->system), in_parts);
    add_message(arena, messages, "user", conversation->question, in_parts);
    if (conversation->answer)
        add_message(arena, messages, "assistant", pack_text_of(conversation->answer), in_parts);
    if (conversation->next_question)
        add_message(arena, messages, "user", pack_text_of(conversation->next_question), in_parts);
    return messages;
}

static void offer(const struct pack_chat *chat, struct pack_object variables, const char *name,
                  struct pack_object value)
{
    if (pack_dialect_has(chat->dialect, pack_format(chat->arena, "variable %s", name)))
        pack_object_add(chat->arena, variables, name, value);
}

static void add_special_tokens(const struct pack_chat *chat, struct pack_object variables)
{
    static const char *const names[] = {
        "bos_token",  "eos_token",   "unk_token",   "sep_token",   "pad_token", "cls_token",
        "mask_token", "image_token", "audio_token", "video_token", "boi_token", "eoi_token",
    };
    for (size_t i = 0; i < PACK_COUNT_OF(names); i++) {
        const char *token = pack_companion_token(chat->directory, names[i]).text;
        /* A dialect always defines the tokens that it knows. */
        if (token || chat->dialect)
            offer(chat, variables, names[i], string(token ? token : ""));
    }
}

static bool render(const struct pack_chat *chat, struct pack_conversation conversation,
                   bool in_parts, struct pack_slice *out_text, struct pack_problem *problem)
{
    struct pack_arena *arena = chat->arena;
    struct pack_object variables = pack_object_collection(arena, PACK_OBJECT_MAP);
    pack_object_add(arena, variables, "messages", messages_of(chat, &conversation, in_parts));
    pack_object_add(arena, variables, "add_generation_prompt",
                    pack_object_bool(!conversation.answer || conversation.next_question));
    offer(chat, variables, "tools", (struct pack_object){.kind = PACK_OBJECT_NONE});
    offer(chat, variables, "documents", (struct pack_object){.kind = PACK_OBJECT_NONE});
    add_special_tokens(chat, variables);
    return pack_template_render(arena, chat->template, variables, &chat->now, out_text, problem);
}

enum treatment {
    FAILS,
    DROPS,
    WRITES,
};

/* Two questions of one length are compared, since a template may rewrite the one that it is given.
 */
static enum treatment treatment_of_prompt(const struct pack_chat *chat, bool in_parts)
{
    const struct pack_conversation one = {.question = pack_text_of("a question")};
    const struct pack_conversation other = {.question = pack_text_of("other text")};
    struct pack_slice first, second;
    struct pack_problem problem = {0};
    if (!render(chat, one, in_parts, &first, &problem))
        return FAILS;
    if (pack_text_find(first, 0, one.question) != SIZE_MAX)
        return WRITES;
    if (!render(chat, other, in_parts, &second, &problem))
        return FAILS;
    return pack_text_equal(first, second) ? DROPS : WRITES;
}

static const char *why_dropped(const struct pack_chat *chat)
{
    enum {
        MOST_BYTES_SHOWN = 40
    };
    const struct pack_slice text =
        pack_text_strip(chat->template->source, true, true, pack_template_is_space);
    if (!text.length)
        return "the chat template is empty";
    if (pack_text_find(text, 0, pack_text_of("{{")) != SIZE_MAX ||
        pack_text_find(text, 0, pack_text_of("{%")) != SIZE_MAX)
        return "the chat template drops the user's text: every prompt renders the same";
    size_t shown = strcspn(text.data, "\n");
    shown = pack_text_valid_length(
        pack_text_part(text, 0, shown < MOST_BYTES_SHOWN ? shown : MOST_BYTES_SHOWN));
    return pack_format(chat->arena,
                       "the chat template is no Jinja but plain text, such as an error page, and "
                       "drops the prompt; it starts `%.*s`",
                       (int)shown, text.data);
}

/* Some multimodal templates take only lists of parts, and silently drop a plain string. */
static void try_prompt(struct pack_chat *chat)
{
    const enum treatment of_string = treatment_of_prompt(chat, false);
    chat->in_parts = of_string != WRITES && treatment_of_prompt(chat, true) == WRITES;
    if (of_string != DROPS || chat->in_parts)
        return;
    chat->problem =
        (struct pack_problem){PACK_PROBLEM_MALFORMED, chat->source.span, why_dropped(chat)};
    chat->drops_prompt = true;
    chat->template = NULL;
}

struct pack_chat pack_chat_parse(struct pack_arena *arena, struct pack_file *directory,
                                 struct pack_chat_source source,
                                 const struct pack_template_dialect *dialect)
{
    struct pack_chat chat = {arena, directory, source, dialect, .problem = source.problem};
    localtime_r(&(time_t){time(NULL)}, &chat.now);
    /* Without the special tokens, a template would render, but wrongly. */
    if (chat.problem.kind == PACK_PROBLEM_NONE)
        chat.problem = pack_hf_read(pack_file_find(directory, PACK_TOKENIZER_CONFIG))->problem;
    if (!source.text.data || chat.problem.kind != PACK_PROBLEM_NONE)
        return chat;
    struct pack_problem problem = {0};
    chat.template = pack_template_parse(arena, source.span.file, source.text, dialect, &problem);
    if (chat.template)
        try_prompt(&chat);
    else
        set_problem(&chat, problem);
    return chat;
}

struct pack_chat pack_chat_read(struct pack_arena *arena, struct pack_file *directory)
{
    const char *files =
        pack_hf_is_for_genai(directory) ? PACK_GENAI_TEMPLATES : PACK_TRANSFORMERS_TEMPLATES;
    return pack_chat_parse(arena, directory, pack_chat_source_among(arena, directory, files), NULL);
}

bool pack_chat_render(struct pack_chat *chat, struct pack_conversation conversation,
                      struct pack_slice *out_text)
{
    struct pack_problem problem = {0};
    bool rendered = render(chat, conversation, chat->in_parts, out_text, &problem);
    /* Some templates write the question twice. */
    if (rendered && out_text->length > 2 * conversation.question.length + PACK_MAX_FRAMING_BYTES)
        rendered = pack_problem_set(chat->arena, &problem, PACK_PROBLEM_LIMIT,
                                    PACK_FILE_SPAN(chat->source.span.file),
                                    "the template adds more than the limit of %s to the prompt",
                                    pack_format_size(chat->arena, PACK_MAX_FRAMING_BYTES));
    if (!rendered)
        set_problem(chat, problem);
    return rendered;
}
