/* The text transforms of a speech prompt. */
#ifndef PACK_MEDIA_SPEECH_TEXT_H
#define PACK_MEDIA_SPEECH_TEXT_H

#include "doc/node.h"

/* Replaces `*text` with the result of one transform. */
enum pack_status pack_speech_transform(struct pack_arena *arena, const struct pack_node *transform,
                                       const char **text, struct pack_error *error) PACK_MUST_USE;

/* The text of a field of the assembler's document, or `fallback`. */
const char *pack_speech_field(const struct pack_node *node, const char *key, const char *fallback);

#endif
