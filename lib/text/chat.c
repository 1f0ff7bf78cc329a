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

struct pack_chat pack_chat_read(struct pack_arena *arena, struct pack_file *directory)
{
    struct pack_chat chat = {arena, directory,
                             .source = pack_companion_chat_source(arena, directory)};
    chat.problem = chat.source.problem;
    /* Without the special tokens, a template would render, but wrongly. */
    if (chat.problem.kind == PACK_PROBLEM_NONE)
        chat.problem = pack_companion_read(directory, PACK_TOKENIZER_CONFIG)->problem;
    if (chat.source.text.data && chat.problem.kind == PACK_PROBLEM_NONE) {
        struct pack_problem problem = {0};
        chat.template =
            pack_template_parse(arena, chat.source.span.file, chat.source.text, &problem);
        if (!chat.template)
            set_problem(&chat, problem);
    }
    return chat;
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

static void add_special_tokens(const struct pack_chat *chat, struct pack_object variables)
{
    static const char *const names[] = {
        "bos_token",  "eos_token",   "unk_token",   "sep_token",   "pad_token", "cls_token",
        "mask_token", "image_token", "audio_token", "video_token", "boi_token", "eoi_token",
    };
    for (size_t i = 0; i < PACK_COUNT_OF(names); i++) {
        const char *token = pack_companion_token(chat->directory, names[i]).text;
        if (token)
            pack_object_add(chat->arena, variables, names[i], string(token));
    }
}

static bool render(const struct pack_chat *chat, struct pack_slice question, const char *answer,
                   bool in_parts, struct pack_slice *out_text, struct pack_problem *problem)
{
    struct pack_arena *arena = chat->arena;
    struct pack_object messages = pack_object_collection(arena, PACK_OBJECT_LIST);
    add_message(arena, messages, "user", question, in_parts);
    if (answer)
        add_message(arena, messages, "assistant", pack_text_of(answer), in_parts);
    struct pack_object variables = pack_object_collection(arena, PACK_OBJECT_MAP);
    pack_object_add(arena, variables, "messages", messages);
    pack_object_add(arena, variables, "add_generation_prompt", pack_object_bool(!answer));
    pack_object_add(arena, variables, "tools", (struct pack_object){.kind = PACK_OBJECT_NONE});
    pack_object_add(arena, variables, "documents", (struct pack_object){.kind = PACK_OBJECT_NONE});
    add_special_tokens(chat, variables);
    struct tm now = {0};
    localtime_r(&(time_t){time(NULL)}, &now);
    return pack_template_render(arena, chat->template, variables, &now, out_text, problem);
}

static bool quotes(struct pack_slice text, struct pack_slice question)
{
    question = pack_text_strip(question, true, true, pack_template_is_space);
    return pack_text_find(text, 0, question) != SIZE_MAX;
}

/* Whether the template writes a message's text when it is, or is not, given as a list of parts. */
static bool takes(const struct pack_chat *chat, bool in_parts)
{
    const struct pack_slice probe = pack_text_of("a question for the template");
    struct pack_slice text;
    struct pack_problem problem = {0};
    return render(chat, probe, NULL, in_parts, &text, &problem) && quotes(text, probe);
}

/* Some multimodal templates take only lists of parts, and silently drop a plain string. */
bool pack_chat_render(struct pack_chat *chat, struct pack_slice question, const char *answer,
                      struct pack_slice *out_text)
{
    struct pack_problem problem = {0};
    bool rendered = render(chat, question, answer, false, out_text, &problem);
    bool lost = rendered ? !quotes(*out_text, question) : problem.kind == PACK_PROBLEM_MALFORMED;
    if (lost && !takes(chat, false) && takes(chat, true)) {
        problem = (struct pack_problem){0};
        rendered = render(chat, question, answer, true, out_text, &problem);
    }
    /* Some templates write the question twice. */
    if (rendered && out_text->length > 2 * question.length + PACK_MAX_FRAMING_BYTES)
        rendered = pack_problem_set(chat->arena, &problem, PACK_PROBLEM_LIMIT,
                                    PACK_FILE_SPAN(chat->source.span.file),
                                    "the template adds more than the limit of %s to the prompt",
                                    pack_format_size(chat->arena, PACK_MAX_FRAMING_BYTES));
    if (!rendered)
        set_problem(chat, problem);
    return rendered;
}
