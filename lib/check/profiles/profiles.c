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
    return pack_streq(pack_node_text_at(profile->node, "requirement"), "ignorable");
}

/* The highest rank among the outputs, or PACK_UNKNOWN. */
static int check_outputs(const struct pack_profile *profile)
{
    struct pack_check *check = profile->check;
    int rank = PACK_UNKNOWN;
    bool is_known = true;
    const char *user = pack_format(check->arena, "profile `%s`", profile->name);
    PACK_EACH_ENTRY (key, value, profile->outputs) {
        const struct pack_output *output = pack_declaration_require(
            check, &pack_rule_profile_unknown_name, PACK_DECLARED_OUTPUT, value, user);
        is_known = is_known && output && output->contract.type.rank != PACK_UNKNOWN;
        if (is_known && output->contract.type.rank > rank)
            rank = output->contract.type.rank;
    }
    return is_known ? rank : PACK_UNKNOWN;
}

static bool check_kind(const struct pack_profile *profile, struct pack_name kind)
{
    struct pack_check *check = profile->check;
    if (pack_is_one_of(kind.text, KNOWN_KINDS))
        return true;
    if (is_ignorable(profile))
        return false;
    struct pack_diag *diag =
        pack_report(check->sink, &pack_rule_profile_unknown_kind, kind.span,
                    "profile `%s` is required, but no known reader understands its kind `%s`",
                    profile->name, kind.text);
    pack_diag_suggest_among(check->sink, diag, kind.text, pack_words(check->arena, KNOWN_KINDS));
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
    } else if (!pack_map_add(profile->check->arena, served, task->kind)) {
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
    struct pack_check *check = profile->check;
    struct pack_name kind = pack_node_name_at(profile->node, "kind");
    if (!check_kind(profile, kind))
        return;
    size_t findings = check->sink->diags.count;
    int rank = check_outputs(profile);
    const struct pack_node *axis = pack_node_path(profile->node, "pooling.axis");
    if (rank != PACK_UNKNOWN && pack_node_real(axis, -1) >= rank)
        pack_report(check->sink, &pack_rule_profile_pooling_axis, axis->span,
                    "profile `%s` pools axis %s, but its outputs have at most rank %d",
                    profile->name, axis->text, rank);
    pack_check_decoding(profile);
    if (check->program->metadata->minor <= PACK_FULLY_KNOWN_MINOR || !check->program->workflow ||
        check->sink->diags.count > findings)
        return;
    for (size_t i = 0; i < PACK_COUNT_OF(tasks); i++)
        check_task(profile, &tasks[i], kind, served);
}

void pack_check_declared_profiles(struct pack_check *check)
{
    struct pack_map served = {0};
    PACK_EACH_ENTRY (key, node, pack_declared(check, "profiles")) {
        if (pack_declaration_is_intact(node))
            check_profile(&(struct pack_profile){check, key->text,
                                                 pack_node_text_at(node, "version"), node,
                                                 pack_node_get(node, "outputs"),
                                                 pack_node_get(node, "decoding")},
                          &served);
    }
}
