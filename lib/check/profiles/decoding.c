/* A profile's `decoding`: how scores for each frame become text. */
#include <inttypes.h>

#include "check/profiles/profile.h"

#define REPORT(profile, span, ...)                                                                 \
    pack_report((profile)->check->sink, &pack_rule_profile_decoding_invalid, span,                 \
                "profile `%s` %s", (profile)->name,                                                \
                pack_format((profile)->check->arena, __VA_ARGS__))

static void check_member(const struct pack_profile *profile, const struct pack_map *tokens,
                         const struct pack_node *token)
{
    if (token && !pack_map_get(tokens, token->text))
        REPORT(profile, token->span, "names the token `%s`, which is not among its `tokens`",
               token->text);
}

static void check_vocabulary(const struct pack_profile *profile)
{
    const struct pack_node *vocabulary = pack_node_get(profile->decoding, "vocabulary");
    const struct pack_node *tokens = pack_node_get(vocabulary, "tokens");
    const struct pack_node *size = pack_node_get(vocabulary, "size");
    const struct pack_node *blank = pack_node_get(profile->decoding, "blank_id");
    struct pack_name source = pack_node_name_at(vocabulary, "source");
    int64_t count = (int64_t)pack_node_list_size(tokens);
    if (!count && pack_streq(source.text, "inline"))
        REPORT(profile, source.span, "has an `inline` vocabulary without `tokens`");
    if (!count)
        return;
    struct pack_map known = {0};
    for (size_t i = 0; i < tokens->count; i++)
        pack_map_add(profile->check->arena, &known, tokens->items[i]->text);
    if (pack_node_int(size, count) != count)
        REPORT(profile, size->span, "has a vocabulary of `size` %s, but %" PRId64 " tokens",
               size->text, count);
    if (pack_node_int(blank, 0) >= count)
        REPORT(profile, blank->span, "has `blank_id` %s, but only %" PRId64 " tokens", blank->text,
               count);
    check_member(profile, &known, pack_node_get(vocabulary, "word_delimiter"));
    PACK_EACH_ITEM (token, pack_node_get(vocabulary, "ignored_tokens"))
        check_member(profile, &known, token);
}

static void check_logits(const struct pack_profile *profile, bool lengths_resolve)
{
    static const char *const axes[] = {"time_axis", "class_axis"};
    enum pack_severity late = pack_metadata_late_severity(profile->check->program->metadata);
    const struct pack_output *logits = pack_profile_output(profile, "logits");
    if (!pack_node_get(profile->outputs, "logits"))
        REPORT(profile, pack_node_key_span(profile->node, "outputs"),
               "decodes by `ctc`, but has no output in the role `logits`")
            ->severity = late;
    if (!logits || logits->contract.type.rank == PACK_UNKNOWN)
        return;
    for (size_t i = 0; i < PACK_COUNT_OF(axes); i++) {
        const struct pack_node *axis = pack_node_get(profile->decoding, axes[i]);
        if (pack_node_real(axis, -1) >= logits->contract.type.rank)
            REPORT(profile, axis->span, "has `%s` %s, but output `%s` has rank %d", axes[i],
                   axis->text, logits->name.text, logits->contract.type.rank)
                ->severity = late;
    }
    const char *time = pack_type_symbol(
        &logits->contract.type, pack_node_int(pack_node_get(profile->decoding, "time_axis"), -1));
    const char *wanted = time ? pack_pairs_get(&logits->contract.padding, time) : NULL;
    const char *role = pack_node_text_at(profile->decoding, "lengths");
    if (wanted && lengths_resolve && !pack_streq(wanted, pack_node_text_at(profile->outputs, role)))
        REPORT(profile, pack_node_key_span(profile->decoding, "lengths"),
               "decodes padded frames, so `decoding.lengths` must lead to the output `%s`", wanted);
}

void pack_check_decoding(const struct pack_profile *profile)
{
    const struct pack_node *decoding = profile->decoding;
    if (!decoding) {
        if (pack_streq(pack_node_text_at(profile->node, "kind"), "transcription"))
            REPORT(profile, pack_node_span(profile->node, "kind"),
                   "is a `transcription`, but has no `decoding`");
        return;
    }
    const struct pack_node *class_axis = pack_node_get(decoding, "class_axis");
    struct pack_name kind = pack_node_name_at(decoding, "kind");
    struct pack_name lengths = pack_node_name_at(decoding, "lengths");
    struct pack_name invariance = pack_node_name_at(profile->node, "batch_invariance");
    bool lengths_resolve = !lengths.text || pack_node_get(profile->outputs, lengths.text);
    if (pack_node_int(pack_node_get(decoding, "time_axis"), -1) == pack_node_int(class_axis, -2))
        REPORT(profile, class_axis->span, "has axis %s as both `time_axis` and `class_axis`",
               class_axis->text);
    if (!lengths_resolve)
        REPORT(profile, lengths.span,
               "takes its lengths from `%s`, which is no key of its `outputs`", lengths.text);
    if (!lengths.text && pack_streq(invariance.text, "padding_sensitive"))
        REPORT(profile, invariance.span, "is `padding_sensitive`, so it needs `decoding.lengths`");
    check_vocabulary(profile);
    if (!pack_streq(kind.text, "ctc"))
        return;
    if (!pack_node_get(decoding, "blank_id"))
        REPORT(profile, kind.span, "decodes by `ctc`, but has no `blank_id`");
    check_logits(profile, lengths_resolve);
}
