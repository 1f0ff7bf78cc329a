/* The file names of Optimum and transformers.js: a role, then a precision. */
#ifndef PACK_FORMAT_HF_EXPORT_H
#define PACK_FORMAT_HF_EXPORT_H

#include "store/store.h"

#define PACK_OPTIMUM_CHUNKS 100 /* data files that transformers.js fetches at most */

enum pack_export_role {
    PACK_EXPORT_MODEL, /* a whole model in one graph */
    PACK_EXPORT_ENCODER,
    PACK_EXPORT_MERGED_DECODER,
    PACK_EXPORT_LATER_DECODER, /* `decoder_with_past_model`, for every step but the first */
    PACK_EXPORT_FIRST_DECODER,
    PACK_EXPORT_EMBEDDING,
    PACK_EXPORT_VISION,
    PACK_EXPORT_AUDIO,
    PACK_EXPORT_OTHER, /* also the number of those above */
};

/* `decoder_model_merged`, for instance. */
const char *pack_export_stem(enum pack_export_role role);
enum pack_export_role pack_export_role(const struct pack_file *graph);

/* The graphs that a loader opens together. Each is NULL if the folder has none in that role. */
struct pack_export_graphs {
    struct pack_file *graphs[PACK_EXPORT_OTHER];
};

/* The partners of `graph`, itself included: for each role, the file beside it at its precision.
 * Precisions may be mixed, so failing that it is the one at full precision, or else the first. A
 * whole model has no partners, and the decoders all have one precision. */
struct pack_export_graphs pack_export_of(struct pack_file *graph);

/* A graph's stem without its precision: `model` for `model_q4f16`. */
const char *pack_optimum_base(struct pack_arena *arena, const char *stem);

/* The name under which those loaders fetch a chunk of external data, counting from 0. */
const char *pack_optimum_chunk(struct pack_arena *arena, const char *graph_name, int index);

#endif
