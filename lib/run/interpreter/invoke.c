/* `invoke`: one call of a graph, a built-in or a binding, with its ports checked on both sides. */
#include "run/interpreter/machine.h"
#include "run/lora/listed.h"

static enum pack_status check_port(struct pack_call *call, struct pack_symbols *symbols,
                                   const struct pack_binding *binding,
                                   const struct pack_tensor *tensor, bool is_output)
{
    if (!binding->declared)
        return PACK_OK;
    const struct pack_contract *contract = &binding->declared->contract;
    struct pack_contract_owner subject = {.kind = is_output ? "output port" : "input port",
                                          .name = binding->port.text};
    /* An output may be longer than the input whose symbol it bears. */
    if (is_output)
        subject.free_symbols = ~PACK_AXIS_BIT(pack_contract_row_axis(contract));
    return pack_contract_check(symbols, contract, tensor, subject, call->error);
}

/* A cache that must be one buffer on both ports is written in place, unless its present contents
 * are still needed: by the caller, an output, or another port of this call. */
static void share_buffers(struct pack_call *call, const struct pack_invocation *invocation,
                          struct pack_tensor **feed)
{
    PACK_EACH (shared, invocation->shared) {
        struct pack_tensor *buffer = feed[shared->input];
        bool needed = buffer->frozen;
        for (size_t i = 0; i < call->invoke->inputs.count && !needed; i++)
            needed = i != shared->input && feed[i] == buffer;
        buffer = needed ? pack_tensor_copy(call->arena, buffer) : pack_tensor_retain(buffer);
        feed[shared->input] = call->outputs[shared->output] = buffer;
    }
}

static enum pack_status call_graph(struct pack_machine *machine, struct pack_call *call,
                                   const struct pack_invocation *invocation)
{
    const struct pack_invoke *invoke = call->invoke;
    if (invoke->outputs.count == 0)
        return PACK_OK; /* a graph has no other effect */
    const struct pack_scale_inputs *scales = &invocation->component->scales;
    const struct pack_graph *graph = invoke->component->graph;
    size_t count = invoke->inputs.count + scales->count + graph->main->inputs.count;
    struct pack_feed inputs = pack_feed_create(call->scratch, count);
    for (size_t i = 0; i < invoke->inputs.count; i++)
        pack_feed_add(&inputs, invoke->inputs.items[i].port.text, call->inputs[i]);
    PACK_EACH (scale, *scales) {
        double value = pack_selection_scale(&machine->selection, scale->lora);
        pack_feed_add(&inputs, scale->name,
                      pack_tensor_of_real(call->scratch, scale->dtype, value));
    }
    PACK_TRY(
        pack_listed_adapter_feed(call->scratch, &machine->selection, graph, &inputs, call->error));
    share_buffers(call, invocation, inputs.tensors);

    pack_run_progress(machine->observer, "calling", invoke->component->name.text, 0, 0);
    struct pack_feed outputs = {invocation->output_names, call->outputs, invoke->outputs.count};
    enum pack_status status =
        pack_backend_run(call->arena, call->scratch, invocation->component->session, &inputs,
                         &outputs, &machine->backend_seconds, call->error);
    inputs.count = invoke->inputs.count; /* the rest are the adapters' */
    if (status != PACK_OK)
        pack_feed_explain(call->scratch, inputs, call->error);
    return status;
}

static bool is_logits(const struct pack_stage *stage, const struct pack_binding *output)
{
    const char *port = pack_stage_port_with_role(stage, "logits");
    return stage->graph && pack_streq(output->port.text, port ? port : "logits");
}

static enum pack_status call_checked(struct pack_machine *machine, struct pack_call *call,
                                     const struct pack_invocation *invocation)
{
    const struct pack_invoke *invoke = call->invoke;
    struct pack_symbols symbols = {.arena = call->scratch};
    for (size_t i = 0; i < invoke->inputs.count; i++) {
        const struct pack_binding *binding = &invoke->inputs.items[i];
        PACK_TRY(pack_machine_read(machine, &binding->ref, &call->inputs[i]));
        PACK_TRY(check_port(call, &symbols, binding, call->inputs[i], false));
    }
    PACK_EACH (scatter, invocation->scatters)
        PACK_TRY_IN(pack_machine_check_scatter(machine, scatter, invoke, call->inputs), call->error,
                    "state group `%s`", scatter->group->name.text);

    struct pack_component_plan *component = invocation->component;
    component->used = true;
    PACK_TRY(component->builtin ? component->builtin(call) : call_graph(machine, call, invocation));

    for (size_t i = 0; i < invoke->outputs.count; i++) {
        const struct pack_binding *binding = &invoke->outputs.items[i];
        if (!call->outputs[i])
            return pack_fail(call->error, PACK_INVALID, "it gives nothing on output port `%s`",
                             binding->port.text);
        PACK_TRY(check_port(call, &symbols, binding, call->outputs[i], true));
        if (machine->on_logits && is_logits(invoke->component, binding))
            PACK_TRY(machine->on_logits(machine->context, call->outputs[i]));
        pack_machine_bind(machine, binding->ref.value, call->outputs[i]);
    }
    return PACK_OK;
}

enum pack_status pack_machine_invoke(struct pack_machine *machine, const struct pack_step *step)
{
    const struct pack_invoke *invoke = &step->invoke;
    struct pack_arena *scratch = pack_arena_child(machine->arena);
    struct pack_call call = {
        .arena = machine->arena,
        .scratch = scratch,
        .program = machine->program,
        .invoke = invoke,
        .inputs = PACK_NEW_ARRAY(scratch, struct pack_tensor *, invoke->inputs.count),
        .outputs = PACK_NEW_ARRAY(scratch, struct pack_tensor *, invoke->outputs.count),
        .error = machine->error,
        .selection = &machine->selection,
        .observer = machine->observer,
    };
    enum pack_status status = call_checked(machine, &call, pack_plan_find(machine->plan, step));
    pack_arena_destroy(scratch);
    return status;
}
