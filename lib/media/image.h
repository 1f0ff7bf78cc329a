/* 8-bit RGB images: files and filtering. */
#ifndef PACK_MEDIA_IMAGE_H
#define PACK_MEDIA_IMAGE_H

#include "base/str.h"

struct pack_image_size {
    int64_t width, height;
};

struct pack_image {
    struct pack_image_size size;
    uint8_t *rgb; /* row by row */
};

enum pack_resampling {
    PACK_FILTER_BILINEAR,
    PACK_FILTER_BICUBIC,
    PACK_FILTER_LANCZOS3,
};

/* A black image, unless the size is empty or beyond the limits. */
enum pack_status pack_image_create(struct pack_arena *arena, struct pack_image_size size,
                                   struct pack_image *out_image,
                                   struct pack_error *error) PACK_MUST_USE;

/* PNG or JPEG. Alpha is dropped. */
enum pack_status pack_image_decode(struct pack_arena *arena, struct pack_slice file,
                                   struct pack_image *out_image,
                                   struct pack_error *error) PACK_MUST_USE;
enum pack_status pack_image_encode_png(struct pack_arena *arena, const struct pack_image *image,
                                       struct pack_slice *out_file,
                                       struct pack_error *error) PACK_MUST_USE;

/* Scales [height, width, 3] values as Pillow does: first across, then down, and with `bytes`
 * rounding to 8 bits after each. */
float *pack_image_resample(struct pack_arena *arena, const float *rgb, struct pack_image_size from,
                           struct pack_image_size to, enum pack_resampling filter, bool bytes);

/* Scales `source` to `size`, rounding once, and draws it on `canvas` at (left, top), clipping what
 * falls outside. */
void pack_image_draw(struct pack_arena *arena, const struct pack_image *source,
                     struct pack_image_size size, enum pack_resampling filter,
                     struct pack_image *canvas, int64_t left, int64_t top);

#endif
