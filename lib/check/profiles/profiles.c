/* Task profiles: their kinds, the outputs that they name, and how those are pooled. */
#include "check/profiles/profile.h"

#define KNOWN_KINDS                                                                                \
    "generation embedding reranking classification reward transcription decision realtime"

/* The tasks that readers after v1.8 serve themselves. */
static const struct task {
    const char *kind, *versions;
    bool needs_settings; /* under a key that is named as its kind */
    void (*check)(const struct pack_profile *profile);
} tasks[] = {
    {"reranking", "1 2", false, pack_check_reranking},
    {"decision", "1 2 3", true, pack_check_decision},
    {"realtime", "1", true, pack_check_realtime},
    {"transcription", "1.0", false, pack_check_transcription},
};

static bool is_ignorable(const struct pack_profile *profile)
{
    return pack_streq(pack_node_name_at(profile->node, "requirement").text, "ignorable");
}

/* The highest rank among the outputs, or PACK_UNKNOWN. */
static int check_outputs(const struct pack_profile *profile)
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

static bool check_kind(const struct pack_profile *profile, struct pack_name kind)
{
    struct pack_declaration_checker *checker = profile->checker;
    if (pack_is_one_of(kind.text, KNOWN_KINDS))
        return true;
    if (is_ignorable(profile))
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

/* `served` holds the kinds of the profiles before this one. */
static void check_task(const struct pack_profile *profile, const struct task *task,
                       struct pack_name kind, struct pack_map *served)
{
    if (!pack_streq(kind.text, task->kind)) {
        pack_profile_forbid_keys(profile, task->kind);
    } else if (!pack_is_one_of(profile->version, task->versions)) {
        if (!is_ignorable(profile))
            pack_profile_refuse(profile, pack_node_span(profile->node, "version"),
                                "is required, but has version `%s`; those of `%s` are: %s",
                                profile->version, task->kind, task->versions);
    } else if (!pack_map_add(profile->checker->arena, served, task->kind)) {
        pack_profile_refuse(profile, kind.span, "is the second of the kind `%s`; a pack has one",
                            task->kind);
    } else if (task->needs_settings && !pack_node_get(profile->node, task->kind)) {
        pack_profile_refuse(profile, kind.span, "lacks the `%s` object of its kind", task->kind);
    } else {
        task->check(profile);
    }
}

static void check_profile(const struct pack_profile *profile, struct pack_map *served)
{
    struct pack_declaration_checker *checker = profile->checker;
    struct pack_name kind = pack_node_name_at(profile->node, "kind");
    if (!check_kind(profile, kind))
        return;
    size_t findings = checker->sink->diags.count;
    int rank = check_outputs(profile);
    const struct pack_node *axis = pack_node_path(profile->node, "pooling.axis");
    if (rank != PACK_UNKNOWN && pack_node_real(axis, -1) >= rank)
        pack_report(checker->sink, &pack_rule_profile_pooling_axis, axis->span,
                    "profile `%s` pools axis %s, but its outputs have at most rank %d",
                    profile->name, axis->text, rank);
    pack_check_decoding(profile);
    if (checker->metadata->minor <= PACK_FULLY_KNOWN_MINOR || !checker->program->workflow ||
        checker->sink->diags.count > findings)
        return;
    for (size_t i = 0; i < PACK_COUNT_OF(tasks); i++)
        check_task(profile, &tasks[i], kind, served);
}

void pack_check_declared_profiles(struct pack_declaration_checker *checker)
{
    const struct pack_node *profiles = pack_node_get(checker->root, "profiles");
    struct pack_map served = {0};
    for (size_t i = 0; i < pack_node_map_size(profiles); i++) {
        const struct pack_node *node = profiles->items[i];
        if (pack_declaration_is_intact(node))
            check_profile(&(struct pack_profile){checker, profiles->keys[i]->text,
                                                 pack_node_name_at(node, "version").text, node,
                                                 pack_node_get(node, "outputs")},
                          &served);
    }
}
