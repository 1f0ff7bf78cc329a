/* End and special ids, against the logits and the tokenizer. */
#include <inttypes.h>

#include "check/tokenizer/tokenizer.h"

enum {
    MOST_IDS_SHOWN = 8
};

bool pack_vocabulary_has_end(const struct pack_vocabulary *vocabulary)
{
    PACK_EACH (claim, vocabulary->claims) {
        if (claim->ends)
            return true;
    }
    return false;
}

/* Where no manifest states an end id, a run takes them from the tokenizer's companions. */
static void claim_default_ends(const struct pack_tokenizer_checker *checker)
{
    struct pack_check *check = checker->check;
    const struct pack_nodes stated = pack_companion_end_ids(check->arena, checker->directory);
    const struct pack_name named = pack_companion_token(checker->directory, "eos_token");
    int64_t named_id = pack_tokenizer_find(checker->tokenizer, named.text);
    for (size_t i = 0; i < stated.count; i++) {
        const struct pack_node *id = stated.items[i];
        if (id->kind != PACK_NODE_INT) {
            pack_report(check->sink, &pack_rule_tokenizer_config_malformed, id->span,
                        "`eos_token_id` must hold integers, found %s",
                        pack_node_describe(check->arena, id));
            continue;
        }
        PACK_APPEND(check->arena, check->vocabulary.claims,
                    (struct pack_token_claim){"eos_token_id", id->integer, true, id->span});
        if (id->integer == named_id)
            named_id = -1;
    }
    if (named_id >= 0)
        PACK_APPEND(check->arena, check->vocabulary.claims,
                    (struct pack_token_claim){"eos_token", named_id, true, named.span});
}

static bool is_token(const struct pack_tokenizer_checker *checker, int64_t id)
{
    return checker->tokenizer && pack_tokenizer_text(checker->tokenizer, id).data;
}

/* "7 (`</s>`)", or "7" if the text is not known. */
const char *pack_describe_token(const struct pack_tokenizer_checker *checker, int64_t id)
{
    if (!is_token(checker, id))
        return pack_format(checker->check->arena, "%" PRId64, id);
    struct pack_slice text = pack_tokenizer_text(checker->tokenizer, id);
    return pack_format(checker->check->arena, "%" PRId64 " (`%.*s`)", id, (int)text.length,
                       text.data);
}

static const char *describe_range(const struct pack_check *check)
{
    const struct pack_vocabulary *vocabulary = &check->vocabulary;
    if (vocabulary->width <= 0)
        return "ids start at 0";
    return pack_format(check->arena, "ids run from 0 to %" PRId64 ", by %s", vocabulary->width - 1,
                       vocabulary->width_from);
}

static bool is_beyond(const struct pack_check *check, int64_t id)
{
    return check->vocabulary.width > 0 && id >= check->vocabulary.width;
}

static void suggest_end(const struct pack_tokenizer_checker *checker, struct pack_diag *diag)
{
    if (!checker->tokenizer)
        return;
    const char *named = pack_companion_token(checker->directory, "eos_token").text;
    int64_t id =
        checker->turn_end < 0 ? pack_tokenizer_find(checker->tokenizer, named) : checker->turn_end;
    if (id >= 0 && !is_beyond(checker->check, id))
        pack_diag_help(checker->check->sink, diag, "the tokenizer ends an answer with %s",
                       pack_describe_token(checker, id));
}

/* Returns whether the claim is sound. */
static bool check_end_id(const struct pack_tokenizer_checker *checker,
                         const struct pack_token_claim *claim)
{
    struct pack_check *check = checker->check;
    struct pack_diag *diag = NULL;
    if (claim->id < 0 || is_beyond(check, claim->id))
        diag = pack_report(check->sink, &pack_rule_tokenizer_end_id_out_of_range, claim->span,
                           "end id %s in `%s` can never be generated: %s",
                           pack_describe_token(checker, claim->id), claim->what,
                           describe_range(check));
    else if (checker->tokenizer && !is_token(checker, claim->id))
        diag = pack_report(check->sink, &pack_rule_tokenizer_end_id_unknown, claim->span,
                           "end id %" PRId64 " in `%s` is not a token of `%s`, whose highest id is "
                           "%" PRId64,
                           claim->id, claim->what, checker->file->path,
                           pack_tokenizer_width(checker->tokenizer) - 1);
    if (diag)
        suggest_end(checker, diag);
    return !diag;
}

const char *pack_token_cause(struct pack_sink *sink, struct pack_span span)
{
    return pack_format(sink->arena, "token id %s:%u:%u", span.file, span.line, span.column);
}

/* An id that the tokenizer has is left to the finding about the tokenizer's width. */
static void check_special_id(const struct pack_tokenizer_checker *checker,
                             const struct pack_token_claim *claim)
{
    struct pack_check *check = checker->check;
    if (is_beyond(check, claim->id) && !is_token(checker, claim->id))
        pack_report_cause(check->sink, pack_token_cause(check->sink, claim->span),
                          &pack_rule_tokenizer_special_id_out_of_range, claim->span,
                          "`%s` is %" PRId64 ", but %s", claim->what, claim->id,
                          describe_range(check));
}

static void check_turn_end(const struct pack_tokenizer_checker *checker)
{
    struct pack_check *check = checker->check;
    const struct pack_token_claim *first = NULL;
    struct pack_buffer ends = {.arena = check->arena};
    size_t count = 0;
    PACK_EACH (claim, check->vocabulary.claims) {
        if (!claim->ends)
            continue;
        if (claim->id == checker->turn_end)
            return;
        first = first ? first : claim;
        if (++count <= MOST_IDS_SHOWN)
            pack_buffer_printf(&ends, "%s%s", count > 1 ? ", " : "",
                               pack_describe_token(checker, claim->id));
    }
    if (!first)
        return;
    struct pack_diag *diag =
        pack_report(check->sink, &pack_rule_tokenizer_end_id_misses_turn, first->span,
                    "the chat template ends an answer with %s, but generation stops only on %s%s",
                    pack_describe_token(checker, checker->turn_end), ends.data,
                    count > MOST_IDS_SHOWN ? " and others" : "");
    pack_diag_help(check->sink, diag, "add %" PRId64 " to the end ids", checker->turn_end);
}

/* Before version 1.2, metadata gave each special token as an id and its text. */
static void check_contents(const struct pack_tokenizer_checker *checker)
{
    struct pack_check *check = checker->check;
    const struct pack_node *tokens =
        check->program
            ? pack_node_path(check->program->metadata->root, "package.tokenizer.special_tokens")
            : NULL;
    PACK_EACH_ENTRY (name, token, tokens) {
        struct pack_name content = pack_node_name_at(token, "content");
        int64_t id = pack_node_int(pack_node_get(token, "id"), -1);
        if (!content.text || !is_token(checker, id) ||
            pack_text_equal(pack_tokenizer_text(checker->tokenizer, id),
                            pack_text_of(content.text)))
            continue;
        struct pack_diag *diag =
            pack_report(check->sink, &pack_rule_tokenizer_content_mismatch, content.span,
                        "special token `%s` is given as `%s`, but the tokenizer has %s", name->text,
                        content.text, pack_describe_token(checker, id));
        int64_t actual = pack_tokenizer_find(checker->tokenizer, content.text);
        if (actual >= 0)
            pack_diag_help(check->sink, diag, "`%s` has id %" PRId64, content.text, actual);
    }
}

void pack_check_token_ids(const struct pack_tokenizer_checker *checker)
{
    struct pack_check *check = checker->check;
    if (checker->directory && !pack_vocabulary_has_end(&check->vocabulary))
        claim_default_ends(checker);
    size_t findings = check->sink->diags.count;
    check_contents(checker);
    bool ends_are_sound = check->sink->diags.count == findings, width_is_reported = false;
    if (checker->tokenizer)
        pack_check_image_token_ids(checker);
    PACK_EACH (claim, check->vocabulary.claims) {
        if (!claim->ends) {
            check_special_id(checker, claim);
        } else if (!check_end_id(checker, claim)) {
            ends_are_sound = false;
            width_is_reported |= is_token(checker, claim->id);
        }
    }
    if (check->vocabulary.claims.count && (checker->tokenizer || check->vocabulary.width > 0))
        pack_count_checked(check->sink, "token_ids", check->vocabulary.claims.count);
    if (checker->tokenizer && !width_is_reported)
        pack_check_tokenizer_width(checker);
    if (ends_are_sound && checker->turn_end >= 0 && !is_beyond(check, checker->turn_end))
        check_turn_end(checker);
}
