/* One call of a graph, with its ports held against what it is fed and against the buffers that the
 * pack's runtime has ready for its outputs. */
#include "infer/program/machine.h"

struct call {
    struct pack_dry_machine *machine;
    const struct pack_stage *stage;
    const struct pack_graph_body *main;
    const struct pack_infer_plan *plan;
    const struct pack_dry_tensor **inputs; /* in the graph's order */
    struct pack_evaluation evaluation;
};

static struct pack_dry_misfit misfit_at(const struct call *call, enum pack_dry_misfit_kind kind,
                                        const struct pack_graph_port *port,
                                        struct pack_dry_tensor tensor,
                                        struct pack_dry_tensor wanted)
{
    return (struct pack_dry_misfit){
        .kind = kind, .stage = call->stage, .port = port, .tensor = tensor, .wanted = wanted};
}

/* ONNX Runtime reads an input without axes as one without a shape. */
static struct pack_dry_tensor declared(const struct call *call, const struct pack_graph_port *port)
{
    return port->type.rank > 0 ? pack_dry_of_type(call->machine, &port->type, NULL)
                               : PACK_DRY_UNKNOWN;
}

static bool preallocates(const struct call *call)
{
    return call->machine->program->geometry->preallocates;
}

/* [rows, positions, width]. */
static struct pack_dry_tensor sequence_buffer(const struct call *call, struct pack_num positions,
                                              const struct pack_size *width)
{
    struct pack_num *dims = PACK_NEW_ARRAY(call->machine->arena, struct pack_num, 3);
    dims[0] = call->machine->rows;
    dims[1] = positions;
    dims[2] = pack_dry_stated(call->machine, width);
    return (struct pack_dry_tensor){.rank = 3, .dims = dims};
}

static void feed(struct call *call, const struct pack_invoke *invoke)
{
    struct pack_dry_machine *machine = call->machine;
    const char *embeddings =
        preallocates(call) ? pack_stage_port_with_role(call->stage, "inputs_embeds") : NULL;
    PACK_EACH (binding, invoke->inputs) {
        const struct pack_graph_port *port = binding->actual;
        const struct pack_dry_tensor *tensor = pack_dry_read(machine, &binding->ref);
        if (!port || !port->is_tensor || tensor->rank == PACK_UNKNOWN)
            continue;
        struct pack_dry_misfit misfit =
            misfit_at(call, PACK_DRY_MISFIT_BUFFER, port, *tensor, PACK_DRY_UNKNOWN);
        misfit.binding = binding;
        if (pack_streq(port->name, embeddings))
            misfit.wanted =
                sequence_buffer(call, machine->fresh, &machine->program->geometry->hidden_size);
        if (pack_dry_require_fit(machine, misfit, PACK_UNKNOWN)) {
            misfit.kind = PACK_DRY_MISFIT_INPUT;
            misfit.wanted = declared(call, port);
            pack_dry_require_fit(machine, misfit, PACK_UNKNOWN);
        }
        call->inputs[port - call->main->inputs.items] = tensor;
    }
}

/* What ONNX Runtime holds a buffer against: it forgets a declared rank or size that the graph's
 * nodes contradict whatever they are fed. */
static struct pack_dry_tensor enforced(const struct call *call, const struct pack_graph_port *port)
{
    const struct pack_dry_tensor *inferred =
        &pack_infer_declared(call->plan)->outputs[port - call->main->outputs.items];
    struct pack_num *dims;
    struct pack_dry_tensor tensor = pack_dry_of_type(call->machine, &port->type, &dims);
    if (tensor.rank <= 0 || (inferred->rank != PACK_UNKNOWN && inferred->rank != tensor.rank))
        return PACK_DRY_UNKNOWN;
    for (int axis = 0; axis < tensor.rank; axis++) {
        if (pack_num_differ(dims[axis], pack_dry_size(inferred, axis)))
            dims[axis] = PACK_NUM_UNKNOWN;
    }
    return tensor;
}

static const struct pack_dry_tensor *result_at(const struct call *call,
                                               const struct pack_graph_port *port)
{
    return &call->evaluation.outputs[port - call->main->outputs.items];
}

static void write_into(const struct call *call, const struct pack_graph_port *port,
                       struct pack_dry_tensor buffer)
{
    if (port && pack_dry_require_fit(
                    call->machine,
                    misfit_at(call, PACK_DRY_MISFIT_BUFFER, port, *result_at(call, port), buffer),
                    PACK_UNKNOWN))
        pack_dry_require_fit(
            call->machine,
            misfit_at(call, PACK_DRY_MISFIT_DECLARED, port, buffer, enforced(call, port)),
            PACK_UNKNOWN);
}

/* A graph may declare that it gives the last position only. One that takes its tokens as a plain
 * list gives no axis for positions. */
static void write_logits(const struct call *call, const struct pack_graph_port *port)
{
    const struct pack_graph *graph = call->stage->graph;
    const struct pack_graph_port *ids =
        pack_graph_input(graph, pack_stage_port_with_role(call->stage, "token_ids"));
    const struct pack_dry_tensor *fed = ids ? call->inputs[ids - call->main->inputs.items] : NULL;
    struct pack_dry_tensor shape = enforced(call, port);
    const struct pack_dry_tensor *inferred =
        &pack_infer_declared(call->plan)->outputs[port - call->main->outputs.items];
    bool is_last_only =
        pack_num_is(pack_num_or(pack_dry_size(&shape, 1), pack_dry_size(inferred, 1)), 1);
    struct pack_dry_tensor buffer =
        sequence_buffer(call, is_last_only ? PACK_NUM(1) : call->machine->fresh,
                        &call->machine->program->geometry->vocabulary);
    if (!fed || fed->rank != 1)
        write_into(call, port, buffer);
}

static void write_outputs(const struct call *call, const struct pack_invoke *invoke)
{
    const struct pack_graph *graph = call->stage->graph;
    const char *logits = pack_stage_port_with_role(call->stage, "logits");
    if (!logits) {
        PACK_EACH (binding, invoke->outputs) {
            if (binding->actual)
                write_into(call, binding->actual, *result_at(call, binding->actual));
        }
        return;
    }
    if (pack_graph_output(graph, logits))
        write_logits(call, pack_graph_output(graph, logits));
    PACK_EACH (state, call->machine->program->geometry->states) {
        if (state->graph == graph && state->kind != PACK_STATE_CROSS_CACHE)
            write_into(call, pack_graph_output(graph, state->output.text),
                       pack_dry_allocate(call->machine, state, call->machine->total));
    }
}

static void check_reuse(const struct call *call)
{
    struct pack_dry_result *result = &call->machine->result;
    struct pack_short_buffer buffer = pack_infer_short_buffer(call->machine->arena, call->plan);
    if (buffer.value && !result->shortage.stage)
        result->shortage =
            (struct pack_dry_shortage){call->stage, buffer, result->request, result->trip};
}

void pack_dry_call_graph(struct pack_dry_machine *machine, const struct pack_invoke *invoke)
{
    const struct pack_graph *graph = invoke->component->graph;
    struct call call = {
        .machine = machine,
        .stage = invoke->component,
        .main = graph->main,
        .plan = pack_infer_prepare(graph, machine->release),
        .inputs = PACK_NEW_ARRAY(machine->arena, const struct pack_dry_tensor *,
                                 graph->main->inputs.count),
    };
    PACK_EACH (body, graph->bodies)
        machine->work_left -= (int64_t)((*body)->nodes.count + (*body)->initializers.count + 1);
    machine->work_left -= graph->shape_count;
    feed(&call, invoke);
    if (machine->result.misfits.count)
        return;
    call.evaluation = pack_infer_evaluate(machine->arena, call.plan, call.inputs);
    PACK_EACH (failure, call.evaluation.failures) {
        if (!failure->is_cpu_only)
            PACK_APPEND(machine->arena, machine->result.misfits,
                        (struct pack_dry_misfit){.kind = PACK_DRY_MISFIT_NODE,
                                                 .stage = call.stage,
                                                 .failure = failure,
                                                 .found = failure->found,
                                                 .expected = failure->expected});
    }
    check_reuse(&call);
    if (preallocates(&call) && !machine->result.misfits.count)
        write_outputs(&call, invoke);
    PACK_EACH (binding, invoke->outputs)
        pack_dry_bind(machine, &binding->ref,
                      binding->actual ? *result_at(&call, binding->actual) : PACK_DRY_UNKNOWN);
    const struct pack_dry_request *request = &machine->result.request;
    if (request->measures && (!machine->depth || machine->result.trip == request->trips - 1))
        pack_dry_measure_call(machine, invoke, call.evaluation.peak_bytes);
}
