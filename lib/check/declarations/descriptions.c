/* The sections that only describe: the model's numbers, sharding, and text protocols. */
#include "check/declarations/checker.h"

#include "diag/rules/doc.def"

static void require_text(struct pack_declaration_checker *checker, const struct pack_node *node,
                         const char *what, bool space_will_do)
{
    const char *text = pack_node_text(node);
    if (text && (space_will_do ? !*text : pack_is_blank(text)))
        pack_report(checker->sink, &pack_rule_doc_blank_value, node->span, "`%s` is %s", what,
                    *text ? "blank" : "empty");
}

static void check_infill(struct pack_declaration_checker *checker, const struct pack_node *infill)
{
    static const char *const keys[] = {"prefix_token", "middle_token", "suffix_token"};
    const struct pack_node *stops = pack_node_get(infill, "additional_stop_tokens");
    for (size_t i = 0; i < PACK_COUNT_OF(keys); i++) {
        struct pack_name token = pack_node_name_at(infill, keys[i]);
        require_text(checker, pack_node_get(infill, keys[i]), keys[i], true);
        for (size_t j = 0; token.text && *token.text && j < i; j++) {
            if (!pack_streq(token.text, pack_node_name_at(infill, keys[j]).text))
                continue;
            pack_report(checker->sink, &pack_rule_doc_infill_token_repeated, token.span,
                        "`%s` and `%s` are both `%s`", keys[j], keys[i], token.text);
            break;
        }
    }
    for (size_t i = 0; i < pack_node_list_size(stops); i++)
        require_text(checker, stops->items[i], "additional_stop_tokens", true);
    require_text(checker, pack_node_get(infill, "extra_context_template"), "extra_context_template",
                 false);
}

enum relation {
    DIVIDES,
    AT_MOST,
    EQUALS
};

static const struct agreement {
    const char *left, *right;
    enum relation relation;
} agreements[] = {
    {"attention.num_kv_heads", "attention.num_attention_heads", DIVIDES},
    {"mixture_of_experts.experts_per_token", "mixture_of_experts.routed_expert_count", AT_MOST},
    {"mixture_of_experts.router.group_count", "mixture_of_experts.routed_expert_count", DIVIDES},
    {"mixture_of_experts.router.groups_per_token", "mixture_of_experts.router.group_count",
     AT_MOST},
    {"sharding.expert_parallel.expert_count", "mixture_of_experts.routed_expert_count", EQUALS},
};

static void check_agreement(struct pack_declaration_checker *checker, const struct pack_node *model,
                            const struct agreement *agreement)
{
    static const char *const failures[] = {"does not divide", "is above", "differs from"};
    const struct pack_node *ours = pack_node_path(model, agreement->left);
    const struct pack_node *theirs = pack_node_path(model, agreement->right);
    int64_t left = pack_node_int(ours, 0), right = pack_node_int(theirs, 0);
    if (left <= 0 || right <= 0 || pack_declaration_is_cited(checker, ours->span) ||
        pack_declaration_is_cited(checker, theirs->span))
        return;
    if (agreement->relation == DIVIDES   ? right % left == 0
        : agreement->relation == AT_MOST ? left <= right
                                         : left == right)
        return;
    struct pack_diag *diag =
        pack_report(checker->sink, &pack_rule_doc_inconsistent_model, ours->span,
                    "`model.%s` is %s, which %s the %s of `model.%s`", agreement->left, ours->text,
                    failures[agreement->relation], theirs->text, agreement->right);
    pack_diag_relate(checker->sink, diag, theirs->span, "stated here");
}

static void check_router(struct pack_declaration_checker *checker, const struct pack_node *router)
{
    struct pack_name method = pack_node_name_at(router, "selection_method");
    if (pack_streq(method.text, "grouped_top_k") && !pack_declaration_has_ignored_key(router) &&
        !(pack_node_get(router, "group_count") && pack_node_get(router, "groups_per_token") &&
          pack_node_get(router, "group_score")))
        pack_report(checker->sink, &pack_rule_doc_inconsistent_model, method.span,
                    "`grouped_top_k` needs `group_count`, `groups_per_token` and `group_score`");
}

static void require_component(struct pack_declaration_checker *checker,
                              const struct pack_node *name, const char *user)
{
    if (!pack_map_get(&checker->program->component_index, pack_node_text(name)))
        pack_declaration_unknown(checker, &pack_rule_doc_unknown_name, pack_node_name(name), user,
                                 "a component",
                                 pack_node_get(checker->program->workflow, "components"));
}

static void check_pipeline_stage(struct pack_declaration_checker *checker,
                                 const struct pack_node *stage)
{
    static const char user[] = "`model.sharding.pipeline_parallel`";
    const struct pack_node *components = pack_node_get(stage, "components");
    const struct pack_node *groups = pack_node_get(stage, "state_groups");
    for (size_t i = 0; i < pack_node_list_size(components); i++)
        require_component(checker, components->items[i], user);
    for (size_t i = 0; i < pack_node_list_size(groups); i++) {
        if (!pack_map_get(&checker->program->group_index, groups->items[i]->text))
            pack_declaration_unknown(
                checker, &pack_rule_doc_unknown_name, pack_node_name(groups->items[i]), user,
                "a state group",
                pack_node_path(checker->program->workflow, "serving.state_service.groups"));
    }
}

void pack_check_declared_descriptions(struct pack_declaration_checker *checker)
{
    const struct pack_node *package = pack_node_get(checker->root, "package");
    const struct pack_node *model = pack_node_get(checker->root, "model");
    const struct pack_node *languages = pack_node_get(package, "constraint_languages");
    const struct pack_node *stages = pack_node_path(model, "sharding.pipeline_parallel");
    require_text(checker, pack_node_path(package, "tool_protocol.identity"),
                 "tool_protocol.identity", false);
    require_text(checker, pack_node_path(package, "tool_protocol.version"), "tool_protocol.version",
                 false);
    check_infill(checker, pack_node_get(package, "infill"));
    for (size_t i = 0; i < PACK_COUNT_OF(agreements); i++)
        check_agreement(checker, model, &agreements[i]);
    check_router(checker, pack_node_path(model, "mixture_of_experts.router"));
    if (!checker->program->workflow)
        return;
    for (size_t i = 0; i < pack_node_list_size(languages); i++)
        require_component(checker, pack_node_get(languages->items[i], "component"),
                          "`constraint_languages`");
    for (size_t i = 0; i < pack_node_list_size(stages); i++)
        check_pipeline_stage(checker, stages->items[i]);
}
