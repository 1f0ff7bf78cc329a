/* The tokenizer and the configuration files beside it. */
#include "check/tokenizer/tokenizer.h"
#include "runtime/target.h"

static const struct pack_span nowhere;

static bool has_fault(const struct pack_tokenizer *tokenizer, enum pack_tokenizer_fault fault)
{
    return pack_tokenizer_problem(tokenizer, fault)->kind != PACK_PROBLEM_NONE;
}

/* ONNX Runtime GenAI skips most stages of a tokenizer, and merges that can never apply. */
static bool genai_tolerates(enum pack_tokenizer_fault fault)
{
    return fault == PACK_FAULT_SHAPE || fault == PACK_FAULT_PATTERN ||
           fault == PACK_FAULT_MERGE_PART;
}

static void report_fault(const struct pack_tokenizer_checker *checker,
                         const struct pack_problem *problem, enum pack_tokenizer_fault fault)
{
    static const struct pack_rule *const rules[PACK_FAULT_COUNT] = {
        [PACK_FAULT_SYNTAX] = &pack_rule_tokenizer_syntax,
        [PACK_FAULT_TABLE] = &pack_rule_tokenizer_structure,
        [PACK_FAULT_SHAPE] = &pack_rule_tokenizer_structure,
        [PACK_FAULT_MERGE_RESULT] = &pack_rule_tokenizer_merge_absent_token,
        [PACK_FAULT_MERGE_PART] = &pack_rule_tokenizer_merge_absent_token,
        [PACK_FAULT_PATTERN] = &pack_rule_tokenizer_invalid_pattern,
        [PACK_FAULT_SHARED_ID] = &pack_rule_tokenizer_duplicate_id,
        [PACK_FAULT_ADDED_ID] = &pack_rule_tokenizer_added_id_mismatch,
        [PACK_FAULT_UNKNOWN_TOKEN] = &pack_rule_tokenizer_absent_token,
    };
    struct pack_check *check = checker->check;
    struct pack_diag *diag = fault == PACK_FAULT_UNKNOWN_TYPE
                                 ? pack_report(check->sink, &pack_rule_tokenizer_unknown_type,
                                               problem->span, "%s", problem->message)
                                 : pack_report_problem(check->sink, rules[fault], problem,
                                                       check->vocabulary.tokenizer_claim);
    if (diag && checker->genai_only && genai_tolerates(fault)) {
        diag->severity = PACK_WARNING;
        pack_diag_help(check->sink, diag,
                       "%s loads the file all the same, but Hugging Face's library does not; "
                       "export the tokenizer again",
                       checker->genai_name);
    }
}

/* A token that is lost from the vocabulary also breaks the merges that name it, and shifts the ids
 * of the added ones. */
static bool is_symptom(const struct pack_tokenizer *tokenizer, enum pack_tokenizer_fault fault)
{
    if (fault == PACK_FAULT_MERGE_PART)
        return has_fault(tokenizer, PACK_FAULT_MERGE_RESULT);
    return fault == PACK_FAULT_ADDED_ID && (has_fault(tokenizer, PACK_FAULT_MERGE_RESULT) ||
                                            has_fault(tokenizer, PACK_FAULT_MERGE_PART));
}

static const struct pack_tokenizer *check_tokenizer_file(struct pack_tokenizer_checker *checker)
{
    struct pack_check *check = checker->check;
    if (!pack_require_file(check, checker->file, check->vocabulary.tokenizer_claim,
                           "the tokenizer"))
        return NULL;
    if (!pack_tokenizer_is_readable(checker->file)) {
        pack_not_checked(check->sink, checker->file->path,
                         "only the `tokenizer.json` format is read");
        return NULL;
    }
    const struct pack_tokenizer *tokenizer = pack_tokenizer_read(checker->file);
    const struct pack_tokenizer_outline *outline = pack_tokenizer_outline(tokenizer);
    pack_count_checked(check->sink, "tokenizers", 1);
    if (checker->genai && outline->stages && !pack_check_genai_tokenizer(checker, outline))
        return NULL;
    for (enum pack_tokenizer_fault fault = 0; fault < PACK_FAULT_COUNT; fault++) {
        if (has_fault(tokenizer, fault) && !is_symptom(tokenizer, fault))
            report_fault(checker, pack_tokenizer_problem(tokenizer, fault), fault);
    }
    const bool ids_are_known =
        pack_tokenizer_width(tokenizer) && !has_fault(tokenizer, PACK_FAULT_MERGE_RESULT) &&
        !has_fault(tokenizer, PACK_FAULT_MERGE_PART) && !has_fault(tokenizer, PACK_FAULT_ADDED_ID);
    return ids_are_known ? tokenizer : NULL;
}

/* Only the files of a GenAI pack are read despite comments. */
static bool check_comments(const struct pack_tokenizer_checker *checker, struct pack_file *file,
                           bool needed)
{
    const struct pack_span comment = pack_hf_read(file)->comment;
    if (!comment.line)
        return true;
    const bool is_refused =
        checker->genai && !pack_genai_text_has(checker, "comments %s", file->name);
    struct pack_diag *diag =
        pack_report(checker->check->sink, &pack_rule_tokenizer_config_malformed, comment,
                    "JSON has no comments, and %s refuses the file",
                    is_refused ? checker->genai_name : "Transformers");
    diag->severity = is_refused && needed ? PACK_ERROR : PACK_WARNING;
    diag->help = is_refused
                     ? "remove them"
                     : "ONNX Runtime GenAI steps over them, but remove them for other readers";
    return !is_refused;
}

/* False if the file is there and cannot be used. That is an error only if it is `needed`. */
static bool check_companion(const struct pack_tokenizer_checker *checker, const char *name,
                            bool needed)
{
    struct pack_check *check = checker->check;
    struct pack_file *file = pack_file_find(checker->directory, name);
    if (file->kind == PACK_FILE_MISSING)
        return true;
    if (!pack_require_file(check, file, nowhere, "a part of the tokenizer's configuration"))
        return false;
    const struct pack_problem *problem = &pack_hf_read(file)->problem;
    if (problem->kind == PACK_PROBLEM_NONE)
        return check_comments(checker, file, needed);
    if (pack_check_first_report(check, file->path)) {
        struct pack_diag *diag = pack_report_problem(
            check->sink, &pack_rule_tokenizer_config_malformed, problem, nowhere);
        if (diag && !needed)
            diag->severity = PACK_WARNING;
    }
    return false;
}

static void check_named_token(const struct pack_tokenizer_checker *checker, const char *key)
{
    struct pack_name token = pack_companion_token(checker->directory, key);
    if (checker->tokenizer && !pack_is_blank(token.text) &&
        pack_tokenizer_find(checker->tokenizer, token.text) < 0)
        pack_report(checker->check->sink, &pack_rule_tokenizer_absent_token, token.span,
                    "`%s` is `%s`, which is not a token of `%s`", key, token.text,
                    checker->file->path);
}

/* Whether the search for a template gets as far as `chat_template.json`. */
static bool template_is_in_last_file(struct pack_file *directory)
{
    return !pack_file_if_present(directory, PACK_CHAT_TEMPLATE_JINJA) &&
           !pack_node_get(pack_hf_tree(directory, PACK_TOKENIZER_CONFIG), "chat_template");
}

/* Returns whether the chat template can be looked for. */
static bool check_template_files(const struct pack_tokenizer_checker *checker)
{
    const bool in_last_file = template_is_in_last_file(checker->directory);
    const bool last_is_sound = check_companion(checker, PACK_CHAT_TEMPLATE_JSON, in_last_file);
    struct pack_file *own = pack_file_if_present(checker->directory, PACK_CHAT_TEMPLATE_JINJA);
    return (!own || pack_require_file(checker->check, own, nowhere, "the chat template")) &&
           (last_is_sound || !in_last_file);
}

static void check_companions(struct pack_tokenizer_checker *checker)
{
    struct pack_check *check = checker->check;
    const bool configured =
        check_companion(checker, PACK_TOKENIZER_CONFIG, checker->file != NULL) &&
        (!checker->genai || pack_check_genai_tokenizer_config(checker));
    const bool mapped = check_companion(checker, PACK_SPECIAL_TOKENS_MAP, false);
    check_companion(checker, PACK_GENERATION_CONFIG, !pack_vocabulary_has_end(&check->vocabulary));
    check_companion(checker, "added_tokens.json", false);
    check_named_token(checker, "bos_token");
    check_named_token(checker, "eos_token");
    if (check_template_files(checker) && configured)
        pack_check_chat_template(checker, mapped);
}

/* ONNX Runtime GenAI needs two files, of which a tiktoken file may stand for the first. */
static void require_genai_files(struct pack_tokenizer_checker *checker)
{
    struct pack_check *check = checker->check;
    struct pack_file *directory = checker->directory;
    const struct pack_name tiktoken =
        pack_node_name_at(pack_hf_tree(directory, PACK_TOKENIZER_CONFIG), "tiktoken_file");
    const char *what = "without which ONNX Runtime GenAI loads no tokenizer";
    if (!pack_is_blank(tiktoken.text)) {
        if (pack_require_file(check, pack_file_find(directory, tiktoken.text), tiktoken.span, what))
            pack_not_checked(check->sink, tiktoken.text, "a tiktoken file is not read");
    } else if (checker->file ||
               pack_file_has_any(directory, PACK_TOKENIZER_CONFIG
                                 " " PACK_SPECIAL_TOKENS_MAP " " PACK_CHAT_TEMPLATE_JINJA
                                 " tokenizer.model vocab.json merges.txt")) {
        if (checker->file ||
            pack_require_file(check, pack_file_find(directory, PACK_TOKENIZER_FILE), nowhere, what))
            pack_require_file(check, pack_file_find(directory, PACK_TOKENIZER_CONFIG), nowhere,
                              what);
        else
            checker->genai = NULL;
    } else if (check->vocabulary.claims.count || check->vocabulary.width > 0) {
        pack_report(check->sink, &pack_rule_tokenizer_missing,
                    PACK_FILE_SPAN(check->unit->genai_config->path),
                    "there is no `tokenizer.json` or `tokenizer_config.json`, so the model takes "
                    "only token ids");
    }
    if (checker->file && !pack_file_if_present(directory, PACK_TOKENIZER_CONFIG))
        checker->genai = NULL; /* it gets no further */
}

static void read_as_genai(struct pack_tokenizer_checker *checker)
{
    struct pack_check *check = checker->check;
    const struct pack_target *target = check->options->target;
    const int32_t release = pack_target_genai(target);
    checker->genai = pack_genai_text_facts(check->arena, release);
    checker->genai_name = pack_format(check->arena, "ONNX Runtime GenAI %s",
                                      pack_release_format(check->arena, release));
    checker->genai_only = !check->unit->metadata && !(target && target->is_own_runner);
    /* A `tokenizer_dir` that leads nowhere is a finding about the config. */
    if (check->unit->tokenizer_directory->kind == PACK_FILE_DIRECTORY)
        require_genai_files(checker);
}

static void check_files(struct pack_tokenizer_checker *checker)
{
    struct pack_check *check = checker->check;
    if (checker->file)
        checker->tokenizer = check_tokenizer_file(checker);
    else if (check->vocabulary.claims.count)
        pack_not_checked(check->sink, "token ids against the tokenizer",
                         "there is no `tokenizer.json`");
    check_companions(checker);
}

void pack_check_tokenizer_in(struct pack_check *check, struct pack_file *directory,
                             const struct pack_parts *graphs)
{
    struct pack_tokenizer_checker checker = {check,
                                             pack_file_if_present(directory, PACK_TOKENIZER_FILE),
                                             directory, graphs, .turn_end = -1};
    check_files(&checker);
    pack_check_token_ids(&checker);
}

void pack_check_tokenizer(struct pack_check *check)
{
    const struct pack_unit *unit = check->unit;
    struct pack_tokenizer_checker checker = {check, unit->tokenizer,
                                             .graphs = &check->loaded_unit->graphs, .turn_end = -1};
    if (!check->options->metadata_only) {
        checker.directory = unit->tokenizer_directory->kind == PACK_FILE_DIRECTORY
                                ? unit->tokenizer_directory
                                : unit->directory;
        if (pack_file_is_usable(unit->genai_config))
            read_as_genai(&checker);
        check_files(&checker);
    }
    pack_check_token_ids(&checker);
}
