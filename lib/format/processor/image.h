/* What an image processor gives for an image of a certain size. Nothing here touches pixels. */
#ifndef PACK_FORMAT_PROCESSOR_IMAGE_H
#define PACK_FORMAT_PROCESSOR_IMAGE_H

#include "base/type.h"
#include "format/genai/config.h"
#include "format/processor/transforms.h"

#define PACK_PHI3_CROP 336 /* pixels along a side */
#define PACK_PHI3_CROPS 16 /* the runtime ignores `num_crops` */

enum pack_vision_family {
    PACK_VISION_OTHER,
    PACK_VISION_PHI3,
    PACK_VISION_GEMMA3,
    PACK_VISION_QWEN,
};

/* How a family puts an image in a prompt. A marker starts with `opening`, and is replaced by
 * `before`, the image's tokens and `after`. */
struct pack_image_marking {
    const char *marker, *opening, *closing;
    const char *before, *token, *after; /* without a `token`, the ids are -1 */
};

struct pack_image_processor {
    struct pack_file *file; /* may be missing, and then the transforms have a problem */
    enum pack_vision_family family;
    struct pack_transforms transforms;
    const struct pack_image_marking *marking; /* all NULL for PACK_VISION_OTHER */
    const char *sizes_key;                    /* of the vision input that takes a plan's `sizes` */

    /* Of the Qwen family, from `genai_config.json`. */
    int64_t patch_size, merge_size; /* pixels along a patch; patches along a token */
    int64_t image_token;            /* PACK_UNKNOWN if the runtime cannot find an image's tokens */
};

/* The processor of the config's `vision` section; NULL if the runtime loads none. */
const struct pack_image_processor *
pack_image_processor_read(struct pack_arena *arena, const struct pack_genai_config *config);

/* The tensor between two transforms. A file has rank 1, and an image is [height, width, 3]. */
struct pack_image_shape {
    enum pack_dtype dtype;
    int rank;
    int64_t dims[5];
    int64_t height, width; /* in pixels, of the image that it holds */
};

/* Whether it is [height, width, 3]. */
bool pack_image_shape_is_plain(const struct pack_image_shape *shape);

/* Turns `shape` into what the transform makes of it. */
bool pack_transform_shape(struct pack_arena *arena, const struct pack_transform *transform,
                          struct pack_image_shape *shape, struct pack_problem *problem);

/* The size that Phi-3-V scales an image to, before it is padded to whole crops. */
void pack_phi3_fit(int64_t *height, int64_t *width);

struct pack_image_plan {
    struct pack_problem problem;
    struct pack_image_shape pixels; /* as the vision graph gets them */
    bool cuts_patches;              /* no transform does, so the runtime itself does */
    int64_t grid[2];                /* of the Qwen family: rows and columns of patches */
    int64_t tokens;                 /* that stand for the image in the prompt */

    /* One row: the frames, rows and columns of the grid; or the height and width. */
    int64_t sizes[3], size_count;
};

struct pack_image_plan pack_image_plan(struct pack_arena *arena,
                                       const struct pack_image_processor *processor, int64_t height,
                                       int64_t width);

#endif
