/* What the image and audio preprocessing programs share. */
#ifndef PACK_RUN_MEDIA_PROGRAM_H
#define PACK_RUN_MEDIA_PROGRAM_H

#include "run/builtin.h"

/* Gives the file on the port `encoded`. `program` is the pack's of that `kind`, or NULL. A
 * transform that is not among the space-separated `known_ops` is refused. */
enum pack_status pack_media_begin(struct pack_call *call, const char *kind, const char *known_ops,
                                  const struct pack_preprocessing *program,
                                  struct pack_slice *out_encoded) PACK_MUST_USE;

/* The first transform that is one of the space-separated `ops`, or NULL. */
const struct pack_media_step *pack_media_transform(const struct pack_preprocessing *program,
                                                   const char *ops);

/* Creates the tensor of one of the program's outputs, in its dtype, on the port that defines its
 * name. The tensor is borrowed, for the caller to fill. */
enum pack_status pack_media_output(struct pack_call *call, const struct pack_media_result *output,
                                   int rank, const int64_t *dims,
                                   struct pack_tensor **out_tensor) PACK_MUST_USE;

#endif
