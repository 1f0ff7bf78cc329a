/* The table of built-in components, and their access to ports. */
#include "run/builtin.h"

#include "run/lora/overlay.h"

static const struct {
    const char *abi;
    pack_builtin run;
} builtins[] = {
    {PACK_OVERLAY_ABI, pack_builtin_overlay},
    {"onnx-genai.grammar-guidance", pack_builtin_grammar},
    {"onnx-genai.telemetry", pack_builtin_telemetry},
    {"onnx-genai.image-preprocess", pack_builtin_image},
    {"onnx-genai.audio-preprocess", pack_builtin_audio},
};

pack_builtin pack_builtin_find(const char *abi, const char *version)
{
    if (!abi || !pack_streq(version, "1"))
        return NULL;
    for (size_t i = 0; i < PACK_COUNT_OF(builtins); i++) {
        if (pack_streq(abi, builtins[i].abi))
            return builtins[i].run;
    }
    return NULL;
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
