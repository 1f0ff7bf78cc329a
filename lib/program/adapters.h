/* The LoRA adapters that a document declares. An absent rank is PACK_UNKNOWN, an absent alpha NAN.
 */
#ifndef PACK_PROGRAM_ADAPTERS_H
#define PACK_PROGRAM_ADAPTERS_H

#include "base/map.h"
#include "base/type.h"
#include "doc/node.h"

struct pack_lora_target {
    struct pack_name id, component, initializer, node_name, output_name, activation_dtype;
    int64_t input_features, output_features, rank;
    double alpha;
    int64_t slice_offset, slice_width; /* 0 and `output_features` without a slice */
    const struct pack_node *node;
};

/* One of the alternative encodings of an adapter's factors. */
struct pack_lora_encoding {
    struct pack_name location, config_location, loader;
    const char *format; /* json, hf_peft, safetensors, ort_genai or gguf */
    bool baked;         /* alpha / rank is already in the numbers */
    const struct pack_node *node;
};

struct pack_lora_binding {
    struct pack_name target_id, weight_key;
    const struct pack_lora_target *target; /* NULL if there is none of that id */
    int64_t rank;                          /* its own, else the adapter's */
    double alpha;
    const struct pack_node *node;
};

struct pack_lora {
    struct pack_name name, dtype;
    int64_t index, rank;
    double alpha;
    PACK_VEC(struct pack_lora_encoding) encodings;
    PACK_VEC(struct pack_lora_binding) bindings;
    const struct pack_node *node;
};

struct pack_adapters {
    PACK_VEC(struct pack_lora_target) targets;
    PACK_VEC(struct pack_lora) loras;
    struct pack_map target_index;
    struct pack_name segments, counts, scales, active; /* the selection's inputs */
    int64_t max_adapters;
    const struct pack_node *node;
};

#endif
