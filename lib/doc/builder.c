#include "doc/builder.h"

#include <string.h>

static struct pack_slice with_visible_nuls(struct pack_arena *arena, struct pack_slice text)
{
    struct pack_buffer visible = {.arena = arena};
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i])
            pack_buffer_putc(&visible, text.data[i]);
        else
            pack_buffer_puts(&visible, "\u2400");
    }
    return (struct pack_slice){pack_buffer_text(&visible), visible.length};
}

struct pack_node *pack_builder_scalar(struct pack_builder *builder, struct pack_span span,
                                      struct pack_slice text)
{
    if (memchr(text.data, '\0', text.length))
        text = with_visible_nuls(builder->arena, text);
    struct pack_node *node = pack_alloc(builder->arena, 1, sizeof *node + text.length + 1);
    if (text.length > builder->longest_text)
        builder->longest_text = text.length;
    node->kind = PACK_NODE_STRING;
    node->span = span;
    node->text = memcpy(node + 1, text.data, text.length);
    return node;
}

void pack_builder_push(struct pack_builder *builder, struct pack_node *child)
{
    if (builder->pending.count == builder->pending.capacity)
        PACK_RESERVE(builder->arena, builder->pending, 1);
    builder->pending.items[builder->pending.count++] = child;
}

struct pack_node *pack_builder_collect(struct pack_builder *builder, enum pack_node_kind kind,
                                       struct pack_span span, size_t first)
{
    size_t children = builder->pending.count - first;
    struct pack_node *node =
        pack_alloc(builder->arena, 1, sizeof *node + children * sizeof *node->items);
    node->kind = kind;
    node->span = span;
    node->count = kind == PACK_NODE_MAP ? children / 2 : children;
    node->items = (struct pack_node **)(node + 1);
    if (kind == PACK_NODE_MAP)
        node->keys = node->items + node->count;
    for (size_t i = 0, next = first; i < node->count; i++) {
        if (node->keys)
            node->keys[i] = builder->pending.items[next++];
        node->items[i] = builder->pending.items[next++];
    }
    if (node->keys)
        pack_node_index(builder->arena, node);
    builder->pending.count = first;
    return node;
}
