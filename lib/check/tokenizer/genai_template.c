/* The chat template as ONNX Runtime GenAI finds and renders it, against Transformers' result. */
#include <string.h>

#include "check/tokenizer/tokenizer.h"

enum {
    BYTES_BEFORE = 12, /* of a prompt, shown around a difference */
    BYTES_AFTER = 24,
};

static const char *class_of(const struct pack_tokenizer_checker *checker)
{
    return pack_node_text_at(pack_hf_tree(checker->directory, PACK_TOKENIZER_CONFIG),
                             "tokenizer_class");
}

static struct pack_chat_source find_source(const struct pack_tokenizer_checker *checker)
{
    struct pack_arena *arena = checker->check->arena;
    const struct pack_strings names = pack_words(arena, PACK_GENAI_TEMPLATES);
    struct pack_buffer known = {.arena = arena};
    PACK_EACH (name, names) {
        if (name == names.items || pack_genai_text_has(checker, "source %s", *name))
            pack_buffer_printf(&known, "%s%s", known.length ? " " : "", *name);
    }
    return pack_chat_source_among(arena, checker->directory, known.data);
}

/* Why the runtime has no template though the pack has one, or NULL. */
static const char *why_unused(const struct pack_tokenizer_checker *checker,
                              const struct pack_chat_source *source)
{
    if (pack_is_blank(class_of(checker)))
        return "`tokenizer_config.json` names no `tokenizer_class`";
    if (!source->text.data)
        return "it does not look in this file";
    const bool is_unigram =
        checker->tokenizer && pack_tokenizer_outline(checker->tokenizer)->is_scored;
    return is_unigram && !pack_genai_text_has(checker, "unigram-templates")
               ? "the tokenizer is a Unigram model"
               : NULL;
}

/* The text around `at`, with its line ends spelt out. */
static const char *excerpt(struct pack_arena *arena, struct pack_slice text, size_t at)
{
    size_t start = at > BYTES_BEFORE ? at - BYTES_BEFORE : 0;
    size_t end = text.length - at > BYTES_AFTER ? at + BYTES_AFTER : text.length;
    while (start > 0 && pack_continues_character(text.data[start]))
        start--;
    while (end < text.length && pack_continues_character(text.data[end]))
        end++;
    return pack_spell_line_ends(arena, pack_text_part(text, start, end));
}

static void report_difference(const struct pack_tokenizer_checker *checker,
                              const struct pack_chat *genai, struct pack_slice given,
                              const struct pack_chat *reference, struct pack_slice expected)
{
    struct pack_check *check = checker->check;
    size_t at = 0;
    while (at < given.length && at < expected.length && given.data[at] == expected.data[at])
        at++;
    struct pack_diag *diag = pack_report(
        check->sink, &pack_rule_tokenizer_genai_template_differs, genai->source.span,
        "%s renders another prompt than Transformers: `%s` in place of `%s`", checker->genai_name,
        excerpt(check->arena, given, at), excerpt(check->arena, expected, at));
    if (!pack_streq(genai->source.span.file, reference->source.span.file))
        pack_diag_help(check->sink, diag,
                       "it takes the template in `%s`, and Transformers the one in `%s`; keep one",
                       genai->source.span.file, reference->source.span.file);
    else if (at < given.length && given.data[at] == '\r')
        pack_diag_help(check->sink, diag, "it keeps CRLF line ends; save the template with LF");
}

/* Returns whether there is nothing to report. */
static bool compare(const struct pack_tokenizer_checker *checker, struct pack_chat genai,
                    struct pack_chat reference, struct pack_conversation conversation)
{
    struct pack_slice expected, given;
    if (!pack_chat_render(&reference, conversation, &expected))
        return true;
    if (pack_chat_render(&genai, conversation, &given)) {
        if (!pack_text_equal(given, expected))
            report_difference(checker, &genai, given, &reference, expected);
        return pack_text_equal(given, expected);
    }
    if (genai.problem.kind != PACK_PROBLEM_MALFORMED)
        return true;
    struct pack_diag *diag = pack_report_genai_lack(
        checker, &pack_rule_tokenizer_genai_template_unsupported, genai.problem.span,
        pack_format(checker->check->arena, "%s, which a %s needs", genai.problem.message,
                    conversation.system ? "system message" : "second turn"));
    if (diag)
        diag->severity = PACK_WARNING;
    return false;
}

static void compare_conversations(const struct pack_tokenizer_checker *checker,
                                  const struct pack_chat *genai, const struct pack_chat *own)
{
    struct pack_arena *arena = checker->check->arena;
    const struct pack_chat_source source =
        pack_chat_source_among(arena, checker->directory, PACK_TRANSFORMERS_TEMPLATES);
    const struct pack_chat reference =
        pack_streq(source.span.file, own->source.span.file)
            ? *own
            : pack_chat_parse(arena, checker->directory, source, NULL);
    if (!reference.template) {
        if (reference.problem.kind == PACK_PROBLEM_MALFORMED)
            pack_report(checker->check->sink, &pack_rule_tokenizer_genai_template_differs,
                        reference.problem.span,
                        "%s takes the template in `%s`, but Transformers takes this one: %s",
                        checker->genai_name, genai->source.span.file, reference.problem.message);
        return;
    }
    const struct pack_slice question = pack_text_of("Hello");
    const struct pack_conversation conversations[] = {
        {.question = question},
        {.system = "Be brief.", .question = question},
        {.question = question, .answer = "Hi.", .next_question = "Who are you?"},
    };
    for (size_t i = 0; i < PACK_COUNT_OF(conversations); i++) {
        if (!compare(checker, *genai, reference, conversations[i]))
            return;
    }
}

static bool renders(struct pack_chat chat, const char *system)
{
    const struct pack_conversation conversation = {system, .question = pack_text_of("Hello")};
    struct pack_slice text;
    return chat.template && pack_chat_render(&chat, conversation, &text);
}

static bool check_rendering(const struct pack_tokenizer_checker *checker,
                            struct pack_chat_source source, const struct pack_chat *own)
{
    const struct pack_template_dialect dialect = {checker->genai_name, &checker->genai->set};
    struct pack_chat genai =
        pack_chat_parse(checker->check->arena, checker->directory, source, &dialect);
    if (pack_streq(source.span.file, own->source.span.file))
        genai.in_parts = own->in_parts;
    struct pack_slice text;
    const struct pack_conversation plain = {.question = pack_text_of("Hello")};
    if (genai.template && pack_chat_render(&genai, plain, &text)) {
        compare_conversations(checker, &genai, own);
        return false;
    }
    if (genai.problem.kind != PACK_PROBLEM_MALFORMED) {
        pack_not_checked(
            checker->check->sink,
            pack_format(checker->check->arena, "the chat template in %s", dialect.name), "%s",
            genai.problem.message);
        return false;
    }
    struct pack_diag *diag =
        pack_report_genai_lack(checker, &pack_rule_tokenizer_genai_template_unsupported,
                               genai.problem.span, genai.problem.message);
    /* A template may insist on a system message, whoever renders it. */
    if (diag && !renders(*own, NULL) && renders(genai, "Be brief."))
        diag->severity = PACK_WARNING;
    return diag != NULL;
}

bool pack_check_genai_template(const struct pack_tokenizer_checker *checker,
                               const struct pack_chat *own)
{
    /* Whisper has a template built in. */
    if (!checker->file || !pack_genai_text_has(checker, "templates") ||
        pack_streq(class_of(checker), "WhisperTokenizer"))
        return false;
    const struct pack_chat_source source = find_source(checker);
    const char *reason = why_unused(checker, &source);
    if (!reason)
        return check_rendering(checker, source, own);
    pack_report_genai_lack(checker, &pack_rule_tokenizer_genai_template_unused, own->source.span,
                           pack_format(checker->check->arena,
                                       "%s cannot apply this chat template, because %s",
                                       checker->genai_name, reason));
    return false;
}
