/* The text of a YAML or JSON document: what lies around and between the nodes of its tree. Places
 * are byte offsets. */
#ifndef PACK_EDIT_SOURCE_H
#define PACK_EDIT_SOURCE_H

#include "doc/node.h"

struct pack_offsets {
    size_t *items;
    size_t count, capacity;
};

/* `text` is followed by a NUL. */
struct pack_source_text {
    const char *file;
    struct pack_slice text;
    const char *newline; /* as the file has it */
    bool is_json;
};

struct pack_source_text pack_source_of(const char *file, struct pack_slice text);

size_t pack_source_line_start(const struct pack_source_text *source, size_t at);
/* Before its break. */
size_t pack_source_line_end(const struct pack_source_text *source, size_t at);
size_t pack_source_next_line(const struct pack_source_text *source, size_t at);

/* Whether a list or map is in brackets. */
bool pack_source_is_flow(const struct pack_source_text *source, const struct pack_node *node);

/* Where the entry at `index` of a map ends. */
size_t pack_source_entry_end(const struct pack_source_text *source, const struct pack_node *map,
                             size_t index);

/* The `#` of each comment from `start` to `end`, a range in which every scalar is under `node`. */
struct pack_offsets pack_source_comments(struct pack_arena *arena,
                                         const struct pack_source_text *source,
                                         const struct pack_node *node, size_t start, size_t end);

/* The bytes of a scalar's text, inside its anchor, tag and quotes. */
struct pack_span pack_source_scalar_text(const struct pack_source_text *source,
                                         struct pack_span span);

#endif
