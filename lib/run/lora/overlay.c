/* `onnx-genai.parameter-overlay`. No graph is run and no base weight is read. */
#include "run/lora/overlay.h"

#include <inttypes.h>

#include "run/builtin.h"

static const char *parameter(const struct pack_stage *stage, const char *key)
{
    return pack_pairs_get(&stage->parameters, key);
}

bool pack_overlay_covers(const struct pack_stage *stage, const struct pack_lora_target *target)
{
    return stage->builtin == PACK_BUILTIN_OVERLAY &&
           pack_streq(parameter(stage, "component"), target->component.text) &&
           pack_streq(parameter(stage, "parameter"), target->initializer.text);
}

static void add_delta(const struct pack_call *call, const struct pack_delta *delta, double scale,
                      const struct pack_tensor *input, struct pack_tensor *output)
{
    size_t features = (size_t)input->dims[1], width = (size_t)delta->target->slice_width;
    double *inner = PACK_NEW_ARRAY(call->scratch, double, delta->rank);
    for (size_t row = 0; row < (size_t)input->dims[0]; row++) {
        const float *x = (const float *)input->data + row * features;
        float *y = (float *)output->data + row * output->dims[1] + delta->target->slice_offset;
        for (size_t r = 0; r < delta->rank; r++) {
            inner[r] = 0;
            for (size_t i = 0; i < features; i++)
                inner[r] += (double)delta->a[r * features + i] * x[i];
        }
        for (size_t column = 0; column < width; column++) {
            double sum = 0;
            for (size_t r = 0; r < delta->rank; r++)
                sum += delta->b[column * delta->rank + r] * inner[r];
            y[column] += (float)(scale * delta->factor * sum);
        }
    }
}

static enum pack_status check_matrix(const struct pack_call *call, const char *port,
                                     const struct pack_tensor *tensor, int64_t rows,
                                     int64_t columns)
{
    if (tensor->dtype == PACK_FLOAT32 && tensor->rank == 2 && tensor->dims[0] == rows &&
        tensor->dims[1] == columns)
        return PACK_OK;
    return pack_fail(call->error, PACK_INVALID,
                     "input port `%s` is %s, but the target needs float32[%" PRId64 ", %" PRId64
                     "]",
                     port, pack_tensor_describe(call->scratch, tensor), rows, columns);
}

/* Several targets may cover one weight, each with a slice of its columns. */
static enum pack_status check_targets(const struct pack_call *call, const struct pack_tensor *input,
                                      const struct pack_tensor *base)
{
    const struct pack_adapters *adapters = call->program->adapters;
    bool found = false;
    for (size_t i = 0; adapters && i < adapters->targets.count; i++) {
        const struct pack_lora_target *target = &adapters->targets.items[i];
        if (!pack_overlay_covers(call->invoke->component, target))
            continue;
        found = true;
        if (!base && target->input_features != target->output_features)
            return pack_fail(call->error, PACK_UNSUPPORTED,
                             "target `%s` is not square, so the overlay needs an input port `base`",
                             target->id.text);
        PACK_TRY(check_matrix(call, pack_call_port(call, "input"), input, input->dims[0],
                              target->input_features));
        if (base)
            PACK_TRY(check_matrix(call, pack_call_port(call, "base"), base, input->dims[0],
                                  target->output_features));
    }
    if (!found)
        return pack_fail(call->error, PACK_INVALID,
                         "no adapter target has its `component` and `parameter`");
    return PACK_OK;
}

enum pack_status pack_builtin_overlay(struct pack_call *call)
{
    const struct pack_tensor *input = pack_call_input(call, pack_call_port(call, "input"));
    const struct pack_tensor *base = pack_call_input(call, pack_call_port(call, "base"));
    if (!input)
        return pack_fail(call->error, PACK_INVALID, "input port `%s` is not fed",
                         pack_call_port(call, "input"));
    PACK_TRY(check_targets(call, input, base));
    struct pack_tensor *output = pack_tensor_copy(call->arena, base ? base : input);
    PACK_EACH (selected, *call->selection) {
        PACK_EACH (delta, selected->adapter->deltas) {
            if (pack_overlay_covers(call->invoke->component, delta->target))
                add_delta(call, delta, selected->scale, input, output);
        }
    }
    pack_call_output(call, pack_call_port(call, "output"), output);
    return PACK_OK;
}
