/* New values, written in the manner of the document that they go into. */
#ifndef PACK_EDIT_EMIT_H
#define PACK_EDIT_EMIT_H

#include "edit/source.h"

/* "key: value" for a key that stands in `column`. What does not fit on a line is spread over
 * several: as a block, unless the entry goes into brackets. */
const char *pack_emit_entry(struct pack_arena *arena, const struct pack_source_text *source,
                            const struct pack_node *key, const struct pack_node *value,
                            size_t column, bool in_flow);

const char *pack_emit_string(struct pack_arena *arena, const struct pack_source_text *source,
                             const char *text);

/* The text in double quotes, as both YAML and JSON read it. */
const char *pack_emit_quoted(struct pack_arena *arena, const char *text);

/* The value on one line, as YAML. */
const char *pack_emit_flow(struct pack_arena *arena, const struct pack_node *value);

#endif
