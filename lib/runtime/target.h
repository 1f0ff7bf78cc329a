/* What a runtime offers, as stated with `--target`. */
#ifndef PACK_RUNTIME_TARGET_H
#define PACK_RUNTIME_TARGET_H

#include "base/str.h"

/* Each part is zero or NULL unless stated. */
struct pack_target {
    const char *name;
    const char *ort_version, *genai_version;
    int64_t max_ir_version, max_opset;
    bool limits_are_floors; /* the release may accept more than those two */
    const struct pack_strings *domains, *capabilities, *builtins;
};

/* Adds `ort=V`, `genai=V` or a JSON file to a target that starts zeroed. */
enum pack_status pack_target_add(struct pack_arena *arena, struct pack_target *target,
                                 const char *text, struct pack_error *error) PACK_MUST_USE;

/* Orders releases such as "0.11" and "0.11.3" by their numbers; a missing number is 0. */
int pack_release_compare(const char *left, const char *right);

/* The first release of ONNX Runtime that loads this IR version and `ai.onnx` opset, or the oldest
 * that is known. NULL if none is known to. */
const char *pack_lowest_ort_release(struct pack_arena *arena, int64_t ir_version, int64_t opset);

#endif
