#include "program/builtins.h"

#include "base/str.h"

#define SEQUENCE "tokens past"

static const struct pack_builtin_spec specs[PACK_BUILTIN_COUNT] = {
    [PACK_BUILTIN_OVERLAY] = {"onnx-genai.parameter-overlay"},
    [PACK_BUILTIN_GRAMMAR] = {"onnx-genai.grammar-guidance"},
    [PACK_BUILTIN_TELEMETRY] = {"onnx-genai.telemetry"},
    [PACK_BUILTIN_IMAGE] = {"onnx-genai.image-preprocess"},
    [PACK_BUILTIN_AUDIO] = {"onnx-genai.audio-preprocess"},

    [PACK_HOST_SOURCE] = {"pack.host.source", "prompt", SEQUENCE},
    [PACK_HOST_CLOSED_SOURCE] = {"pack.host.closed_source", "prompt", SEQUENCE},
    [PACK_HOST_START] = {"pack.host.start", "", "tokens"},
    [PACK_HOST_BEGIN] = {"pack.host.begin", "prompt max_tokens", "budget capacity past active"},
    [PACK_HOST_ZEROS] = {"pack.host.zeros", "capacity", "value"},
    [PACK_HOST_TOKENS] = {"pack.host.tokens", SEQUENCE, "value", "token_ids"},
    [PACK_HOST_SEGMENTS] = {"pack.host.segments", SEQUENCE, "value"},
    [PACK_HOST_MASK] = {"pack.host.mask", SEQUENCE, "value", "attention_mask"},
    [PACK_HOST_POSITIONS] = {"pack.host.positions", SEQUENCE, "value", "position_ids"},
    [PACK_HOST_PAST_LENGTH] = {"pack.host.past_length", SEQUENCE, "value"},
    [PACK_HOST_TOTAL_LENGTH] = {"pack.host.total_length", SEQUENCE, "value"},
    [PACK_HOST_LAST_POSITION] = {"pack.host.last_position", SEQUENCE, "value"},
    [PACK_HOST_CAST] = {"pack.host.cast", "input", "value"},
    [PACK_HOST_LOG_MEL] = {"pack.host.log_mel", "encoded", "value"},
    [PACK_HOST_PIXELS] = {"pack.host.pixels", "encoded prompt", "pixels sizes positions"},
    [PACK_HOST_FEATURES] = {"pack.host.features", "input past", "value"},
    [PACK_HOST_GRID_POSITIONS] = {"pack.host.grid_positions", "input past", "value"},
    [PACK_HOST_SAMPLE] = {"pack.host.sample", "logits step seed temperature top_k top_p min_p",
                          "token"},
    [PACK_HOST_END_TEST] = {"pack.host.end_test", "token eos_ids eos_lengths", "active"},
    [PACK_HOST_ADVANCE] = {"pack.host.advance", SEQUENCE " token", SEQUENCE},
    [PACK_HOST_EXTEND] = {"pack.host.extend", SEQUENCE " token", SEQUENCE},
};

const struct pack_builtin_spec *pack_builtin_spec(enum pack_builtin_kind kind)
{
    return &specs[kind];
}

enum pack_builtin_kind pack_builtin_named(const char *abi, const char *version)
{
    for (int kind = 0; kind < PACK_BUILTIN_COUNT && pack_streq(version, "1"); kind++) {
        if (!pack_builtin_is_host_step(kind) && pack_streq(abi, specs[kind].abi))
            return kind;
    }
    return PACK_BUILTIN_NONE;
}

bool pack_builtin_is_host_step(enum pack_builtin_kind kind)
{
    return specs[kind].outputs != NULL;
}
