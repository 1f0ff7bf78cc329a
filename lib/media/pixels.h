/* The pixel values that an image processor makes of an image. */
#ifndef PACK_MEDIA_PIXELS_H
#define PACK_MEDIA_PIXELS_H

#include "format/processor/image.h"
#include "media/image.h"

/* As many values as the plan's `pixels` hold. The plan is for this image, and has no problem. */
enum pack_status pack_pixels_compute(struct pack_arena *arena,
                                     const struct pack_image_processor *processor,
                                     const struct pack_image_plan *plan,
                                     const struct pack_image *image, const float **out_values,
                                     struct pack_error *error) PACK_MUST_USE;

#endif
