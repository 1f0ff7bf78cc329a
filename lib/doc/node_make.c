/* Making nodes, and trees from other trees. */
#include "base/text.h"
#include "doc/node.h"

enum {
    MOST_UNINDEXED_KEYS = 128
};

static struct pack_slice with_visible_nuls(struct pack_arena *arena, struct pack_slice text)
{
    struct pack_buffer visible = {.arena = arena};
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i])
            pack_buffer_putc(&visible, text.data[i]);
        else
            pack_buffer_puts(&visible, "\u2400");
    }
    return pack_text_in(&visible);
}

struct pack_node *pack_node_scalar(struct pack_arena *arena, struct pack_span span,
                                   struct pack_slice text)
{
    if (memchr(text.data, '\0', text.length))
        text = with_visible_nuls(arena, text);
    struct pack_node *node = pack_alloc(arena, 1, sizeof *node + text.length + 1);
    node->kind = PACK_NODE_STRING;
    node->span = span;
    node->text = memcpy(node + 1, text.data, text.length);
    return node;
}

struct pack_node *pack_node_collect(struct pack_arena *arena, enum pack_node_kind kind,
                                    struct pack_span span, struct pack_nodes *children,
                                    size_t first)
{
    const size_t taken = children->count - first;
    struct pack_node *node = pack_alloc(arena, 1, sizeof *node + taken * sizeof *node->items);
    node->kind = kind;
    node->span = span;
    node->count = kind == PACK_NODE_MAP ? taken / 2 : taken;
    const struct pack_node **items = (const struct pack_node **)(node + 1);
    const struct pack_node **keys = kind == PACK_NODE_MAP ? items + node->count : NULL;
    for (size_t i = 0, next = first; i < node->count; i++) {
        if (keys)
            keys[i] = children->items[next++];
        items[i] = children->items[next++];
    }
    node->items = items;
    node->keys = keys;
    if (keys && node->count > MOST_UNINDEXED_KEYS) {
        node->index = PACK_NEW(arena, struct pack_map);
        pack_map_reserve(arena, node->index, node->count);
        for (size_t i = 0; i < node->count; i++)
            pack_map_put(arena, node->index, keys[i]->text, &keys[i]);
    }
    children->count = first;
    return node;
}

/* A list or map like `original`, of other children. */
static struct pack_node *remake(struct pack_arena *arena, const struct pack_node *original,
                                struct pack_nodes *children, size_t first)
{
    struct pack_node *node =
        pack_node_collect(arena, original->kind, original->span, children, first);
    node->rejected = original->rejected;
    node->has_rejected = original->has_rejected;
    node->is_aliased = original->is_aliased;
    return node;
}

const struct pack_node *pack_node_without(struct pack_arena *arena, const struct pack_node *root,
                                          const char *path, const char *keys)
{
    if (!root->keys)
        return root;
    const char *dot = path ? strchr(path, '.') : NULL;
    const struct pack_node *onward =
        pack_node_key(root, dot ? pack_strndup(arena, path, (size_t)(dot - path)) : path);
    struct pack_nodes children = {0};
    PACK_EACH_ENTRY (key, value, root) {
        if (!path && pack_is_one_of(key->text, keys))
            continue;
        PACK_APPEND(arena, children, key);
        PACK_APPEND(arena, children,
                    key == onward ? pack_node_without(arena, value, dot ? dot + 1 : NULL, keys)
                                  : value);
    }
    return remake(arena, root, &children, 0);
}

struct copier {
    struct pack_arena *arena;
    struct pack_nodes pending;
    struct pack_map rejected, aliased; /* by the address of the original */
};

static struct pack_node *copy_node(struct copier *copier, const struct pack_node *const *place)
{
    const struct pack_node *node = *place;
    struct pack_node *copy =
        node->is_aliased ? pack_map_get_bytes(&copier->aliased, place, sizeof *place) : NULL;
    if (copy)
        return copy;
    if (node->text) {
        copy = PACK_NEW(copier->arena, struct pack_node);
        *copy = *node;
    } else {
        const size_t first = copier->pending.count;
        for (size_t i = 0; i < node->count; i++) {
            const struct pack_node *key = node->keys ? copy_node(copier, &node->keys[i]) : NULL;
            const struct pack_node *item = copy_node(copier, &node->items[i]);
            if (key)
                PACK_APPEND(copier->arena, copier->pending, key);
            PACK_APPEND(copier->arena, copier->pending, item);
        }
        copy = remake(copier->arena, node, &copier->pending, first);
    }
    copy->rejected |= pack_map_get_bytes(&copier->rejected, place, sizeof *place) != NULL;
    if (node->is_aliased)
        *pack_map_slot(copier->arena, &copier->aliased, place, sizeof *place) = copy;
    return copy;
}

struct pack_node *pack_node_copy(struct pack_arena *arena, const struct pack_node *root,
                                 struct pack_nodes rejected)
{
    struct copier copier = {.arena = arena};
    PACK_EACH (node, rejected)
        *pack_map_slot(arena, &copier.rejected, node, sizeof *node) = node;
    return copy_node(&copier, &root);
}
