/* `onnx-genai.telemetry`: a timestamp in nanoseconds, and the milliseconds since one. */
#include <math.h>

#include "base/clock.h"
#include "run/builtin.h"

enum pack_status pack_builtin_telemetry(struct pack_call *call)
{
    const char *action = pack_pairs_get(&call->invoke->component->parameters, "action");
    const char *port = pack_call_port(call, "timestamp");
    if (pack_streq(action, "start")) {
        struct pack_tensor *timestamp = pack_tensor_create(call->arena, PACK_INT64, 0, NULL);
        pack_tensor_set_int(timestamp, 0, pack_clock_nanoseconds());
        pack_call_output(call, port, timestamp);
        return PACK_OK;
    }
    if (!pack_streq(action, "elapsed"))
        return pack_fail(call->error, PACK_INVALID, "`action` must be start or elapsed");
    const struct pack_tensor *start = pack_call_input(call, port);
    if (!start || start->dtype != PACK_INT64 || start->count != 1)
        return pack_fail(call->error, PACK_INVALID, "input `%s` must be one int64", port);
    struct pack_tensor *duration = pack_tensor_create(call->arena, PACK_FLOAT32, 0, NULL);
    double elapsed = (double)pack_clock_nanoseconds() - (double)pack_tensor_int(start, 0);
    pack_tensor_set_real(duration, 0, fmax(elapsed, 0) / 1e6);
    pack_call_output(call, pack_call_port(call, "duration_ms"), duration);
    return PACK_OK;
}
