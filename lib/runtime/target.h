/* What a runtime offers, as the user states it in a target. */
#ifndef PACK_RUNTIME_TARGET_H
#define PACK_RUNTIME_TARGET_H

#include "base/str.h"
#include "runtime/ort.h"

/* Each part is zero or NULL unless stated. */
struct pack_target {
    const char *name;
    int32_t ort, genai;     /* releases */
    const char *onnx_genai; /* its version, such as "0.1.0.dev6" */
    enum pack_provider provider;
    int64_t max_ir_version, max_opset; /* in place of those of `ort` */
    bool is_own_runner;                /* `pack-run`: the pack must be one that `run` can run */
    const struct pack_strings *domains, *capabilities, *builtins;
};

/* Adds `ort=V`, `genai=V`, `onnx-genai=V`, `provider=P`, `pack-run` or a JSON file to a target that
 * starts zeroed. */
enum pack_status pack_target_add(struct pack_arena *arena, struct pack_target *target,
                                 const char *text, struct pack_error *error) PACK_MUST_USE;

/* The release to judge by: the target's, else the newest that is known. `target` may be NULL. */
int32_t pack_target_ort(const struct pack_target *target);
int32_t pack_target_genai(const struct pack_target *target);

/* Whether the target is later than the tables, so that what they lack may exist. */
bool pack_target_is_past_ort(const struct pack_target *target);
bool pack_target_is_past_genai(const struct pack_target *target);

#endif
