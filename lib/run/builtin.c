/* The function behind each built-in component, and its access to ports. */
#include "run/builtin.h"

#include "run/host/host.h"

pack_builtin *pack_builtin_find(enum pack_builtin_kind kind)
{
    static pack_builtin *const functions[PACK_BUILTIN_COUNT] = {
        [PACK_BUILTIN_OVERLAY] = pack_builtin_overlay,
        [PACK_BUILTIN_GRAMMAR] = pack_builtin_grammar,
        [PACK_BUILTIN_TELEMETRY] = pack_builtin_telemetry,
        [PACK_BUILTIN_IMAGE] = pack_builtin_image,
        [PACK_BUILTIN_AUDIO] = pack_builtin_audio,
        [PACK_HOST_CLOSED_SOURCE] = pack_host_source,
        [PACK_HOST_SOURCE] = pack_host_source,
        [PACK_HOST_START] = pack_host_start,
        [PACK_HOST_BEGIN] = pack_host_begin,
        [PACK_HOST_ZEROS] = pack_host_zeros,
        [PACK_HOST_TOKENS] = pack_host_sequence,
        [PACK_HOST_SEGMENTS] = pack_host_sequence,
        [PACK_HOST_MASK] = pack_host_sequence,
        [PACK_HOST_POSITIONS] = pack_host_sequence,
        [PACK_HOST_PAST_LENGTH] = pack_host_sequence,
        [PACK_HOST_TOTAL_LENGTH] = pack_host_sequence,
        [PACK_HOST_LAST_POSITION] = pack_host_sequence,
        [PACK_HOST_CAST] = pack_host_cast,
        [PACK_HOST_LOG_MEL] = pack_host_log_mel,
        [PACK_HOST_PIXELS] = pack_host_pixels,
        [PACK_HOST_FEATURES] = pack_host_features,
        [PACK_HOST_GRID_POSITIONS] = pack_host_grid_positions,
        [PACK_HOST_SAMPLE] = pack_host_sample,
        [PACK_HOST_END_TEST] = pack_host_end_test,
        [PACK_HOST_ADVANCE] = pack_host_advance,
        [PACK_HOST_EXTEND] = pack_host_extend,
    };
    return functions[kind];
}

struct pack_tensor *pack_call_input(const struct pack_call *call, const char *port)
{
    for (size_t i = 0; i < call->invoke->inputs.count; i++) {
        if (pack_streq(call->invoke->inputs.items[i].port.text, port))
            return call->inputs[i];
    }
    return NULL;
}

void pack_call_output(struct pack_call *call, const char *port, struct pack_tensor *tensor)
{
    for (size_t i = 0; i < call->invoke->outputs.count; i++) {
        if (pack_streq(call->invoke->outputs.items[i].port.text, port)) {
            pack_tensor_release(call->outputs[i]);
            call->outputs[i] = tensor;
            return;
        }
    }
    pack_tensor_release(tensor);
}

const char *pack_call_port(const struct pack_call *call, const char *role)
{
    const char *port = pack_pairs_get(&call->invoke->component->contract_bindings, role);
    return port ? port : role;
}
