/* Turns the names that a program still holds into positions, and refuses what cannot be run. */
#include "run/plan.h"

#include <inttypes.h>

struct planner {
    struct pack_arena *arena;
    const struct pack_program *program;
    struct pack_plan *plan;
    struct pack_map values; /* by name, at any depth */
    struct pack_error *error;
};

void pack_step_blame(const struct pack_step *step, struct pack_error *error)
{
    if (step->kind == PACK_STEP_INVOKE)
        pack_error_prefix(error, "invoke of component `%s`", step->invoke.component_name.text);
    else if (step->kind == PACK_STEP_EMIT)
        pack_error_prefix(error, "emit to `%s`", step->emit.output_name.text);
    else if (step->kind == PACK_STEP_BRANCH)
        pack_error_prefix(error, "branch on `%s`", step->branch.predicate.name.text);
    else
        pack_error_prefix(error, step->kind == PACK_STEP_LOOP ? "loop" : "step");
    if (step->span.file && step->span.line)
        pack_error_prefix(error, "%s:%" PRIu32, step->span.file, step->span.line);
}

/* Hands each input on to the output with the same name. */
static enum pack_status pass_through(struct pack_call *call)
{
    for (size_t i = 0; i < call->invoke->outputs.count; i++) {
        struct pack_tensor *tensor =
            pack_call_input(call, call->invoke->outputs.items[i].port.text);
        call->outputs[i] = tensor ? pack_tensor_retain(tensor) : NULL;
    }
    return PACK_OK;
}

static enum pack_status plan_builtin(const struct planner *planner,
                                     struct pack_component_plan *component)
{
    const struct pack_stage *stage = component->stage;
    const char *abi = stage->abi.text ? stage->abi.text : "";
    component->builtin = pack_builtin_find(stage->builtin);
    if (component->builtin)
        return PACK_OK;
    if (pack_streq(abi, "onnx-genai.text-assembly"))
        return pack_fail(planner->error, PACK_INVALID,
                         "`%s` builds the prompt before the run, and cannot be invoked", abi);
    return pack_fail(planner->error, PACK_UNSUPPORTED,
                     "it needs the built-in `%s` version %s, which is not implemented", abi,
                     stage->abi_version.text ? stage->abi_version.text : "(none)");
}

static enum pack_status plan_component(const struct planner *planner,
                                       struct pack_component_plan *component)
{
    const struct pack_stage *stage = component->stage;
    switch (stage->implementation) {
    case PACK_IMPL_BUILTIN:
        return plan_builtin(planner, component);
    case PACK_IMPL_BINDING:
        if (stage->contract_id.text)
            return pack_fail(planner->error, PACK_UNSUPPORTED,
                             "it needs a runtime that implements the contract `%s`",
                             stage->contract_id.text);
        component->builtin = pass_through;
        return PACK_OK;
    case PACK_IMPL_ONNX:
        break;
    }
    if (!stage->graph)
        return pack_fail(planner->error, PACK_INVALID, "its graph `%s` cannot be read",
                         stage->artifact.text ? stage->artifact.text : "");
    return PACK_OK;
}

static struct pack_map index_bindings(struct pack_arena *arena,
                                      const struct pack_bindings *bindings)
{
    struct pack_map index = {0};
    PACK_EACH (binding, *bindings)
        pack_map_put(arena, &index, binding->port.text, binding);
    return index;
}

static struct pack_ref ref_to(const struct planner *planner, struct pack_name name)
{
    struct pack_value *value = pack_map_get(&planner->program->final_scope, name.text);
    return (struct pack_ref){name, value ? value : pack_map_get(&planner->values, name.text)};
}

static void plan_group(const struct planner *planner, struct pack_invocation *invocation,
                       const struct pack_group *group, const struct pack_map *inputs,
                       struct pack_map *outputs)
{
    struct pack_arena *arena = planner->arena;
    const struct pack_invoke *invoke = &invocation->step->invoke;
    struct pack_scatter scatter = {.group = group,
                                   .capacity = ref_to(planner, group->capacity),
                                   .lengths = ref_to(planner, group->logical_lengths)};
    PACK_EACH (alias, group->aliases) {
        const struct pack_binding *input = pack_map_get(inputs, alias->input.text);
        const struct pack_binding *output = pack_map_get(outputs, alias->output.text);
        if (alias->component != invoke->component || !input)
            continue;
        size_t position = (size_t)(input - invoke->inputs.items);
        PACK_APPEND(arena, scatter.buffers, position);
        if (output && !alias->read_only && pack_streq(group->aliasing.text, "required")) {
            struct pack_shared_buffer shared = {position, (size_t)(output - invoke->outputs.items)};
            PACK_APPEND(arena, invocation->shared, shared);
            pack_map_put(arena, outputs, alias->output.text, NULL); /* one buffer for a port */
        }
    }
    const struct pack_binding *indices = pack_map_get(
        inputs, pack_pairs_get(&group->write_indices_ports, invoke->component->name.text));
    if (indices && pack_streq(group->update.text, "indexed_scatter")) {
        scatter.indices = (size_t)(indices - invoke->inputs.items);
        PACK_APPEND(arena, invocation->scatters, scatter);
    }
}

static struct pack_component_plan *plan_of(const struct planner *planner,
                                           const struct pack_stage *stage)
{
    return &planner->plan->components[stage - planner->program->components.items];
}

static enum pack_status plan_invoke(const struct planner *planner, const struct pack_step *step)
{
    struct pack_arena *arena = planner->arena;
    const struct pack_invoke *invoke = &step->invoke;
    struct pack_invocation *invocation = PACK_NEW(arena, struct pack_invocation);
    invocation->step = step;
    invocation->component = plan_of(planner, invoke->component);
    *pack_map_slot(arena, &planner->plan->invocations, &invocation->step, sizeof step) = invocation;
    PACK_TRY(plan_component(planner, invocation->component));

    invocation->output_names = PACK_NEW_ARRAY(arena, const char *, invoke->outputs.count);
    for (size_t i = 0; i < invoke->outputs.count; i++)
        invocation->output_names[i] = invoke->outputs.items[i].port.text;
    struct pack_map inputs = index_bindings(arena, &invoke->inputs);
    struct pack_map outputs = index_bindings(arena, &invoke->outputs);
    PACK_EACH (group, invocation->component->groups)
        plan_group(planner, invocation, *group, &inputs, &outputs);
    return PACK_OK;
}

static enum pack_status plan_step(const struct planner *planner, const struct pack_step *step)
{
    if (step->kind == PACK_STEP_INVOKE)
        return plan_invoke(planner, step);
    if (step->kind == PACK_STEP_EMIT && step->emit.output->contract.type.dtype &&
        !pack_tensor_supports(step->emit.output->contract.type.dtype))
        return pack_fail(planner->error, PACK_UNSUPPORTED, "a run cannot give outputs of %s",
                         pack_dtype_name(step->emit.output->contract.type.dtype));
    if (step->kind == PACK_STEP_EMIT &&
        (step->emit.mode == PACK_EMIT_RETRACT || step->emit.mode == PACK_EMIT_FINALIZE))
        return pack_fail(planner->error, PACK_UNSUPPORTED,
                         "it needs a streaming runtime for the mode `%s`",
                         step->emit.mode == PACK_EMIT_RETRACT ? "retract" : "finalize");
    return PACK_OK;
}

static void join_group(const struct planner *planner, const struct pack_stage *stage,
                       const struct pack_group *group)
{
    if (!stage)
        return;
    struct pack_component_plan *component = plan_of(planner, stage);
    size_t count = component->groups.count;
    if (count == 0 || component->groups.items[count - 1] != group)
        PACK_APPEND(planner->arena, component->groups, group);
}

enum pack_status pack_plan_build(struct pack_arena *arena, const struct pack_program *program,
                                 struct pack_plan *out_plan, struct pack_error *error)
{
    struct planner planner = {arena, program, out_plan, .error = error};
    *out_plan = (struct pack_plan){
        .components = PACK_NEW_ARRAY(arena, struct pack_component_plan, program->components.count)};
    PACK_EACH (stage, program->components)
        plan_of(&planner, stage)->stage = stage;
    PACK_EACH (value, program->values)
        pack_map_put(arena, &planner.values, (*value)->name.text, *value);
    PACK_EACH (group, program->groups) {
        PACK_EACH (alias, group->aliases)
            join_group(&planner, alias->component, group);
        PACK_EACH (pair, group->write_indices_ports)
            join_group(&planner, pack_map_get(&program->component_index, pair->key.text), group);
    }
    PACK_EACH (step, program->all_steps) {
        enum pack_status status = plan_step(&planner, *step);
        if (status != PACK_OK) {
            pack_step_blame(*step, error);
            return status;
        }
    }
    return PACK_OK;
}

const struct pack_invocation *pack_plan_find(const struct pack_plan *plan,
                                             const struct pack_step *step)
{
    return pack_map_get_bytes(&plan->invocations, &step, sizeof step);
}
