/* What a runtime offers, as stated with `--target`. */
#ifndef PACK_CHECK_TARGET_H
#define PACK_CHECK_TARGET_H

#include "base/str.h"

/* Each part is zero or NULL unless stated. */
struct pack_target {
    const char *name;
    const char *ort_version, *genai_version;
    int64_t max_ir_version, max_opset;
    const struct pack_strings *domains, *capabilities, *builtins;
};

/* Adds `ort=V`, `genai=V` or a JSON file to a target that starts zeroed. */
enum pack_status pack_target_add(struct pack_arena *arena, struct pack_target *target,
                                 const char *text, struct pack_error *error) PACK_MUST_USE;

#endif
