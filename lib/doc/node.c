#include "doc/node.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

enum {
    LONGEST_QUOTED = 60,
    MOST_UNINDEXED_KEYS = 128,
};

void pack_node_index(struct pack_arena *arena, struct pack_node *map)
{
    map->index = NULL;
    if (map->count <= MOST_UNINDEXED_KEYS)
        return;
    struct pack_map *index = PACK_NEW(arena, struct pack_map);
    pack_map_reserve(arena, index, map->count);
    for (size_t i = 0; i < map->count; i++)
        pack_map_put(arena, index, map->keys[i]->text, &map->keys[i]);
    map->index = index;
}

const struct pack_node *pack_node_without(struct pack_arena *arena, const struct pack_node *root,
                                          const char *path, const char *keys)
{
    struct pack_node *copy = pack_node_copy(arena, root);
    struct pack_node *map = path ? (struct pack_node *)pack_node_path(copy, path) : copy;
    if (!map || !map->keys)
        return copy;
    size_t kept = 0;
    for (size_t i = 0; i < map->count; i++) {
        if (pack_is_one_of(map->keys[i]->text, keys))
            continue;
        map->keys[kept] = map->keys[i];
        map->items[kept++] = map->items[i];
    }
    map->count = kept;
    pack_node_index(arena, map);
    return copy;
}

static struct pack_node *copy_node(struct pack_arena *arena, struct pack_map *aliased,
                                   struct pack_node *const *place)
{
    const struct pack_node *node = *place;
    struct pack_node *copy =
        node->is_aliased ? pack_map_get_bytes(aliased, place, sizeof *place) : NULL;
    if (copy)
        return copy;
    size_t children = node->keys ? 2 * node->count : node->count;
    copy = pack_alloc(arena, 1, sizeof *copy + children * sizeof *copy->items);
    *copy = *node;
    if (node->text)
        return copy;
    copy->items = (struct pack_node **)(copy + 1);
    copy->keys = node->keys ? copy->items + node->count : NULL;
    for (size_t i = 0; i < node->count; i++) {
        if (node->keys)
            copy->keys[i] = copy_node(arena, aliased, &node->keys[i]);
        copy->items[i] = copy_node(arena, aliased, &node->items[i]);
    }
    if (copy->keys)
        pack_node_index(arena, copy);
    if (node->is_aliased)
        *pack_map_slot(arena, aliased, place, sizeof *place) = copy;
    return copy;
}

struct pack_node *pack_node_copy(struct pack_arena *arena, const struct pack_node *root)
{
    struct pack_map aliased = {0};
    return copy_node(arena, &aliased, (struct pack_node *const *)&root);
}

/* The index of the last entry with this key, plus one. */
static size_t find_entry(const struct pack_node *map, const char *key)
{
    size_t count = key ? pack_node_map_size(map) : 0;
    if (count && map->index) {
        struct pack_node **place = pack_map_get(map->index, key);
        return place ? (size_t)(place - map->keys) + 1 : 0;
    }
    for (size_t end = count; end > 0; end--) {
        const char *text = map->keys[end - 1]->text;
        if (text[0] == key[0] && strcmp(text, key) == 0)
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

struct pack_span pack_node_span_at(const struct pack_node *map, const char *key)
{
    const struct pack_node *value = pack_node_get(map, key);
    return (value ? value : map)->span;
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
