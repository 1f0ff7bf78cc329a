/* The tokens that an image processor writes into the prompt, against the tokenizer. */
#include <inttypes.h>

#include "check/tokenizer/tokenizer.h"
#include "format/genai/config.h"

#include "diag/rules/processor.def"

/* NULL if the token is sound. */
static struct pack_diag *check_token(const struct pack_tokenizer_checker *checker,
                                     const struct pack_image_token *token)
{
    struct pack_sink *sink = checker->check->sink;
    const struct pack_rule *rule = &pack_rule_processor_image_token;
    int64_t id = pack_tokenizer_find(checker->tokenizer, token->text);
    if (id < 0)
        return pack_report_cause(sink, NULL, rule, token->span,
                                 "`%s` has no token `%s`, with which this type marks an image",
                                 checker->file->path, token->text);
    if (token->key && !token->stated) {
        struct pack_diag *diag = pack_report(
            sink, rule, token->span,
            "`model.%s` is missing, so an image's tokens get the positions of text", token->key);
        diag->severity = PACK_WARNING;
        pack_diag_help(sink, diag, "`%s` has id %" PRId64, token->text, id);
        return diag;
    }
    int64_t stated = pack_genai_int(token->stated, id);
    if (stated == id)
        return NULL;
    struct pack_diag *diag = pack_report_cause(
        sink, pack_token_cause(sink, token->stated->span), rule, token->stated->span,
        "`model.%s` is %s, but `%s` has id %" PRId64
        ", so an image's tokens get the positions of text",
        token->key, pack_describe_token(checker, stated), token->text, id);
    pack_diag_edit(sink, diag, token->stated->span, "%" PRId64, id);
    return diag;
}

void pack_check_image_token_ids(const struct pack_tokenizer_checker *checker)
{
    PACK_EACH (token, checker->check->vocabulary.image_tokens) {
        struct pack_diag *diag = check_token(checker, token);
        if (diag) /* text alone still runs */
            pack_diag_about(checker->check->sink, diag, token->graph, NULL);
    }
}
