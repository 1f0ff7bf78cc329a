/* `invoke`: one call of a graph, a built-in or a binding, with its ports checked on both sides. */
#include <string.h>

#include "run/interpreter/machine.h"
#include "run/lora/listed.h"

enum {
    SHOWN_PORTS = 6,
    SHOWN_MESSAGE = 560, /* leaves room in an error for the ports and the step */
};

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

static void add_port(struct pack_buffer *ports, const struct pack_call *call, size_t input)
{
    pack_buffer_printf(ports, "%s`%s` %s", ports->length ? ", " : "",
                       call->invoke->inputs.items[input].port.text,
                       pack_tensor_describe(call->scratch, call->inputs[input]));
}

/* Adds the shapes that the backend was given: first those that it names, then one of each kind. */
static void add_shapes(const struct pack_call *call)
{
    const struct pack_bindings *inputs = &call->invoke->inputs;
    const char *message = pack_strdup(call->scratch, call->error->message);
    struct pack_buffer ports = {.arena = call->scratch};
    size_t shown = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < inputs->count && shown < SHOWN_PORTS; i++) {
            bool named = strstr(message, inputs->items[i].port.text);
            bool repeats = inputs->count > SHOWN_PORTS && i > 0 &&
                           pack_tensor_alike(call->inputs[i], call->inputs[i - 1], PACK_UNKNOWN);
            if (pass == 0 ? named : !named && !repeats) {
                add_port(&ports, call, i);
                shown++;
            }
        }
    }
    if (shown < inputs->count)
        pack_buffer_printf(&ports, " and %zu more", inputs->count - shown);
    if (shown > 0)
        pack_error_set(call->error, "%.*s; its inputs were %s", SHOWN_MESSAGE, message, ports.data);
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
    struct pack_feed inputs = {PACK_NEW_ARRAY(call->scratch, const char *, count),
                               PACK_NEW_ARRAY(call->scratch, struct pack_tensor *, count), 0};
    PACK_EACH (binding, invoke->inputs) {
        inputs.names[inputs.count] = binding->port.text;
        inputs.tensors[inputs.count] = call->inputs[inputs.count];
        inputs.count++;
    }
    PACK_EACH (scale, *scales) {
        struct pack_tensor *tensor = pack_tensor_create(call->scratch, scale->dtype, 0, NULL);
        pack_tensor_set_real(tensor, 0, pack_selection_scale(&machine->selection, scale->lora));
        inputs.names[inputs.count] = scale->name;
        inputs.tensors[inputs.count++] = tensor;
    }
    PACK_TRY(
        pack_listed_adapter_feed(call->scratch, &machine->selection, graph, &inputs, call->error));
    share_buffers(call, invocation, inputs.tensors);

    if (machine->observer->calling)
        machine->observer->calling(machine->observer->context, invoke->component->name.text);
    struct pack_feed outputs = {invocation->output_names, call->outputs, invoke->outputs.count};
    enum pack_status status =
        pack_backend_run(call->arena, call->scratch, invocation->component->session, &inputs,
                         &outputs, &machine->backend_seconds, call->error);
    if (status != PACK_OK)
        add_shapes(call);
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
        PACK_TRY(pack_machine_check_scatter(machine, scatter, invoke, call->inputs));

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
