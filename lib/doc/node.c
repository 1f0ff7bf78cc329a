#include "doc/node.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

enum {
    LONGEST_QUOTED = 60
};

/* The index of the last entry with this key, plus one. */
static size_t find_entry(const struct pack_node *map, const char *key)
{
    size_t count = key ? pack_node_map_size(map) : 0;
    if (count && map->index) {
        const struct pack_node **place = pack_map_get(map->index, key);
        return place ? (size_t)(place - map->keys) + 1 : 0;
    }
    for (size_t end = count; end > 0; end--) {
        if (pack_streq(map->keys[end - 1]->text, key))
            return end;
    }
    return 0;
}

const struct pack_node *pack_node_get(const struct pack_node *map, const char *key)
{
    size_t end = find_entry(map, key);
    return end && map->items[end - 1]->kind != PACK_NODE_NULL ? map->items[end - 1] : NULL;
}

const struct pack_node *pack_node_path(const struct pack_node *map, const char *path)
{
    for (const char *dot; (dot = strchr(path, '.')); path = dot + 1) {
        char key[128] = {0};
        if ((size_t)(dot - path) >= sizeof key)
            return NULL;
        memcpy(key, path, (size_t)(dot - path));
        map = pack_node_get(map, key);
    }
    return pack_node_get(map, path);
}

const struct pack_node *pack_node_key(const struct pack_node *map, const char *key)
{
    size_t end = find_entry(map, key);
    return end ? map->keys[end - 1] : NULL;
}

const struct pack_node *pack_node_at(const struct pack_node *list, size_t index)
{
    return index < pack_node_list_size(list) ? list->items[index] : NULL;
}

size_t pack_node_list_size(const struct pack_node *node)
{
    return node && node->kind == PACK_NODE_LIST ? node->count : 0;
}

size_t pack_node_map_size(const struct pack_node *node)
{
    return node && node->kind == PACK_NODE_MAP ? node->count : 0;
}

const char *pack_node_text(const struct pack_node *node)
{
    return node && node->kind != PACK_NODE_NULL && !node->rejected ? node->text : NULL;
}

const char *pack_node_text_at(const struct pack_node *map, const char *key)
{
    return pack_node_text(pack_node_get(map, key));
}

struct pack_name pack_node_name(const struct pack_node *node)
{
    return node ? (struct pack_name){pack_node_text(node), node->span} : (struct pack_name){0};
}

struct pack_name pack_node_name_at(const struct pack_node *map, const char *key)
{
    return pack_node_name(pack_node_get(map, key));
}

struct pack_span pack_node_key_span(const struct pack_node *map, const char *key)
{
    const struct pack_node *found = pack_node_key(map, key);
    return pack_node_name(found ? found : map).span;
}

static bool usable_as(const struct pack_node *node, enum pack_node_kind kind)
{
    return node && node->kind == kind && !node->rejected;
}

bool pack_node_bool(const struct pack_node *node, bool fallback)
{
    return usable_as(node, PACK_NODE_BOOL) ? node->boolean : fallback;
}

int64_t pack_node_int(const struct pack_node *node, int64_t fallback)
{
    return usable_as(node, PACK_NODE_INT) ? node->integer : fallback;
}

double pack_node_real(const struct pack_node *node, double fallback)
{
    if (usable_as(node, PACK_NODE_INT))
        return (double)node->integer;
    return usable_as(node, PACK_NODE_REAL) ? node->real : fallback;
}

static struct pack_map index_entries(struct pack_arena *arena, const struct pack_node *map)
{
    struct pack_map index = {0};
    for (size_t i = 0; i < map->count; i++)
        pack_map_put(arena, &index, map->keys[i]->text, map->items[i]);
    return index;
}

static bool maps_equal(struct pack_arena *arena, const struct pack_node *left,
                       const struct pack_node *right)
{
    struct pack_arena *scratch = pack_arena_child(arena);
    struct pack_map ours = index_entries(scratch, left), theirs = index_entries(scratch, right);
    bool equal = ours.count == theirs.count;
    for (size_t i = 0; equal && i < left->count; i++) {
        const char *key = left->keys[i]->text;
        if (pack_map_get(&ours, key) == left->items[i])
            equal = pack_node_equal(scratch, left->items[i], pack_map_get(&theirs, key));
    }
    pack_arena_destroy(scratch);
    return equal;
}

static double number_of(const struct pack_node *node)
{
    if (node->kind == PACK_NODE_INT)
        return (double)node->integer;
    return node->kind == PACK_NODE_REAL ? node->real : NAN;
}

bool pack_node_equal(struct pack_arena *arena, const struct pack_node *left,
                     const struct pack_node *right)
{
    if (!left || !right || left == right)
        return left == right;
    if (left->kind != right->kind)
        return number_of(left) == number_of(right);
    switch (left->kind) {
    case PACK_NODE_NULL:
        return true;
    case PACK_NODE_BOOL:
        return left->boolean == right->boolean;
    case PACK_NODE_INT:
        return left->integer == right->integer;
    case PACK_NODE_REAL:
        return left->real == right->real || (isnan(left->real) && isnan(right->real));
    case PACK_NODE_STRING:
        return pack_streq(left->text, right->text);
    case PACK_NODE_MAP:
        return maps_equal(arena, left, right);
    case PACK_NODE_LIST:
        break;
    }
    bool equal = left->count == right->count;
    for (size_t i = 0; equal && i < left->count; i++)
        equal = pack_node_equal(arena, left->items[i], right->items[i]);
    return equal;
}

const char *pack_node_describe(struct pack_arena *arena, const struct pack_node *node)
{
    if (!node || node->kind == PACK_NODE_NULL)
        return "null";
    if (!node->text)
        return node->kind == PACK_NODE_LIST ? "a list" : "a map";
    if (node->kind == PACK_NODE_BOOL)
        return pack_format(arena, "the boolean %s", node->text);
    size_t shown = strnlen(node->text, LONGEST_QUOTED);
    while (shown && pack_continues_character(node->text[shown]))
        shown--;
    const char *rest = node->text[shown] ? "..." : "";
    if (node->kind != PACK_NODE_STRING)
        return pack_format(arena, "the number %.*s%s", (int)shown, node->text, rest);
    return shown ? pack_format(arena, "the string `%.*s%s`", (int)shown, node->text, rest)
                 : "an empty string";
}

struct pack_span pack_node_span(const struct pack_node *map, const char *path)
{
    const struct pack_node *field = pack_node_path(map, path);
    return field ? field->span : map->span;
}
