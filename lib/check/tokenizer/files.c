/* The tokenizer, the configuration files beside it, and the chat template. */
#include "check/tokenizer/tokenizer.h"

static const struct pack_span nowhere;

static const struct pack_tokenizer *check_tokenizer_file(struct pack_check *check)
{
    static const struct pack_rule *const rules[PACK_FAULT_COUNT] = {
        [PACK_FAULT_SYNTAX] = &pack_rule_tokenizer_syntax,
        [PACK_FAULT_SHAPE] = &pack_rule_tokenizer_structure,
        [PACK_FAULT_MERGE] = &pack_rule_tokenizer_merge_absent_token,
        [PACK_FAULT_PATTERN] = &pack_rule_tokenizer_invalid_pattern,
        [PACK_FAULT_SHARED_ID] = &pack_rule_tokenizer_duplicate_id,
        [PACK_FAULT_ADDED_ID] = &pack_rule_tokenizer_added_id_mismatch,
        [PACK_FAULT_UNKNOWN_TOKEN] = &pack_rule_tokenizer_absent_token,
    };
    struct pack_file *file = check->unit->tokenizer;
    const struct pack_span claim = check->vocabulary.tokenizer_claim;
    if (!pack_require_file(check, file, claim, "the tokenizer"))
        return NULL;
    if (!pack_tokenizer_is_readable(file)) {
        pack_not_checked(check->sink, file->path, "only the `tokenizer.json` format is read");
        return NULL;
    }
    const struct pack_tokenizer *tokenizer = pack_tokenizer_read(file);
    /* A token lost from the vocabulary also shifts the ids of the added ones. */
    const bool lacks_token = pack_tokenizer_problem(tokenizer, PACK_FAULT_MERGE)->kind;
    for (enum pack_tokenizer_fault fault = 0; fault < PACK_FAULT_COUNT; fault++) {
        const struct pack_problem *problem = pack_tokenizer_problem(tokenizer, fault);
        if (fault == PACK_FAULT_UNKNOWN_TYPE && problem->kind)
            pack_report(check->sink, &pack_rule_tokenizer_unknown_type, problem->span, "%s",
                        problem->message);
        else if (fault != PACK_FAULT_ADDED_ID || !lacks_token)
            pack_report_problem(check->sink, rules[fault], problem, claim);
    }
    pack_count_checked(check->sink, "tokenizers", 1);
    bool ids_are_known = pack_tokenizer_width(tokenizer) && !lacks_token &&
                         !pack_tokenizer_problem(tokenizer, PACK_FAULT_ADDED_ID)->kind;
    return ids_are_known ? tokenizer : NULL;
}

/* False if the file is there and cannot be read. */
static bool check_present(const struct pack_tokenizer_checker *checker, const char *name,
                          const char *what)
{
    struct pack_file *file = pack_file_find(checker->directory, name);
    return file->kind == PACK_FILE_MISSING ||
           pack_require_file(checker->check, file, nowhere, what);
}

/* False if the file is there and cannot be used. */
static bool check_companion(const struct pack_tokenizer_checker *checker, const char *name,
                            bool needed)
{
    if (!check_present(checker, name, "a part of the tokenizer's configuration"))
        return false;
    const struct pack_problem *problem = &pack_companion_read(checker->directory, name)->problem;
    struct pack_diag *diag = pack_report_problem(
        checker->check->sink, &pack_rule_tokenizer_config_malformed, problem, nowhere);
    if (diag && !needed)
        diag->severity = PACK_WARNING;
    return problem->kind == PACK_PROBLEM_NONE;
}

static void check_named_token(const struct pack_tokenizer_checker *checker, const char *key)
{
    struct pack_name token = pack_companion_token(checker->directory, key);
    if (checker->tokenizer && !pack_is_blank(token.text) &&
        pack_tokenizer_find(checker->tokenizer, token.text) < 0)
        pack_report(checker->check->sink, &pack_rule_tokenizer_absent_token, token.span,
                    "`%s` is `%s`, which is not a token of `%s`", key, token.text,
                    checker->check->unit->tokenizer->path);
}

/* The added token that follows an answer, or -1. A template may rightly refuse to end on one. */
static int64_t find_turn_end(const struct pack_tokenizer *tokenizer, struct pack_chat *chat)
{
    const struct pack_slice answer = pack_text_of("This is the answer.");
    struct pack_slice text;
    if (!tokenizer || !pack_chat_render(chat, pack_text_of("Hello"), answer.data, &text))
        return -1;
    size_t at = pack_text_find(text, 0, answer);
    if (at == SIZE_MAX)
        return -1;
    struct pack_slice rest = pack_text_part(text, at + answer.length, text.length);
    return pack_tokenizer_leading_added(tokenizer,
                                        pack_text_strip(rest, true, false, pack_char_is_space));
}

static void check_template(struct pack_tokenizer_checker *checker, bool tokens_known)
{
    struct pack_sink *sink = checker->check->sink;
    struct pack_chat chat = pack_chat_read(checker->check->arena, checker->directory);
    pack_report_problem(sink, &pack_rule_tokenizer_template_syntax, &chat.problem, nowhere);
    if (!chat.template || !tokens_known)
        return;
    pack_count_checked(sink, "chat_templates", 1);
    struct pack_slice text;
    if (pack_chat_render(&chat, pack_text_of("Hello"), NULL, &text))
        checker->turn_end = find_turn_end(checker->tokenizer, &chat);
    else
        pack_report_problem(sink, &pack_rule_tokenizer_template_fails, &chat.problem, nowhere);
}

static void check_companions(struct pack_tokenizer_checker *checker)
{
    const bool has_tokenizer = checker->check->unit->tokenizer != NULL;
    const bool configured = check_companion(checker, PACK_TOKENIZER_CONFIG, has_tokenizer);
    const bool mapped = check_companion(checker, PACK_SPECIAL_TOKENS_MAP, false);
    check_companion(checker, PACK_GENERATION_CONFIG,
                    !pack_vocabulary_has_end(&checker->check->vocabulary));
    check_named_token(checker, "bos_token");
    check_named_token(checker, "eos_token");

    /* The template is looked for in three files in turn, and a broken one ends the search. */
    const struct pack_node *config =
        pack_companion_read(checker->directory, PACK_TOKENIZER_CONFIG)->root;
    const bool in_own_file =
        pack_file_find(checker->directory, PACK_CHAT_TEMPLATE_JINJA)->kind != PACK_FILE_MISSING;
    const bool in_last_file =
        !in_own_file && pack_is_blank(pack_node_text(pack_node_get(config, "chat_template")));
    const bool last_is_sound = check_companion(checker, PACK_CHAT_TEMPLATE_JSON, in_last_file);
    if (check_present(checker, PACK_CHAT_TEMPLATE_JINJA, "the chat template") && configured &&
        (last_is_sound || !in_last_file))
        check_template(checker, mapped);
}

void pack_check_tokenizer(struct pack_check *check)
{
    struct pack_tokenizer_checker checker = {.check = check, .turn_end = -1};
    struct pack_file *file = check->unit->tokenizer;
    if (!check->options->metadata_only) {
        checker.directory =
            file && file->kind == PACK_FILE_REGULAR ? file->parent : check->unit->directory;
        if (file)
            checker.tokenizer = check_tokenizer_file(check);
        else if (check->vocabulary.claims.count)
            pack_not_checked(check->sink, "token ids against the tokenizer",
                             "there is no `tokenizer.json`");
        check_companions(&checker);
    }
    pack_check_token_ids(&checker);
}
