/* `genai_config.json`, as ONNX Runtime GenAI reads it. Nothing here judges the file, or opens what
 * it names: resolve a name with pack_file_find(config->directory, name.text). */
#ifndef PACK_FORMAT_GENAI_CONFIG_H
#define PACK_FORMAT_GENAI_CONFIG_H

#include "doc/document.h"

#define PACK_MAX_GENAI_CONFIG_BYTES (1u << 20) /* bytes of `genai_config.json` */
#define PACK_MAX_GENAI_STAGES 256              /* stages of a pipeline in `genai_config.json` */

/* What `model.type` makes the runtime load. */
enum pack_genai_kind {
    PACK_GENAI_UNKNOWN,
    PACK_GENAI_TEXT,            /* a decoder that is fed token ids */
    PACK_GENAI_COMBINED,        /* the same, with keys and values in one tensor */
    PACK_GENAI_CONVOLUTION,     /* the same, with the layers of `layer_types` */
    PACK_GENAI_VISION,          /* vision, embedding and decoder */
    PACK_GENAI_VISION_SPEECH,   /* those and, unless it is switched off, speech */
    PACK_GENAI_SPEECH,          /* speech, embedding and decoder */
    PACK_GENAI_PIPELINE,        /* the stages of `decoder.pipeline` */
    PACK_GENAI_ENCODER_DECODER, /* encoder and decoder */
    PACK_GENAI_TRANSDUCER,      /* encoder, decoder and joiner, or the graphs of `moonshine` */
};

/* A file that goes with a graph. */
struct pack_genai_support {
    const char *key; /* config_filename, adapter_filename, data_file or external_data_file */
    struct pack_name name;
    bool implied; /* a default, which the config does not spell out */
};

/* A graph that the config names: that of a section, or of one stage of a section's pipeline. */
struct pack_genai_graph {
    const char *section; /* the key under `model`: decoder, vision, draft, ... */
    const char *stage;   /* NULL for the section's own graph */
    const char *role;    /* as `pack components` words it */
    struct pack_name filename;
    const struct pack_node *node; /* the section or the stage */
    bool loaded;                  /* by this `model.type` */
    PACK_VEC(struct pack_genai_support) support;
};

struct pack_genai_config {
    struct pack_file *file, *directory;
    struct pack_slice text;
    struct pack_json_oddities oddities; /* where standard JSON and the runtime part ways */
    struct pack_problem problem;

    /* The rest is empty when there is a problem. As in the runtime, a repeated key keeps its last
     * scalar, and its lists or objects are joined; `repeats` holds each later key. */
    const struct pack_node *root, *model, *decoder;
    const char *decoder_key; /* under which `model` has `decoder` */
    PACK_VEC(const struct pack_node *) repeats;
    struct pack_name type;
    enum pack_genai_kind kind;
    const char *sections;                     /* whose graphs the type loads, separated by spaces */
    PACK_VEC(struct pack_genai_graph) graphs; /* the decoder's first; stages in run order */

    /* The runtime loads `model.draft` from a copy of the config in which that is the decoder. This
     * is that copy, or NULL. */
    const struct pack_genai_config *draft;
};

/* Read once per file, into the store's arena; never NULL. */
const struct pack_genai_config *pack_genai_read(struct pack_file *file);

/* Fills in all that follows from the tree; for a copy of a config that is given another. */
void pack_genai_config_set(struct pack_arena *arena, struct pack_genai_config *config,
                           const struct pack_node *root);

/* The section's own graph, or NULL if it names none. */
const struct pack_genai_graph *pack_genai_graph_of(const struct pack_genai_config *config,
                                                   const char *section);

/* The stages of a section's pipeline as one map, in run order; NULL if there are none. */
const struct pack_node *pack_genai_stages(struct pack_arena *arena,
                                          const struct pack_node *section);

/* An integer field as the runtime reads it: `4096.0` will do, and it must fit 32 bits. */
int64_t pack_genai_int(const struct pack_node *node, int64_t fallback);

/* Whether the decoder reads a sequence of text and keeps a cache, as all but speech and
 * translation models do. */
bool pack_genai_is_causal(const struct pack_genai_config *config);

bool pack_genai_is_multimodal(const struct pack_genai_config *config);
bool pack_genai_is_paged(const struct pack_genai_config *config);

/* Whether the type gives each token three positions: time, height and width. */
bool pack_genai_has_3d_positions(const struct pack_genai_config *config);

/* The same, or it is the text model of such a type, which is fed as many as its graph takes. */
bool pack_genai_allows_3d_positions(const struct pack_genai_config *config);

#endif
