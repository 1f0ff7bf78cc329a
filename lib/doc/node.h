/* A YAML or JSON document as a tree with positions. Every accessor takes NULL, and treats a node of
 * the wrong kind as absent, so that lookups chain.
 *
 * A tree never changes once it is made: whoever marks or trims one does so on a copy.
 *
 * A YAML alias to a list or map is the anchored node itself. A NUL in a string becomes U+2400, so
 * that no name is silently cut short. An integer beyond int64 is a real. */
#ifndef PACK_DOC_NODE_H
#define PACK_DOC_NODE_H

#include "base/map.h"
#include "base/str.h"
#include "diag/span.h"

enum pack_node_kind {
    PACK_NODE_NULL,
    PACK_NODE_BOOL,
    PACK_NODE_INT,
    PACK_NODE_REAL,
    PACK_NODE_STRING,
    PACK_NODE_LIST,
    PACK_NODE_MAP,
};

struct pack_node {
    struct pack_span span; /* its bytes are the whole value, with any anchor or tag */
    union {
        bool boolean;
        int64_t integer;
        double real;
        struct pack_map *index; /* of a large map, else NULL: from a key to its place in `keys` */
    };
    size_t count;                         /* of a list's items or a map's entries */
    const struct pack_node *const *items; /* in file order, repeated keys included */
    const struct pack_node *const *keys;  /* of a map: scalars, parallel to `items` */
    enum pack_node_kind kind;
    bool rejected;     /* the schema check reported it, or a key it lacks: say nothing more of it */
    bool has_rejected; /* it, or something within it, is rejected */
    bool is_aliased;   /* a list or map that a YAML alias also leads to */
    /* Of any scalar, as written but unquoted; else NULL. Last, so that it lies beside its bytes. */
    const char *text;
};

struct pack_nodes {
    const struct pack_node **items;
    size_t count, capacity;
};

/* A scalar of the kind string. Its text is copied. */
struct pack_node *pack_node_scalar(struct pack_arena *arena, struct pack_span span,
                                   struct pack_slice text);

/* Takes the `children` from `first` on, as the items of a list or the keys and values of a map in
 * turn. */
struct pack_node *pack_node_collect(struct pack_arena *arena, enum pack_node_kind kind,
                                    struct pack_span span, struct pack_nodes *children,
                                    size_t first);

/* The tree, but with none of the space-separated keys in the map at `path`, or in the root if that
 * is NULL. */
const struct pack_node *pack_node_without(struct pack_arena *arena, const struct pack_node *root,
                                          const char *path, const char *keys);

/* A copy of every node, in which aliases stay aliases. Those among `rejected` are marked so. */
struct pack_node *pack_node_copy(struct pack_arena *arena, const struct pack_node *root,
                                 struct pack_nodes rejected);

/* The value of a key, or NULL if it is absent or null. The last of a repeated key wins. */
const struct pack_node *pack_node_get(const struct pack_node *map, const char *key);

/* The same through several of the program's own keys: "model.decoder.filename". */
const struct pack_node *pack_node_path(const struct pack_node *map, const char *path);

/* The place of the value at `path`, or of `map`, which is not NULL, if there is none. */
struct pack_span pack_node_span(const struct pack_node *map, const char *path);

/* The key itself, for its place; present even when the value is null. */
const struct pack_node *pack_node_key(const struct pack_node *map, const char *key);

/* The item at `index` of a list, or NULL. */
const struct pack_node *pack_node_at(const struct pack_node *list, size_t index);

size_t pack_node_list_size(const struct pack_node *node);
size_t pack_node_map_size(const struct pack_node *node);

/* Loops over the items of a list, and over the entries of a map. */
/* NOLINTBEGIN(bugprone-macro-parentheses): declarators */
#define PACK_EACH_ITEM(item, list)                                                                 \
    for (size_t item##_index = 0; item##_index != SIZE_MAX; item##_index = SIZE_MAX)               \
        for (const struct pack_node *item##_list = (list), *item;                                  \
             (item = pack_node_at(item##_list, item##_index)); item##_index++)
#define PACK_EACH_ENTRY(key, value, map)                                                           \
    for (size_t key##_index = 0; key##_index != SIZE_MAX; key##_index = SIZE_MAX)                  \
        for (const struct pack_node *key##_map = (map), *key, *value;                              \
             key##_index < pack_node_map_size(key##_map) &&                                        \
             (key = key##_map->keys[key##_index]) && (value = key##_map->items[key##_index]);      \
             key##_index++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The text of a scalar that is neither null nor rejected; else NULL. */
const char *pack_node_text(const struct pack_node *node);
const char *pack_node_text_at(const struct pack_node *map, const char *key);
struct pack_name pack_node_name(const struct pack_node *node);
struct pack_name pack_node_name_at(const struct pack_node *map, const char *key);

/* The place of the key itself, else of the map. */
struct pack_span pack_node_key_span(const struct pack_node *map, const char *key);

bool pack_node_bool(const struct pack_node *node, bool fallback);
int64_t pack_node_int(const struct pack_node *node, int64_t fallback);
double pack_node_real(const struct pack_node *node, double fallback); /* takes integers too */

/* Whether two values are the same, whatever their style, place and order of keys. */
bool pack_node_equal(struct pack_arena *arena, const struct pack_node *left,
                     const struct pack_node *right);

/* For messages: "a list", "the number 3", "the string `x`". */
const char *pack_node_describe(struct pack_arena *arena, const struct pack_node *node);

#endif
