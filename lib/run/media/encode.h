/* Outputs as files. Encoding follows the run and never changes a tensor. */
#ifndef PACK_RUN_MEDIA_ENCODE_H
#define PACK_RUN_MEDIA_ENCODE_H

#include "program/program.h"
#include "run/tensor.h"

/* Encodes one request's tensor as PNG or WAV, as its output's role and media ask.
 * `out_extension` is "png" or "wav", or NULL when the output is only a tensor. A failure says why
 * the tensor cannot be what its role claims. */
enum pack_status pack_encode_media(struct pack_arena *arena, const struct pack_output *output,
                                   const struct pack_tensor *tensor, struct pack_slice *out_bytes,
                                   const char **out_extension,
                                   struct pack_error *error) PACK_MUST_USE;

#endif
