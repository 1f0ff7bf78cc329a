/* Building and printing JSON with jansson. A NULL value means that jansson ran out of memory, and
 * unwinds. Attach a new container before filling it, so that the arena already owns it. */
#ifndef PACK_RENDER_JSON_H
#define PACK_RENDER_JSON_H

#include <jansson.h>
#include <stdio.h>

#include "base/str.h"

/* Each takes the reference to `value` and returns it, borrowed. */
json_t *pack_json_own(struct pack_arena *arena, json_t *value);
json_t *pack_json_set(struct pack_arena *arena, json_t *object, const char *key, json_t *value);
json_t *pack_json_append(struct pack_arena *arena, json_t *array, json_t *value);

/* Invalid UTF-8 becomes U+FFFD, in keys too. NULL text gives null. */
json_t *pack_json_string(struct pack_arena *arena, const char *text);
json_t *pack_json_bytes(struct pack_arena *arena, struct pack_slice text);

/* pack_json_set() for the commonest values. */
void pack_json_set_text(struct pack_arena *arena, json_t *object, const char *key,
                        const char *text);
void pack_json_set_count(struct pack_arena *arena, json_t *object, const char *key, uint64_t count);
void pack_json_set_strings(struct pack_arena *arena, json_t *object, const char *key,
                           const struct pack_strings *texts);

/* With a final newline. Write errors stay on the stream. */
void pack_json_print(struct pack_arena *arena, FILE *out, const json_t *value);

#endif
