/* What the image and audio built-ins of a workflow are to do: transforms, and the tensors to give.
 */
#ifndef PACK_PROGRAM_PREPROCESSING_H
#define PACK_PROGRAM_PREPROCESSING_H

#include <math.h>

#include "base/type.h"
#include "base/vec.h"

/* The settings of a transform, under their keys in the metadata. */
/* clang-format off */
#define PACK_TRANSFORM_WORDS(X) \
    X(op) X(mode) X(interpolation) X(thumbnail_interpolation) X(thumbnail_order) X(patch_order) \
    X(channel_order) X(temporal_order) X(coordinate_order) X(window) X(mel_scale)
#define PACK_TRANSFORM_NUMBERS(X) \
    X(size_multiple) X(min_pixels) X(max_pixels) X(max_patches) X(pooling_kernel_size) X(tile_size) \
    X(max_tiles) X(canvas_pad_value) X(mask_patch_size) X(patch_size) X(temporal_patch_size) \
    X(merge_size) X(scale) X(pad_value) X(target_length) X(sample_rate) X(channels) X(n_fft) \
    X(win_length) X(hop_length) X(num_mel_bins)
/* clang-format on */

/* An absent word is NULL, and an absent number NAN. */
struct pack_media_step {
#define X(key) const char *key;
    PACK_TRANSFORM_WORDS(X)
#undef X
#define X(key) double key;
    PACK_TRANSFORM_NUMBERS(X)
#undef X
    double width, height;
    double mean[3], std[3]; /* by channel; 0 and 1 if absent */
    bool include_thumbnail;
};

/* A setting of a transform, which may be NULL, or else the fallback. */
#define PACK_WORD_OR(transform, key, fallback)                                                     \
    ((transform) && (transform)->key ? (transform)->key : (fallback))
#define PACK_NUMBER_OR(transform, key, fallback)                                                   \
    ((transform) && !isnan((transform)->key) ? (transform)->key : (fallback))
#define PACK_COUNT_OR(transform, key, fallback)                                                    \
    ((int64_t)fmin(PACK_NUMBER_OR(transform, key, (double)(fallback)), 0x1p53))

struct pack_media_result {
    const char *name, *content;
    enum pack_dtype dtype;
    struct pack_type type; /* of its contract */
    const struct pack_contract *contract;
    double pad_value; /* or NAN */
};

struct pack_preprocessing {
    PACK_VEC(struct pack_media_step) transforms;
    PACK_VEC(struct pack_media_result) results;
};

#endif
