/* A processor config of ONNX Runtime GenAI: a list of transforms, each of which takes the tensor
 * that the one before it gave. */
#ifndef PACK_FORMAT_PROCESSOR_TRANSFORMS_H
#define PACK_FORMAT_PROCESSOR_TRANSFORMS_H

#include "doc/document.h"

enum pack_medium {
    PACK_MEDIUM_IMAGE,
    PACK_MEDIUM_AUDIO,
};

enum pack_transform_kind {
    PACK_TRANSFORM_DECODE_IMAGE,
    PACK_TRANSFORM_SWAP_CHANNELS,
    PACK_TRANSFORM_RESIZE,
    PACK_TRANSFORM_CENTER_CROP,
    PACK_TRANSFORM_RESCALE,
    PACK_TRANSFORM_NORMALIZE,
    PACK_TRANSFORM_PERMUTE,
    PACK_TRANSFORM_PATCH,
    PACK_TRANSFORM_PHI3_CROPS,
    PACK_TRANSFORM_DECODE_AUDIO,
    PACK_TRANSFORM_STFT,
    PACK_TRANSFORM_LOG_MEL,
    PACK_TRANSFORM_OTHER, /* the runtime has it, and what it gives is not known here */
};

struct pack_transform {
    enum pack_transform_kind kind;
    struct pack_name type;
    const struct pack_node *attributes; /* a map, or NULL */
};

struct pack_transforms {
    struct pack_problem problem; /* why the runtime would not load the file */
    struct pack_transform *items;
    size_t count, capacity;
    /* The first transform that is PACK_TRANSFORM_OTHER or names its own inputs; or NULL. */
    const struct pack_transform *opaque;
};

struct pack_transforms pack_transforms_read(struct pack_arena *arena, struct pack_file *file,
                                            enum pack_medium medium);

/* An attribute as it is stated, else the runtime's default. `index` is 0 unless it is a list. */
double pack_transform_real(const struct pack_transform *transform, const char *key, size_t index);
int64_t pack_transform_int(const struct pack_transform *transform, const char *key);

/* NULL unless it is stated. */
const char *pack_transform_word(const struct pack_transform *transform, const char *key);

/* The place of an attribute's value, else of the transform's type. */
struct pack_span pack_transform_span(const struct pack_transform *transform, const char *key);

#endif
