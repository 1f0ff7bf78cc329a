/* A prompt with places for the tokens of an image. */
#ifndef PACK_RUN_MEDIA_IMAGE_PROMPT_H
#define PACK_RUN_MEDIA_IMAGE_PROMPT_H

#include "run/request/prompt.h"

/* As pack_prompt_encode(), for a program that takes the request's image. The image goes where the
 * text has its family's marker, or else in front of the text. */
enum pack_status pack_image_prompt_encode(const struct pack_prompter *prompter,
                                          struct pack_slice text, struct pack_ids *ids,
                                          struct pack_error *error) PACK_MUST_USE;

#endif
