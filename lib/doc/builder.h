/* Making trees, for the YAML and JSON readers. */
#ifndef PACK_DOC_BUILDER_H
#define PACK_DOC_BUILDER_H

#include "doc/node.h"

struct pack_builder {
    struct pack_arena *arena;
    size_t longest_text;
    PACK_VEC(struct pack_node *) pending; /* the children of every collection still open */
};

struct pack_node *pack_builder_scalar(struct pack_builder *builder, struct pack_span span,
                                      struct pack_slice text);
void pack_builder_push(struct pack_builder *builder, struct pack_node *child);

/* Takes what was pushed from `first` on: items, or keys and values in turn. */
struct pack_node *pack_builder_collect(struct pack_builder *builder, enum pack_node_kind kind,
                                       struct pack_span span, size_t first);

#endif
