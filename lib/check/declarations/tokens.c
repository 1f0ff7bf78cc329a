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

static bool ends_on_eos(const struct pack_step *step)
{
    return step->kind == PACK_STEP_LOOP && step->loop.until_eos;
}

/* `loop` points into `all_steps`. What could not be read may be the predicate. */
static void check_loop(struct pack_check *check, struct pack_step *const *loop)
{
    const struct pack_stage *misspelt = NULL;
    for (size_t i = 1; i <= (*loop)->descendants; i++) {
        if (ends_on_eos(loop[i]))
            return;
        if (loop[i]->kind != PACK_STEP_INVOKE)
            continue;
        const struct pack_stage *stage = loop[i]->invoke.component;
        const char *id = stage ? stage->contract_id.text : NULL;
        if (!stage || PACK_IS_BLAMED(check->sink, stage) ||
            pack_is_one_of(id, STOPPING_CONTRACTS) || (id && pack_is_blank(id)))
            return;
        if (pack_starts_with(id, "onnx") && !pack_streq(id, "onnx-genai.token-sampler") &&
            pack_declaration_nearest(check, id, "onnx-genai.termination-predicate"))
            misspelt = stage;
    }
    if (!(*loop)->node->has_rejected && (*loop)->loop.body.count)
        report_no_predicate(check, *loop, misspelt);
}

static void check_loops(struct pack_check *check)
{
    const struct pack_node *package = pack_declared(check, "package");
    bool lacks_ids = !check->program->end_ids.count &&
                     !(package ? package : check->program->metadata->root)->has_rejected;
    PACK_EACH (step, check->program->all_steps) {
        if (!ends_on_eos(*step))
            continue;
        if (lacks_ids)
            pack_report(check->sink, &pack_rule_eos_ids_missing,
                        pack_node_key_span((*step)->node, "termination"),
                        "this loop ends on `generation_eos`, but "
                        "`package.tokenizer.special_tokens.eos_token_id` lists no id");
        lacks_ids = false;
        check_loop(check, step);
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
