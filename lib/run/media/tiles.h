/* The geometry that a workflow's preprocessing asks of an image. */
#ifndef PACK_RUN_MEDIA_TILES_H
#define PACK_RUN_MEDIA_TILES_H

#include "media/image.h"
#include "program/preprocessing.h"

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
                                 const struct pack_media_step *resize,
                                 const struct pack_media_step *tile, struct pack_image_size fixed,
                                 struct pack_tiles *out_tiles,
                                 struct pack_error *error) PACK_MUST_USE;

#endif
