/* An image as a lowered vision-language model sees it. */
#ifndef PACK_RUN_MEDIA_IMAGE_STEPS_H
#define PACK_RUN_MEDIA_IMAGE_STEPS_H

#include "format/processor/image.h"
#include "media/image.h"
#include "program/program.h"

struct pack_seen_image {
    const struct pack_image_processor *processor;
    struct pack_image image;
    struct pack_image_plan plan;
};

/* Decodes the file, and works out what the program's processor makes of it. */
enum pack_status pack_image_see(struct pack_arena *arena, const struct pack_program *program,
                                struct pack_slice file, struct pack_seen_image *out_seen,
                                struct pack_error *error) PACK_MUST_USE;

#endif
