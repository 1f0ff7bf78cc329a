/* What the image and audio preprocessing programs share. */
#ifndef PACK_RUN_MEDIA_PROGRAM_H
#define PACK_RUN_MEDIA_PROGRAM_H

#include "run/builtin.h"

/* The pack's program of that kind, and the file on the port `encoded`. A transform that is not
 * among the space-separated `known_ops` is refused. */
enum pack_status pack_media_begin(struct pack_call *call, const char *kind, const char *known_ops,
                                  const struct pack_node **out_program,
                                  struct pack_slice *out_encoded) PACK_MUST_USE;

/* The first item of the program's `list` whose `key` is one of the space-separated `words`. */
const struct pack_node *pack_media_find(const struct pack_node *program, const char *list,
                                        const char *key, const char *words);

/* A field's text, or `fallback`. */
const char *pack_media_text(const struct pack_node *node, const char *key, const char *fallback);

/* Creates the tensor of one of the program's outputs, in its dtype, on the port that defines its
 * name. The tensor is borrowed, for the caller to fill. */
enum pack_status pack_media_output(struct pack_call *call, const struct pack_node *output, int rank,
                                   const int64_t *dims,
                                   struct pack_tensor **out_tensor) PACK_MUST_USE;

#endif
