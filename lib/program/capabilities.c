#include "program/capabilities.h"

#include "base/embedded.h"

struct derivation {
    struct pack_arena *arena;
    struct pack_needs needs;
};

static void need(struct derivation *derivation, const char *name, struct pack_span span,
                 const char *reason)
{
    PACK_EACH (known, derivation->needs) {
        if (pack_streq(known->name, name))
            return;
    }
    PACK_APPEND(derivation->arena, derivation->needs, (struct pack_need){name, reason, span});
}

/* The need arises if `map` has `key`. */
static void need_for_key(struct derivation *derivation, const char *name,
                         const struct pack_node *map, const char *key, const char *reason)
{
    const struct pack_node *value = pack_node_get(map, key);
    if (value && (value->text || value->count))
        need(derivation, name, pack_node_key(map, key)->span, reason);
}

static void derive_step(struct derivation *derivation, const struct pack_step *step, bool nested);

static void derive_steps(struct derivation *derivation, const struct pack_steps *steps, bool nested)
{
    PACK_EACH (step, *steps)
        derive_step(derivation, step, nested);
}

static void derive_step(struct derivation *derivation, const struct pack_step *step, bool nested)
{
    const struct pack_node *node = step->node;
    if (step->kind == PACK_STEP_SEQUENCE) {
        derive_steps(derivation, &step->sequence, nested);
    } else if (step->kind == PACK_STEP_LOOP) {
        need(derivation, "nested_control_flow", step->span, "this `loop` step");
        need_for_key(derivation, "loop_induction_values", node, "iteration",
                     "this loop's `iteration`");
        need_for_key(derivation, "linear_effects", node, "carried", "this loop's `carried`");
        derive_steps(derivation, &step->loop.setup, nested);
        derive_steps(derivation, &step->loop.body, true);
    } else if (step->kind == PACK_STEP_BRANCH) {
        need(derivation, "nested_control_flow", step->span, "this `branch` step");
        PACK_EACH (arm, step->branch.arms)
            derive_step(derivation, arm->step, true);
    } else if (step->kind == PACK_STEP_EMIT) {
        need(derivation, "typed_emit", step->span, "this `emit` step");
        need_for_key(derivation, "emit_valid_length", node, "valid_length",
                     "this emit's `valid_length`");
        if (step->emit.mode == PACK_EMIT_EVENT)
            need_for_key(derivation, "streaming_emit", node, "mode", "this emit's `mode: event`");
        if (nested)
            need(derivation, "linear_effects", step->span, "this `emit` inside a loop or branch");
    }
}

static void derive_component(struct derivation *derivation, const struct pack_stage *stage)
{
    static const char *const by_id[][2] = {
        {"onnx-genai.parameter-overlay", "parameter_adapters"},
        {"onnx-genai.grammar-guidance", "grammar_guidance_adapter"},
        {"onnx-genai.telemetry", "telemetry_adapter"},
        {"onnx-genai.adaptive-proposal-budget", "adaptive_proposal_budget"},
    };
    need_for_key(derivation, "linear_effects", stage->node, "effects",
                 "this component's `effects`");
    for (size_t i = 0; i < PACK_COUNT_OF(by_id); i++) {
        if (pack_streq(stage->abi.text, by_id[i][0]))
            need(derivation, by_id[i][1], stage->abi.span, "this built-in");
        if (pack_streq(stage->contract_id.text, by_id[i][0]))
            need(derivation, by_id[i][1], stage->contract_id.span, "this component's contract");
    }
}

static void derive_cell(struct derivation *derivation, const struct pack_cell *cell)
{
    if (cell->session)
        need_for_key(derivation, "session_state_lease", cell->node, "scope", "this session cell");
    if (cell->recurrence == PACK_RECUR_BOUNDED)
        need_for_key(derivation, "bounded_state_recurrence", cell->node, "recurrence",
                     "this `bounded` recurrence");
    if (cell->advisory)
        need_for_key(derivation, "advisory_state", cell->node, "class", "this advisory cell");
}

struct pack_needs pack_program_needs(const struct pack_program *program)
{
    struct derivation derivation = {.arena = program->arena};
    if (!program->metadata || !program->workflow)
        return derivation.needs;
    const struct pack_node *root = program->metadata->root, *workflow = program->workflow;
    need_for_key(&derivation, "workflow_ssa", pack_node_get(root, "pipeline"), "workflow",
                 "a workflow");
    derive_steps(&derivation, &program->steps, false);
    need_for_key(&derivation, "linear_effects", workflow, "effects", "the `effects` section");
    need_for_key(&derivation, "serving_service_contract", workflow, "serving",
                 "the `serving` section");
    need_for_key(&derivation, "parameter_adapters", root, "adapters", "the `adapters` section");
    need_for_key(&derivation, "heterogeneous_adapter_batching", root, "adapters",
                 "the `adapters` section");
    PACK_EACH (cell, program->cells)
        derive_cell(&derivation, cell);
    PACK_EACH (stage, program->components)
        derive_component(&derivation, stage);
    PACK_EACH (input, program->inputs) {
        need_for_key(&derivation, "input_presence", input->node, "present_as",
                     "this input's `present_as`");
        if (pack_starts_with(input->role.text, "adapter_"))
            need(&derivation, "heterogeneous_adapter_batching", input->role.span,
                 "this input's role");
    }
    return derivation.needs;
}

const struct pack_node *pack_capability_catalogue(struct pack_arena *arena)
{
    static const char name[] = "capabilities.json";
    return pack_node_get(pack_json_parse(arena, name, pack_embedded(name)).root, "capabilities");
}
