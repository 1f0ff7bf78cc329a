/* `onnx-genai.telemetry`: a timestamp in nanoseconds, and the milliseconds since one. */
#include <math.h>

#include "base/clock.h"
#include "run/builtin.h"

enum pack_status pack_builtin_telemetry(struct pack_call *call)
{
    const char *action = pack_pairs_get(&call->invoke->component->parameters, "action");
    const char *port = pack_call_port(call, "timestamp");
    if (pack_streq(action, "start")) {
        pack_call_output(call, port,
                         pack_tensor_of_int(call->arena, PACK_INT64, 0, pack_clock_nanoseconds()));
        return PACK_OK;
    }
    if (!pack_streq(action, "elapsed"))
        return pack_fail(call->error, PACK_INVALID, "`action` must be start or elapsed");
    const struct pack_tensor *start = pack_call_input(call, port);
    if (!start || start->dtype != PACK_INT64 || start->count != 1)
        return pack_fail(call->error, PACK_INVALID, "input `%s` must be one int64", port);
    double elapsed = (double)pack_clock_nanoseconds() - (double)pack_tensor_int(start, 0);
    pack_call_output(call, pack_call_port(call, "duration_ms"),
                     pack_tensor_of_real(call->arena, PACK_FLOAT32, fmax(elapsed, 0) / 1e6));
    return PACK_OK;
}
