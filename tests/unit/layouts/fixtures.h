/* Small packs of every layout. */
#ifndef PACK_TESTS_LAYOUTS_FIXTURES_H
#define PACK_TESTS_LAYOUTS_FIXTURES_H

#include "support/findings.h"

#define TOKEN_SET "dd_metastate_Llm_Token_aie2_token_modellayers.0input_layernorm"
#define VISION_SET "dd_metastate_Llm_Vision_Vision_node_conv3d"
#define DIGEST "4d7a214614ab2935c943f9e0ff69d22eadbb8f32b1258daaa5e2ca24d17e2393"

enum graph_kind {
    DECODER,
    EMBEDDER,
    VISION,
    NPU_VISION,
    DISPATCHER,
    PLAIN
};

/* `data` lists the files of its external tensors, 16 bytes each, separated by spaces; or is NULL.
 * They are written too. */
void write_graph(const char *pack, const char *name, enum graph_kind kind, const char *data);

/* A `.state` with one span of constants, and the three files it names. */
void write_set(const char *pack, const char *stem, uint64_t size);
void write_state(const char *pack, const char *stem, uint64_t size, uint64_t span_end);

/* One `I8` tensor of two tiles. */
void write_tensors(const char *pack, const char *name, const char *tensor, unsigned tile);

/* For the graph that DECODER gives. */
void write_genai_pack(const char *pack, const char *folder);

void write_pointer(const char *pack, const char *name, uint64_t size);

/* A line for each component, strays included: "name role form status[ variant]". */
const char *listing(const char *pack);

const struct pack_component *component_named(const char *pack, const char *name);

/* An array of a component, separated by spaces. */
const char *words(const char *const *texts);

#endif
