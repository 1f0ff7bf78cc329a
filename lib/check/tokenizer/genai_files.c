/* `tokenizer_config.json` and `tokenizer.json`, as ONNX Runtime GenAI reads them. */
#include <math.h>
#include <string.h>

#include "base/option.h"
#include "check/tokenizer/tokenizer.h"
#include "runtime/target.h"

bool pack_genai_text_has(const struct pack_tokenizer_checker *checker, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *fact = pack_vformat(checker->check->arena, format, args);
    va_end(args);
    return pack_map_get(&checker->genai->set, fact) != NULL;
}

struct pack_diag *pack_report_genai_lack(const struct pack_tokenizer_checker *checker,
                                         const struct pack_rule *rule, struct pack_span span,
                                         const char *message)
{
    struct pack_check *check = checker->check;
    if (!pack_target_is_past_genai(check->options->target))
        return pack_report(check->sink, rule, span, "%s", message);
    pack_not_checked(check->sink, span.file, "the target is later than the known releases; %s",
                     message);
    return NULL;
}

/* Returns false, so that a check can return it. */
static bool refuse(const struct pack_tokenizer_checker *checker, const struct pack_node *value,
                   const char *what)
{
    struct pack_check *check = checker->check;
    pack_report(check->sink, &pack_rule_tokenizer_genai_refused, value->span,
                "%s is %s, which %s refuses", what, pack_node_describe(check->arena, value),
                checker->genai_name);
    return false;
}

/* The value of a key, even if it is null. */
static const struct pack_node *value_of(const struct pack_node *map, const char *key)
{
    for (size_t i = pack_node_map_size(map); i-- > 0;) {
        if (pack_streq(map->keys[i]->text, key))
            return map->items[i];
    }
    return NULL;
}

static bool is_text_if_present(const struct pack_tokenizer_checker *checker,
                               const struct pack_node *value, const char *what)
{
    return !value || value->kind == PACK_NODE_STRING || refuse(checker, value, what);
}

static const char *kind_name(const struct pack_node *value)
{
    static const char *const names[] = {
        [PACK_NODE_NULL] = "null",   [PACK_NODE_BOOL] = "boolean",  [PACK_NODE_INT] = "number",
        [PACK_NODE_REAL] = "number", [PACK_NODE_STRING] = "string", [PACK_NODE_LIST] = "list",
        [PACK_NODE_MAP] = "object",
    };
    return names[value->kind];
}

static bool check_setting(const struct pack_tokenizer_checker *checker, const char *refusal,
                          const char *key, const struct pack_node *value)
{
    struct pack_arena *arena = checker->check->arena;
    if (pack_genai_text_has(checker, "%s %s %s", refusal, key, kind_name(value)))
        return refuse(checker, value, pack_format(arena, "`%s`", key));
    /* A token that cannot be a number is read, whether it is a string or an object. */
    return value->kind != PACK_NODE_MAP ||
           !pack_genai_text_has(checker, "%s %s number", refusal, key) ||
           is_text_if_present(checker, value_of(value, "content"),
                              pack_format(arena, "the `content` of `%s`", key));
}

static bool check_added_tokens(const struct pack_tokenizer_checker *checker,
                               const struct pack_node *tokens)
{
    PACK_EACH_ENTRY (id, token, tokens) {
        if (!strspn(id->text, "-" PACK_DIGITS))
            return refuse(checker, id, "an id in `added_tokens_decoder`");
        if (token->kind != PACK_NODE_MAP)
            return refuse(checker, token, "a token in `added_tokens_decoder`");
        if (!is_text_if_present(checker, value_of(token, "content"),
                                "the `content` of a token in `added_tokens_decoder`"))
            return false;
    }
    return true;
}

/* Python writes `Infinity` and `NaN`, which are not JSON. */
static bool check_numbers(const struct pack_tokenizer_checker *checker,
                          const struct pack_node *node)
{
    if (node->kind == PACK_NODE_REAL && !isfinite(node->real))
        return refuse(checker, node, "this value");
    for (size_t i = 0; i < node->count; i++) {
        if (!check_numbers(checker, node->items[i]))
            return false;
    }
    return true;
}

static void suggest_class(const struct pack_tokenizer_checker *checker, struct pack_diag *diag)
{
    const bool is_scored =
        checker->tokenizer && pack_tokenizer_outline(checker->tokenizer)->is_scored;
    pack_diag_help(checker->check->sink, diag,
                   "name a class that it knows, such as `%s`; if a later release has this one, "
                   "name that release with " PACK_OPTION(target),
                   is_scored ? "XLMRobertaTokenizer" : "PreTrainedTokenizerFast");
}

static bool is_known_class(const struct pack_tokenizer_checker *checker, const char *name)
{
    return pack_genai_text_has(checker, "bpe-class %s", name) ||
           pack_genai_text_has(checker, "unigram-class %s", name);
}

static bool check_class(const struct pack_tokenizer_checker *checker, const struct pack_node *class)
{
    if (!is_text_if_present(checker, class, "`tokenizer_class`"))
        return false;
    if (!class || is_known_class(checker, class->text) || pack_genai_text_has(checker, "any-class"))
        return true;
    struct pack_diag *diag = pack_report_genai_lack(
        checker, &pack_rule_tokenizer_genai_class, class->span,
        pack_format(checker->check->arena, "`tokenizer_class` is `%s`, which %s does not know",
                    class->text, checker->genai_name));
    if (diag)
        suggest_class(checker, diag);
    return !diag;
}

bool pack_check_genai_tokenizer_config(const struct pack_tokenizer_checker *checker)
{
    const struct pack_node *config = pack_hf_tree(checker->directory, PACK_TOKENIZER_CONFIG);
    if (!config)
        return true;
    const struct pack_node *class = value_of(config, "tokenizer_class");
    const char *refusal = pack_is_blank(pack_node_text(class)) ? "classless-refuses" : "refuses";
    bool is_sound = check_class(checker, class);
    for (size_t i = 0; i < config->count; i++)
        is_sound &= check_setting(checker, refusal, config->keys[i]->text, config->items[i]);
    is_sound &= check_added_tokens(checker, pack_node_get(config, "added_tokens_decoder"));
    is_sound &= is_text_if_present(checker, value_of(config, "tiktoken_file"), "`tiktoken_file`");
    return is_sound && check_numbers(checker, config);
}

/* A class that reads both kinds of model goes by the model's `type`, and else expects Unigram. */
static const char *model_misfit(const struct pack_tokenizer_checker *checker, const char *class,
                                const struct pack_tokenizer_outline *outline)
{
    const bool reads_unigram = pack_genai_text_has(checker, "unigram-class %s", class);
    const bool says_bpe = pack_streq(pack_node_text_at(outline->model, "type"), "BPE");
    const bool reads_bpe = pack_genai_text_has(checker, "bpe-class %s", class);
    if (reads_bpe && (!reads_unigram || says_bpe)) {
        if (outline->is_scored)
            return "a BPE model, but `vocab` is a Unigram model's";
        return outline->has_merges ? NULL : "a BPE model, but there are no `merges`";
    }
    return outline->is_scored ? NULL : "a Unigram model, but `vocab` is not a list";
}

static bool check_model(const struct pack_tokenizer_checker *checker,
                        const struct pack_tokenizer_outline *outline)
{
    const struct pack_node *config = pack_hf_tree(checker->directory, PACK_TOKENIZER_CONFIG);
    const struct pack_node *stated = pack_node_get(config, "tokenizer_class");
    const char *class = stated && stated->text ? stated->text : "";
    const char *misfit =
        config && is_known_class(checker, class) ? model_misfit(checker, class, outline) : NULL;
    if (!misfit)
        return true;
    struct pack_sink *sink = checker->check->sink;
    struct pack_diag *diag = pack_report(
        sink, &pack_rule_tokenizer_genai_refused, outline->model->span, "with %s, %s reads %s",
        *class ? pack_format(checker->check->arena, "the class `%s`", class)
               : "no `tokenizer_class`",
        checker->genai_name, misfit);
    if (stated)
        pack_diag_relate(sink, diag, stated->span, "the class is named here");
    return false;
}

static bool check_splitter(const struct pack_tokenizer_checker *checker,
                           const struct pack_node *step)
{
    const struct pack_node *type = pack_node_get(step, "type");
    if (!type || pack_genai_text_has(checker, "any-pre-tokenizer"))
        return true;
    if (!is_text_if_present(checker, type, "the `type` of a pre-tokenizer"))
        return false;
    if (!pack_genai_text_has(checker, "pre-tokenizer %s", type->text))
        return !pack_report_genai_lack(checker, &pack_rule_tokenizer_genai_refused, type->span,
                                       pack_format(checker->check->arena,
                                                   "%s has no pre-tokenizer `%s`",
                                                   checker->genai_name, type->text));
    const struct pack_node *pattern = pack_node_path(step, "pattern.Regex");
    if (!pattern || !pack_streq(type->text, "Split"))
        return true;
    return is_text_if_present(checker, pattern, "the pattern") &&
           pack_check_genai_pattern(checker, pattern);
}

static bool check_decoder(const struct pack_tokenizer_checker *checker,
                          const struct pack_node *step)
{
    if (step->kind != PACK_NODE_MAP)
        return refuse(checker, step, "a step of the decoder");
    const char *type = pack_node_text_at(step, "type");
    const struct pack_node *text = pack_streq(type, "Strip") ? value_of(step, "content")
                                   : pack_streq(type, "Replace")
                                       ? value_of(pack_node_get(step, "pattern"), "String")
                                       : NULL;
    return is_text_if_present(checker, value_of(step, "type"), "the `type` of a decoder") &&
           is_text_if_present(checker, text, "the text that a decoder removes");
}

/* It reads the steps of a `Sequence`, but not those of a `Sequence` within that. */
bool pack_check_genai_tokenizer(const struct pack_tokenizer_checker *checker,
                                const struct pack_tokenizer_outline *outline)
{
    if (!check_model(checker, outline))
        return false;
    if (outline->is_scored)
        return true;
    const struct pack_node *splitter = pack_node_get(outline->stages, "pre_tokenizer");
    bool is_sound = check_splitter(checker, splitter);
    PACK_EACH_ITEM (step, pack_node_get(splitter, "pretokenizers"))
        is_sound = is_sound && check_splitter(checker, step);
    PACK_EACH_ITEM (step, pack_node_path(outline->stages, "decoder.decoders"))
        is_sound = is_sound && check_decoder(checker, step);
    return is_sound;
}
