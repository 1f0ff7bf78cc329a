/* The predicate, the cases and the outputs of each branch. */
#include <inttypes.h>

#include "base/number.h"
#include "check/workflow/claims.h"

#include "diag/rules/branch.def"

static bool has_default(const struct pack_branch *branch)
{
    return branch->arms.count > 0 && !branch->arms.items[branch->arms.count - 1].key.text;
}

/* A predicate is matched as text: `true`, `false` or a plain decimal number. */
static bool can_match(struct pack_workflow_checker *checker, const char *key, int64_t dtype)
{
    int64_t number;
    if (pack_is_one_of(key, "true false"))
        return dtype == PACK_BOOL || dtype == PACK_UNKNOWN;
    return dtype != PACK_BOOL && pack_parse_int(key, &number) &&
           pack_streq(key, pack_format(checker->arena, "%" PRId64, number));
}

static void check_cases(struct pack_workflow_checker *checker, const struct pack_branch *branch,
                        int64_t dtype)
{
    const struct pack_name predicate = branch->predicate.name;
    bool reachable = true;
    PACK_EACH (arm, branch->arms) {
        if (!arm->key.text || can_match(checker, arm->key.text, dtype))
            continue;
        pack_report_cause(checker->sink, pack_cause_in(checker->sink, "case", branch),
                          &pack_rule_branch_unreachable_case, arm->key.span,
                          "case `%s` is never taken: `%s` is matched as %s", arm->key.text,
                          predicate.text,
                          dtype == PACK_BOOL      ? "`true` or `false`"
                          : dtype == PACK_UNKNOWN ? "`true`, `false` or a decimal number"
                                                  : "a plain decimal number");
        reachable = false;
    }
    if (reachable && dtype == PACK_BOOL && branch->arms.count == 1 && !has_default(branch))
        pack_report(checker->sink, &pack_rule_branch_missing_case, predicate.span,
                    "the branch has no `default`, so a run fails when `%s` is %s", predicate.text,
                    pack_streq(branch->arms.items[0].key.text, "true") ? "false" : "true");
}

static bool check_phi(struct pack_workflow_checker *checker, const struct pack_branch *branch,
                      const struct pack_phi *phi, const struct pack_map *keys)
{
    const struct pack_node *cases = pack_node_get(phi->node, "cases");
    const struct pack_node *fallback = pack_node_get(phi->node, "default");
    struct pack_span span = phi->self.name.span;
    const char *fault = NULL;
    for (size_t i = 0; i < pack_node_map_size(cases) && !fault; i++) {
        if (pack_map_get(keys, cases->keys[i]->text))
            continue;
        span = cases->keys[i]->span;
        fault = pack_format(checker->arena, "names the case `%s`, which the branch does not have",
                            cases->keys[i]->text);
    }
    for (size_t i = 0; i < branch->arms.count && !fault; i++) {
        const char *key = branch->arms.items[i].key.text;
        if (!phi->sources[i].name.text)
            fault = key ? pack_format(checker->arena, "has no value for the case `%s`", key)
                        : "has no `default`, although the branch has one";
    }
    if (!fault && fallback && !has_default(branch)) {
        span = fallback->span;
        fault = "has a `default`, although the branch has none";
    }
    if (fault)
        pack_report_cause(checker->sink, pack_cause_in(checker->sink, "phi", branch),
                          &pack_rule_branch_output_cases, span, "the output `%s` %s",
                          phi->self.name.text, fault);
    return !fault;
}

static void check_branch(struct pack_workflow_checker *checker, const struct pack_step *step)
{
    const struct pack_branch *branch = &step->branch;
    const struct pack_value *predicate = branch->predicate.value;
    bool sound = pack_check_workflow_control_ref(checker, &branch->predicate, PACK_CONTROL_SELECTOR,
                                                 &pack_rule_branch_predicate_type, "a `predicate`");
    if (step->node->has_rejected)
        return;
    if (branch->arms.count == has_default(branch)) {
        pack_report(checker->sink, &pack_rule_branch_no_cases, pack_node_span(step->node, "cases"),
                    "the branch on `%s` has no cases", branch->predicate.name.text);
        return;
    }
    struct pack_map keys = {0};
    PACK_EACH (arm, branch->arms) {
        if (arm->key.text)
            pack_map_add(checker->arena, &keys, arm->key.text);
    }
    PACK_EACH (phi, branch->phis)
        sound = check_phi(checker, branch, phi, &keys) && sound;
    if (sound && predicate)
        check_cases(checker, branch,
                    pack_claim_settled(checker->typing->values[predicate->slot].dtype));
}

void pack_check_workflow_branches(struct pack_workflow_checker *checker)
{
    PACK_EACH (step, checker->program->branches)
        check_branch(checker, *step);
}
