/* The sections that only describe: the model's numbers, sharding, and text protocols. */
#include "check/declarations/declarations.h"

#include "diag/rules/doc.def"

static void require_text(struct pack_check *check, const struct pack_node *node, const char *what,
                         bool space_will_do)
{
    const char *text = pack_node_text(node);
    if (text && (space_will_do ? !*text : pack_is_blank(text)))
        pack_report(check->sink, &pack_rule_doc_blank_value, node->span, "`%s` is %s", what,
                    *text ? "blank" : "empty");
}

static void check_infill(struct pack_check *check, const struct pack_node *infill)
{
    static const char *const keys[] = {"prefix_token", "middle_token", "suffix_token"};
    for (size_t i = 0; i < PACK_COUNT_OF(keys); i++) {
        struct pack_name token = pack_node_name_at(infill, keys[i]);
        require_text(check, pack_node_get(infill, keys[i]), keys[i], true);
        for (size_t j = 0; token.text && *token.text && j < i; j++) {
            if (!pack_streq(token.text, pack_node_text_at(infill, keys[j])))
                continue;
            pack_report(check->sink, &pack_rule_doc_infill_token_repeated, token.span,
                        "`%s` and `%s` are both `%s`", keys[j], keys[i], token.text);
            break;
        }
    }
    PACK_EACH_ITEM (stop, pack_node_get(infill, "additional_stop_tokens"))
        require_text(check, stop, "additional_stop_tokens", true);
    require_text(check, pack_node_get(infill, "extra_context_template"), "extra_context_template",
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

static void check_agreement(struct pack_check *check, const struct pack_node *model,
                            const struct agreement *agreement)
{
    static const char *const failures[] = {"does not divide", "is above", "differs from"};
    const struct pack_node *ours = pack_node_path(model, agreement->left);
    const struct pack_node *theirs = pack_node_path(model, agreement->right);
    int64_t left = pack_node_int(ours, 0), right = pack_node_int(theirs, 0);
    if (left <= 0 || right <= 0 || pack_declaration_has_error_at(check, ours->span) ||
        pack_declaration_has_error_at(check, theirs->span))
        return;
    if (agreement->relation == DIVIDES   ? right % left == 0
        : agreement->relation == AT_MOST ? left <= right
                                         : left == right)
        return;
    struct pack_diag *diag =
        pack_report(check->sink, &pack_rule_doc_inconsistent_model, ours->span,
                    "`model.%s` is %s, which %s the %s of `model.%s`", agreement->left, ours->text,
                    failures[agreement->relation], theirs->text, agreement->right);
    pack_diag_relate(check->sink, diag, theirs->span, "stated here");
}

static void check_router(struct pack_check *check, const struct pack_node *router)
{
    struct pack_name method = pack_node_name_at(router, "selection_method");
    if (pack_streq(method.text, "grouped_top_k") && !pack_declaration_has_ignored_key(router) &&
        !(pack_node_get(router, "group_count") && pack_node_get(router, "groups_per_token") &&
          pack_node_get(router, "group_score")))
        pack_report(check->sink, &pack_rule_doc_inconsistent_model, method.span,
                    "`grouped_top_k` needs `group_count`, `groups_per_token` and `group_score`");
}

static void require_all(struct pack_check *check, enum pack_declared_kind kind,
                        const struct pack_node *names)
{
    PACK_EACH_ITEM (name, names)
        pack_declaration_require(check, &pack_rule_doc_unknown_name, kind, name,
                                 "`model.sharding.pipeline_parallel`");
}

void pack_check_declared_descriptions(struct pack_check *check)
{
    const struct pack_node *package = pack_declared(check, "package");
    const struct pack_node *model = pack_declared(check, "model");
    require_text(check, pack_node_path(package, "tool_protocol.identity"), "tool_protocol.identity",
                 false);
    require_text(check, pack_node_path(package, "tool_protocol.version"), "tool_protocol.version",
                 false);
    check_infill(check, pack_node_get(package, "infill"));
    for (size_t i = 0; i < PACK_COUNT_OF(agreements); i++)
        check_agreement(check, model, &agreements[i]);
    check_router(check, pack_node_path(model, "mixture_of_experts.router"));
    if (!check->program->workflow)
        return;
    PACK_EACH_ITEM (language, pack_node_get(package, "constraint_languages"))
        pack_declaration_require(check, &pack_rule_doc_unknown_name, PACK_DECLARED_COMPONENT,
                                 pack_node_get(language, "component"), "`constraint_languages`");
    PACK_EACH_ITEM (stage, pack_node_path(model, "sharding.pipeline_parallel")) {
        require_all(check, PACK_DECLARED_COMPONENT, pack_node_get(stage, "components"));
        require_all(check, PACK_DECLARED_GROUP, pack_node_get(stage, "state_groups"));
    }
}
