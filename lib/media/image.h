/* 8-bit RGB images: files, filtering, and the geometry that a preprocessing program asks for. */
#ifndef PACK_MEDIA_IMAGE_H
#define PACK_MEDIA_IMAGE_H

#include "doc/node.h"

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

struct pack_tile {
    const struct pack_image *image;
    int64_t left, top;
    struct pack_image_size content; /* the part that is not padding */
};

struct pack_tiles {
    struct pack_tile *items;
    size_t count, capacity;
    struct pack_image_size size;        /* of each */
    struct pack_image_size transformed; /* of the image that was cut */
};

/* Applies the transforms `resize` and `tile`; either may be NULL. With neither, the image is
 * stretched to `fixed`, where that is known. */
enum pack_status pack_image_tile(struct pack_arena *arena, const struct pack_image *image,
                                 const struct pack_node *resize, const struct pack_node *tile,
                                 struct pack_image_size fixed, struct pack_tiles *out_tiles,
                                 struct pack_error *error) PACK_MUST_USE;

#endif
