/* The low-rank factors of a LoRA adapter, by weight key, whatever their encoding. */
#ifndef PACK_FORMAT_WEIGHTS_LORA_H
#define PACK_FORMAT_WEIGHTS_LORA_H

#include "format/weights/safetensors.h"

/* Validation reads a JSON adapter up to this size even when it is not deep. */
#define PACK_JSON_ADAPTER_ALWAYS_READ (UINT64_C(4) << 20)

/* Both are row-major. Shapes: [rank, in] for A, [out, rank] for B. */
enum pack_factor_side {
    PACK_FACTOR_A,
    PACK_FACTOR_B,
    PACK_FACTOR_SIDES
};

struct pack_factor {
    bool present;
    uint64_t count;                          /* of its numbers */
    const float *values;                     /* with PACK_FACTOR_VALUES */
    const struct pack_stored_tensor *tensor; /* in safetensors; NULL in JSON */
    struct pack_span span;
    double sum, weighted_sum, magnitude; /* with PACK_FACTOR_SUMS: enough to compare encodings */
};

/* How much of the numbers to read. */
enum pack_factor_depth {
    PACK_FACTOR_SHAPES,
    PACK_FACTOR_SUMS,   /* in constant memory; not finite if a number is not */
    PACK_FACTOR_VALUES, /* as float32 */
};

struct pack_factor_pair {
    const char *key; /* as the file spells it, without `.lora_A.weight` */
    struct pack_factor sides[PACK_FACTOR_SIDES];
};

struct pack_factors {
    struct pack_file *file;
    struct pack_problem problem;
    PACK_VEC(struct pack_factor_pair *) pairs; /* in file order */
    struct pack_strings others;                /* tensors that are no factor */
    struct pack_map index;
    struct pack_map tails; /* of safetensors: what follows each dot of a key */
};

/* Both allocate in `arena`, and never return NULL. */
const struct pack_factors *pack_factors_from_safetensors(struct pack_arena *arena,
                                                         struct pack_file *file,
                                                         enum pack_factor_depth depth);
const struct pack_factors *pack_factors_from_json(struct pack_arena *arena, struct pack_file *file,
                                                  enum pack_factor_depth depth);

/* Whether a JSON file starts and ends as an object does: a cheap sign that it has not been cut. */
bool pack_factors_look_whole(struct pack_stream *stream);

/* The pair with that key. Failing that, in safetensors, the only one whose key ends in a dot and
 * `weight_key`, as PEFT's `base_model.model.` prefix makes it. Else NULL. */
const struct pack_factor_pair *pack_factors_find(const struct pack_factors *factors,
                                                 const char *weight_key);

/* Whether two factors, read with their sums, hold the same numbers once `right` is multiplied by
 * `ratio`, but for the rounding of a 16-bit encoding. */
bool pack_factor_agrees(const struct pack_factor *left, const struct pack_factor *right,
                        double ratio);

#endif
