/* Who decides when generation ends: the pack's end ids, and the loops that rely on them. */
#include <inttypes.h>

#include "check/declarations/declarations.h"

#include "diag/rules/eos.def"

#define STOPPING_CONTRACTS "onnx-genai.termination-predicate onnx-genai.token-policy"

static void check_end_ids(struct pack_check *check, const struct pack_node *tokens)
{
    struct pack_map seen = {0};
    PACK_EACH_ITEM (id, pack_node_get(tokens, "eos_token_id")) {
        if (pack_node_int(id, -1) >= 0 &&
            !pack_map_add(check->arena, &seen, pack_format(check->arena, "%" PRId64, id->integer)))
            pack_report(check->sink, &pack_rule_eos_id_repeated, id->span,
                        "`eos_token_id` lists %" PRId64 " twice", id->integer);
    }
    const struct pack_node *turn = pack_node_get(tokens, "eot_token_id");
    if (pack_node_int(turn, -1) >= 0 && !tokens->has_rejected &&
        !pack_map_get(&seen, pack_format(check->arena, "%" PRId64, turn->integer)))
        pack_report(check->sink, &pack_rule_eos_turn_id_unlisted, turn->span,
                    "`eot_token_id` is %" PRId64 ", which `eos_token_id` does not list",
                    turn->integer);
}

static void check_input(struct pack_check *check, const struct pack_input *input)
{
    const struct pack_name name = input->self.name;
    if (pack_is_one_of(name.text, "package.eos_ids package.eos_token_ids") &&
        (check->program->metadata->dialect == PACK_DIALECT_C ||
         check->program->metadata->minor >= 2))
        pack_report(check->sink, &pack_rule_eos_second_authority, name.span,
                    "input `%s` is a retired way to state the pack's end ids", name.text)
            ->severity = pack_metadata_late_severity(check->program->metadata);
    else if (input->fallback && pack_is_one_of(input->role.text, "eos_token_ids eos_token_lengths"))
        pack_report(check->sink, &pack_rule_eos_second_authority,
                    pack_node_key_span(input->node, "default"),
                    "input `%s` has the role `%s`, so it cannot have a `default`", name.text,
                    input->role.text);
}

struct search {
    bool found; /* a component that can stop the loop, or one that could not be read */
    const struct pack_stage *misspelt;
};

static void search_step(struct pack_check *check, const struct pack_step *step,
                        struct search *search);

static void search_steps(struct pack_check *check, const struct pack_steps *steps,
                         struct search *search)
{
    PACK_EACH (step, *steps)
        search_step(check, step, search);
}

static void report_no_predicate(struct pack_check *check, const struct pack_step *loop,
                                const struct pack_stage *misspelt)
{
    struct pack_span claim = pack_node_key_span(loop->node, "termination");
    if (misspelt) {
        struct pack_diag *diag = pack_report(
            check->sink, &pack_rule_eos_no_predicate, misspelt->contract_id.span,
            "`%s` has the contract `%s`, so its `generation_eos` loop has no termination predicate",
            misspelt->name.text, misspelt->contract_id.text);
        diag->help = "did you mean `onnx-genai.termination-predicate`?";
        pack_diag_relate(check->sink, diag, claim, "the loop");
        pack_declaration_fault(check, misspelt);
        return;
    }
    PACK_EACH (stage, check->program->components) {
        if (check->program->undefined_name && stage->invocations == 0 &&
            pack_is_one_of(stage->contract_id.text, STOPPING_CONTRACTS))
            return; /* its step is gone, which the undefined results have shown */
    }
    pack_report(check->sink, &pack_rule_eos_no_predicate, claim,
                "this loop ends on `generation_eos`, but invokes no component with the contract "
                "`onnx-genai.termination-predicate` or `onnx-genai.token-policy`");
}

static void search_loop(struct pack_check *check, const struct pack_step *step,
                        struct search *outer)
{
    struct search inner = {0};
    search_steps(check, &step->loop.setup, &inner);
    search_steps(check, &step->loop.body, &inner);
    outer->found = outer->found || inner.found || step->loop.until_eos;
    if (!step->loop.until_eos || inner.found || step->node->has_rejected || !step->loop.body.count)
        return;
    report_no_predicate(check, step, inner.misspelt);
}

static void search_step(struct pack_check *check, const struct pack_step *step,
                        struct search *search)
{
    if (step->kind == PACK_STEP_SEQUENCE) {
        search_steps(check, &step->sequence, search);
    } else if (step->kind == PACK_STEP_LOOP) {
        search_loop(check, step, search);
    } else if (step->kind == PACK_STEP_BRANCH) {
        PACK_EACH (arm, step->branch.arms)
            search_step(check, arm->step, search);
    } else if (step->kind == PACK_STEP_INVOKE && !search->found) {
        const struct pack_stage *stage = step->invoke.component;
        const char *id = stage ? stage->contract_id.text : NULL;
        search->found = !stage || PACK_IS_BLAMED(check->sink, stage) ||
                        pack_is_one_of(id, STOPPING_CONTRACTS) || (id && pack_is_blank(id));
        if (pack_starts_with(id, "onnx") && !pack_streq(id, "onnx-genai.token-sampler") &&
            pack_declaration_nearest(check, id, "onnx-genai.termination-predicate"))
            search->misspelt = stage;
    }
}

static void check_loops(struct pack_check *check)
{
    const struct pack_node *package = pack_declared(check, "package");
    bool is_unreadable =
        package ? package->has_rejected : check->program->metadata->root->has_rejected;
    PACK_EACH (step, check->program->all_steps) {
        if ((*step)->kind != PACK_STEP_LOOP || !(*step)->loop.until_eos)
            continue;
        if (!check->program->end_ids.count && !is_unreadable)
            pack_report(check->sink, &pack_rule_eos_ids_missing,
                        pack_node_key_span((*step)->node, "termination"),
                        "this loop ends on `generation_eos`, but "
                        "`package.tokenizer.special_tokens.eos_token_id` lists no id");
        search_steps(check, &check->program->steps, &(struct search){0});
        return;
    }
}

void pack_check_declared_tokens(struct pack_check *check)
{
    check_end_ids(check, pack_declared(check, "package.tokenizer.special_tokens"));
    PACK_EACH (input, check->program->inputs)
        check_input(check, input);
    if (check->program->metadata->minor >= 2)
        check_loops(check);
}
