#include "run/smoke/call.h"

#include <math.h>

#include "run/limits.h"

enum {
    SHOWN_PORTS = 4
};

static const struct pack_scenario scenarios[] = {
    {.fresh = 4, .past = 0, .side = 16, .filler = 1},
    {.fresh = 4, .past = 0, .side = 16, .filler = 0},
    {.fresh = 1, .past = 2, .side = 64, .filler = 1},
    {.fresh = 1, .past = 1, .side = 224, .filler = 0},
    {.fresh = 512, .past = 0, .side = 256, .filler = 1},
};

/* `shared` gets the tensors that an output is written onto, by the output's name. */
static enum pack_status fill(struct pack_arena *arena, const struct pack_made_inputs *made,
                             struct pack_feed *feed, struct pack_map *shared,
                             struct pack_error *error)
{
    double bytes = 0;
    PACK_EACH (input, *made) {
        int64_t dims[PACK_MAX_RANK];
        double count = 1;
        for (int axis = 0; axis < input->rank; axis++) {
            dims[axis] = input->sizes[axis]->value;
            count *= fmax((double)dims[axis], 1);
        }
        bytes += count * pack_dtype_bits(input->port->type.dtype) / 8;
        if (bytes > (double)PACK_MAX_SMOKE_BYTES)
            return pack_fail(error, PACK_UNSUPPORTED, "its inputs are over the limit of %s",
                             pack_format_size(arena, PACK_MAX_SMOKE_BYTES));
        struct pack_tensor *tensor =
            pack_tensor_create(arena, input->port->type.dtype, input->rank, dims);
        pack_made_fill(made, input, tensor);
        pack_feed_add(feed, input->port->name, tensor);
        if (input->is_shared)
            pack_map_put(arena, shared, input->state->output.text, tensor);
    }
    return PACK_OK;
}

static enum pack_status attempt(const struct pack_smoke_call *call, struct pack_arena *scratch,
                                const struct pack_scenario *scenario, struct pack_feed *outputs,
                                struct pack_error *error)
{
    const struct pack_graph *graph = call->graph;
    struct pack_made_inputs made = {graph, scenario, .hints = &call->hints};
    PACK_TRY(pack_made_inputs_plan(scratch, &made, error));
    pack_made_inputs_fit(scratch, &made);
    struct pack_feed inputs = pack_feed_create(scratch, made.count);
    struct pack_map shared = {0};
    PACK_TRY(fill(scratch, &made, &inputs, &shared, error));

    *outputs = pack_feed_create(scratch, graph->main->outputs.count);
    PACK_EACH (port, graph->main->outputs) {
        bool can_be_held = port->is_tensor && pack_dtype_bits(port->type.dtype) >= 8;
        if ((can_be_held || !port->kind) && port == pack_graph_output(graph, port->name))
            pack_feed_add(outputs, port->name, pack_map_get(&shared, port->name));
    }
    if (outputs->count == 0)
        return pack_fail(error, PACK_UNSUPPORTED, "none of its outputs is a tensor of numbers");
    enum pack_status status =
        pack_backend_run(scratch, scratch, call->session, &inputs, outputs, call->seconds, error);
    if (status == PACK_INVALID)
        pack_feed_explain(scratch, inputs, error);
    return status;
}

static bool has_nan(const struct pack_tensor *tensor)
{
    for (size_t i = 0; i < tensor->count; i++) {
        if (isnan(pack_tensor_real(tensor, i)))
            return true;
    }
    return false;
}

/* Outputs are named in the order of the alphabet, which has `logits` before `present`. */
static enum pack_status take_outputs(const struct pack_smoke_call *call,
                                     const struct pack_feed *outputs, struct pack_error *error)
{
    struct pack_strings with_nan = {0};
    for (size_t i = 0; i < outputs->count; i++) {
        const struct pack_tensor *tensor = outputs->tensors[i];
        struct pack_type type = {
            tensor->dtype, tensor->rank,
            PACK_NEW_ARRAY(call->arena, struct pack_dim, (size_t)tensor->rank)};
        for (int axis = 0; axis < tensor->rank; axis++)
            type.dims[axis].size = tensor->dims[axis];
        PACK_APPEND(call->arena, call->test->outputs,
                    (struct pack_smoke_output){outputs->names[i], type});
        if (has_nan(tensor))
            PACK_APPEND(call->arena, with_nan, outputs->names[i]);
    }
    if (with_nan.count == 0)
        return PACK_OK;
    PACK_SORT(with_nan, pack_strings_compare);
    return pack_fail(error, PACK_INVALID, "there is NaN in output%s %s",
                     pack_plural(with_nan.count),
                     pack_quote_list(call->arena, &with_nan, SHOWN_PORTS));
}

enum pack_status pack_smoke_call(const struct pack_smoke_call *call, struct pack_error *error)
{
    for (size_t i = 0; i < PACK_COUNT_OF(scenarios); i++) {
        struct pack_arena *scratch = pack_arena_child(call->arena);
        struct pack_feed outputs;
        struct pack_error later;
        enum pack_status status =
            attempt(call, scratch, &scenarios[i], &outputs, i ? &later : error);
        bool is_final = status == PACK_OK || (i == 0 && status != PACK_INVALID);
        if (status == PACK_OK)
            status = take_outputs(call, &outputs, error);
        pack_arena_destroy(scratch);
        if (is_final)
            return status;
    }
    return PACK_INVALID;
}
