/* What the parts of pack_lower_genai() share. */
#ifndef PACK_LOWER_GENAI_GENAI_H
#define PACK_LOWER_GENAI_GENAI_H

#include "format/genai/ports.h"
#include "lower/generator.h"

struct pack_genai_lowering {
    const struct pack_loaded_unit *loaded;
    const struct pack_genai_config *config;
    struct pack_program_builder *builder;
    struct pack_generator generator;
    bool sees_image;
    bool *opened;          /* parallel to the config's graphs: whether it has a wiring */
    struct pack_map named; /* the paths of the graphs that a component is named after */
};

struct pack_wiring pack_genai_open_entry(struct pack_genai_lowering *lowering,
                                         const struct pack_genai_graph *entry);

/* The wiring of a section's own graph. A section that names none is an obstacle. */
struct pack_wiring pack_genai_open(struct pack_genai_lowering *lowering, const char *section);

/* Feeds the input that a key of the section names, in `rank` axes. */
void pack_genai_feed(const struct pack_genai_lowering *lowering, struct pack_wiring *wiring,
                     const char *section, const char *key, enum pack_builtin_kind step, int rank);

/* Feeds tokens, masks, positions and lengths to a decoder, or a stage of one. */
void pack_genai_feed_decoder(const struct pack_genai_lowering *lowering,
                             struct pack_wiring *decoder);

/* The integer at a path of the config. If it is absent, it is `fallback`, placed at its section. */
struct pack_size pack_genai_size(const struct pack_genai_config *config, const char *path,
                                 int64_t fallback);

/* Fills in the sizes of the geometry. */
void pack_genai_describe(const struct pack_genai_lowering *lowering);

/* Describes the states that a graph of the decoder takes. */
void pack_genai_describe_states(const struct pack_genai_lowering *lowering,
                                const struct pack_graph *graph);

/* Wires the stages of `decoder.pipeline`. */
void pack_genai_lower_pipeline(struct pack_genai_lowering *lowering);

/* Adds the encoder of a speech or translation model, and wires the decoder to it. */
void pack_genai_lower_encoder(struct pack_genai_lowering *lowering);

/* Adds the image and the vision graph, and wires the embedding graph and the decoder to them. */
void pack_genai_lower_vision(struct pack_genai_lowering *lowering);

#endif
