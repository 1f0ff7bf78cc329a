/* Changes to the structure of a YAML or JSON document, as edits of its bytes. No comment is lost,
 * and what is added takes the style and line ends of its surroundings.
 *
 * Nodes are those of the file's own tree. A new value is given as YAML on one line. */
#ifndef PACK_EDIT_EDITOR_H
#define PACK_EDIT_EDITOR_H

#include "diag/sink.h"
#include "edit/source.h"

/* Their spans have a file, an offset and a size. */
struct pack_edits {
    struct pack_edit *items;
    size_t count, capacity;
};

struct pack_editor {
    struct pack_arena *arena;
    const struct pack_source_text *source;
    struct pack_edits edits;
    struct pack_map removed; /* keys, by their offset */
};

/* Each of these two does nothing if the map lacks the key. `owner` is the key whose value the map
 * is, or NULL. */
void pack_editor_remove(struct pack_editor *editor, const struct pack_node *owner,
                        const struct pack_node *map, const char *key);
void pack_editor_replace(struct pack_editor *editor, const struct pack_node *map, const char *key,
                         const char *new_key, const char *value);

/* Sets the value at a path such as "package.tokenizer", and adds the maps that lead to it. A new
 * key comes last. */
void pack_editor_set(struct pack_editor *editor, const struct pack_node *map, const char *path,
                     const char *value);

/* Adds a key before the others, of which there must be one. */
void pack_editor_prepend(struct pack_editor *editor, const struct pack_node *map, const char *key,
                         const char *value);

/* Adds a string to a list that ends with a scalar. */
void pack_editor_append(struct pack_editor *editor, const struct pack_node *list, const char *text);

/* Changes the text of a scalar, and keeps its anchor and quotes. */
void pack_editor_respell(struct pack_editor *editor, struct pack_span scalar, const char *text);

#endif
