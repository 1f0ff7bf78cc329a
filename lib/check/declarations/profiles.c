/* Task profiles: the outputs that they name, and how those are pooled or decoded. */
#include <inttypes.h>

#include "check/declarations/batching.h"

#include "diag/rules/profile.def"

#define KNOWN_KINDS                                                                                \
    "generation embedding reranking classification reward transcription decision realtime"

struct profile {
    struct pack_declaration_checker *checker;
    const char *name;
    const struct pack_node *node, *outputs, *decoding;
};

#define REPORT(profile, span, ...)                                                                 \
    pack_report((profile)->checker->sink, &pack_rule_profile_decoding_invalid, span,               \
                "profile `%s` %s", (profile)->name,                                                \
                pack_format((profile)->checker->arena, __VA_ARGS__))

static const struct pack_output *output_in_role(const struct profile *profile, const char *role)
{
    return pack_map_get(&profile->checker->program->output_index,
                        pack_declaration_field(profile->outputs, role).text);
}

/* The highest rank among the outputs, or PACK_UNKNOWN. */
static int check_outputs(const struct profile *profile)
{
    struct pack_declaration_checker *checker = profile->checker;
    int rank = PACK_UNKNOWN;
    bool is_known = true;
    const char *user = pack_format(checker->arena, "profile `%s`", profile->name);
    for (size_t i = 0; i < pack_node_map_size(profile->outputs); i++) {
        struct pack_name name = pack_node_name(profile->outputs->items[i]);
        const struct pack_output *output = pack_map_get(&checker->program->output_index, name.text);
        if (!output)
            pack_declaration_unknown(checker, &pack_rule_profile_unknown_name, name, user,
                                     "a workflow output",
                                     pack_node_get(checker->program->workflow, "outputs"));
        is_known = is_known && output && output->contract.type.rank != PACK_UNKNOWN;
        if (is_known && output->contract.type.rank > rank)
            rank = output->contract.type.rank;
    }
    return is_known ? rank : PACK_UNKNOWN;
}

static void check_image_inputs(const struct profile *profile, const char *path)
{
    struct pack_declaration_checker *checker = profile->checker;
    const struct pack_node *names = pack_node_path(profile->node, path);
    for (size_t i = 0; i < pack_node_list_size(names); i++) {
        if (!pack_map_get(&checker->program->input_index, names->items[i]->text))
            pack_declaration_unknown(checker, &pack_rule_profile_unknown_name,
                                     pack_node_name(names->items[i]),
                                     pack_format(checker->arena, "`%s`", path), "a workflow input",
                                     pack_node_get(checker->program->workflow, "inputs"));
    }
}

static void check_member(const struct profile *profile, const struct pack_map *tokens,
                         const struct pack_node *token)
{
    if (token && !pack_map_get(tokens, token->text))
        REPORT(profile, token->span, "names the token `%s`, which is not among its `tokens`",
               token->text);
}

static void check_vocabulary(const struct profile *profile)
{
    const struct pack_node *vocabulary = pack_node_get(profile->decoding, "vocabulary");
    const struct pack_node *tokens = pack_node_get(vocabulary, "tokens");
    const struct pack_node *size = pack_node_get(vocabulary, "size");
    const struct pack_node *blank = pack_node_get(profile->decoding, "blank_id");
    const struct pack_node *ignored = pack_node_get(vocabulary, "ignored_tokens");
    struct pack_name source = pack_declaration_field(vocabulary, "source");
    int64_t count = (int64_t)pack_node_list_size(tokens);
    if (!count && pack_streq(source.text, "inline"))
        REPORT(profile, source.span, "has an `inline` vocabulary without `tokens`");
    if (!count)
        return;
    struct pack_map known = {0};
    for (size_t i = 0; i < tokens->count; i++)
        pack_map_add(profile->checker->arena, &known, tokens->items[i]->text);
    if (pack_node_int(size, count) != count)
        REPORT(profile, size->span, "has a vocabulary of `size` %s, but %" PRId64 " tokens",
               size->text, count);
    if (pack_node_int(blank, 0) >= count)
        REPORT(profile, blank->span, "has `blank_id` %s, but only %" PRId64 " tokens", blank->text,
               count);
    check_member(profile, &known, pack_node_get(vocabulary, "word_delimiter"));
    for (size_t i = 0; i < pack_node_list_size(ignored); i++)
        check_member(profile, &known, ignored->items[i]);
}

static void check_logits(const struct profile *profile, bool lengths_resolve)
{
    static const char *const axes[] = {"time_axis", "class_axis"};
    enum pack_severity late = pack_metadata_late_severity(profile->checker->metadata);
    const struct pack_output *logits = output_in_role(profile, "logits");
    if (!pack_node_get(profile->outputs, "logits"))
        REPORT(profile, pack_declaration_key(profile->node, "outputs"),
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
    const char *time = pack_batching_symbol(
        &logits->contract, pack_node_int(pack_node_get(profile->decoding, "time_axis"), -1));
    const char *wanted = time ? pack_pairs_get(&logits->contract.padding, time) : NULL;
    const char *role = pack_declaration_field(profile->decoding, "lengths").text;
    if (wanted && lengths_resolve &&
        !pack_streq(wanted, pack_declaration_field(profile->outputs, role).text))
        REPORT(profile, pack_declaration_key(profile->decoding, "lengths"),
               "decodes padded frames, so `decoding.lengths` must lead to the output `%s`", wanted);
}

static void check_decoding(const struct profile *profile)
{
    const struct pack_node *decoding = profile->decoding;
    const struct pack_node *class_axis = pack_node_get(decoding, "class_axis");
    struct pack_name kind = pack_declaration_field(decoding, "kind");
    struct pack_name lengths = pack_declaration_field(decoding, "lengths");
    struct pack_name invariance = pack_declaration_field(profile->node, "batch_invariance");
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

static bool check_kind(const struct profile *profile, struct pack_name kind)
{
    struct pack_declaration_checker *checker = profile->checker;
    if (pack_is_one_of(kind.text, KNOWN_KINDS))
        return true;
    if (pack_streq(pack_declaration_field(profile->node, "requirement").text, "ignorable"))
        return false;
    struct pack_diag *diag =
        pack_report(checker->sink, &pack_rule_profile_unknown_kind, kind.span,
                    "profile `%s` is required, but no known reader understands its kind `%s`",
                    profile->name, kind.text);
    const char *meant = pack_declaration_nearest(checker, kind.text, KNOWN_KINDS);
    if (meant)
        pack_diag_help(checker->sink, diag, "did you mean `%s`?", meant);
    return false;
}

static void check_profile(const struct profile *profile)
{
    struct pack_declaration_checker *checker = profile->checker;
    struct pack_name kind = pack_declaration_field(profile->node, "kind");
    if (!check_kind(profile, kind))
        return;
    int rank = check_outputs(profile);
    const struct pack_node *axis = pack_node_path(profile->node, "pooling.axis");
    if (rank != PACK_UNKNOWN && pack_node_real(axis, -1) >= rank)
        pack_report(checker->sink, &pack_rule_profile_pooling_axis, axis->span,
                    "profile `%s` pools axis %s, but its outputs have at most rank %d",
                    profile->name, axis->text, rank);
    check_image_inputs(profile, "reranking.query_images");
    check_image_inputs(profile, "reranking.document_images");
    if (profile->decoding)
        check_decoding(profile);
    else if (pack_streq(kind.text, "transcription") &&
             checker->metadata->minor <= PACK_FULLY_KNOWN_MINOR)
        REPORT(profile, kind.span, "is a `transcription`, but has no `decoding`");
}

void pack_check_declared_profiles(struct pack_declaration_checker *checker)
{
    const struct pack_node *profiles = pack_node_get(checker->root, "profiles");
    for (size_t i = 0; i < pack_node_map_size(profiles); i++) {
        const struct pack_node *node = profiles->items[i];
        if (pack_declaration_is_intact(node))
            check_profile(&(struct profile){checker, profiles->keys[i]->text, node,
                                            pack_node_get(node, "outputs"),
                                            pack_node_get(node, "decoding")});
    }
}
