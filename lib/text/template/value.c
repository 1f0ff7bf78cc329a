/* Template values, which behave as Python's do. */
#include "text/template/runtime.h"

struct pack_value pack_value_bool(bool value)
{
    return (struct pack_value){.kind = PACK_VALUE_BOOL, .integer = value};
}

struct pack_value pack_value_int(int64_t integer)
{
    return (struct pack_value){.kind = PACK_VALUE_INT, .integer = integer};
}

struct pack_value pack_value_real(double real)
{
    return (struct pack_value){.kind = PACK_VALUE_REAL, .real = real};
}

struct pack_value pack_value_string(struct pack_slice text)
{
    return (struct pack_value){.kind = PACK_VALUE_STRING, .text = text};
}

struct pack_value pack_value_collection(struct pack_arena *arena, enum pack_value_kind kind)
{
    return (struct pack_value){.kind = kind, .items = PACK_NEW(arena, struct pack_values)};
}

void pack_value_add(struct pack_arena *arena, struct pack_value map, const char *key,
                    struct pack_value value)
{
    PACK_APPEND(arena, *map.items, pack_value_string(pack_text_of(key)));
    PACK_APPEND(arena, *map.items, value);
}

struct pack_value pack_value_from_node(struct pack_arena *arena, const struct pack_node *node)
{
    switch (node->kind) {
    case PACK_NODE_NULL:
        return PACK_NONE;
    case PACK_NODE_BOOL:
        return pack_value_bool(node->boolean);
    case PACK_NODE_INT:
        return pack_value_int(node->integer);
    case PACK_NODE_REAL:
        return pack_value_real(node->real);
    case PACK_NODE_STRING:
        return pack_value_string(pack_text_of(node->text));
    default:
        break;
    }
    bool is_map = node->kind == PACK_NODE_MAP;
    struct pack_value value =
        pack_value_collection(arena, is_map ? PACK_VALUE_MAP : PACK_VALUE_LIST);
    for (size_t i = 0; i < node->count; i++) {
        struct pack_value item = pack_value_from_node(arena, node->items[i]);
        if (is_map)
            pack_value_add(arena, value, node->keys[i]->text, item);
        else
            PACK_APPEND(arena, *value.items, item);
    }
    return value;
}

bool pack_value_is_integer(struct pack_value value)
{
    return value.kind == PACK_VALUE_INT || value.kind == PACK_VALUE_BOOL;
}

bool pack_value_is_number(struct pack_value value)
{
    return pack_value_is_integer(value) || value.kind == PACK_VALUE_REAL;
}

bool pack_value_is_array(struct pack_value value)
{
    return value.kind == PACK_VALUE_LIST || value.kind == PACK_VALUE_TUPLE;
}

bool pack_value_is_absent(struct pack_value value)
{
    return value.kind == PACK_VALUE_UNDEFINED || value.kind == PACK_VALUE_NONE;
}

double pack_value_as_real(struct pack_value value)
{
    return value.kind == PACK_VALUE_REAL ? value.real : (double)value.integer;
}

bool pack_value_is_true(struct pack_value value)
{
    if (pack_value_is_number(value))
        return pack_value_as_real(value) != 0;
    if (value.kind == PACK_VALUE_STRING)
        return value.text.length != 0;
    if (pack_value_is_array(value) || value.kind == PACK_VALUE_MAP)
        return value.items->count != 0;
    return !pack_value_is_absent(value);
}

const char *pack_value_kind_name(struct pack_value value)
{
    static const char *const names[] = {
        [PACK_VALUE_UNDEFINED] = "an undefined value",
        [PACK_VALUE_NONE] = "none",
        [PACK_VALUE_BOOL] = "a boolean",
        [PACK_VALUE_INT] = "an integer",
        [PACK_VALUE_REAL] = "a float",
        [PACK_VALUE_STRING] = "a string",
        [PACK_VALUE_LIST] = "a list",
        [PACK_VALUE_TUPLE] = "a tuple",
        [PACK_VALUE_GENERATOR] = "a generator",
        [PACK_VALUE_MAP] = "a mapping",
        [PACK_VALUE_NAMESPACE] = "a namespace",
        [PACK_VALUE_LOOP] = "a loop",
        [PACK_VALUE_CALLABLE] = "a function",
    };
    return names[value.kind];
}

static bool collections_equal(struct pack_renderer *renderer, struct pack_value left,
                              struct pack_value right)
{
    if (left.items->count != right.items->count || !pack_render_descend(renderer))
        return false;
    bool equal = true;
    for (size_t i = 0; equal && i < left.items->count; i++) {
        const struct pack_value *other = &right.items->items[i];
        if (left.kind == PACK_VALUE_MAP)
            other = pack_value_find(renderer, right, left.items->items[i++]);
        equal = other && pack_value_equal(renderer, left.items->items[i], *other);
    }
    renderer->depth--;
    return equal;
}

bool pack_value_equal(struct pack_renderer *renderer, struct pack_value left,
                      struct pack_value right)
{
    if (!pack_render_spend(renderer, PACK_STEP_WORK / 4))
        return false;
    if (pack_value_is_integer(left) && pack_value_is_integer(right))
        return left.integer == right.integer;
    if (pack_value_is_number(left) && pack_value_is_number(right))
        return pack_value_as_real(left) == pack_value_as_real(right);
    if (left.kind != right.kind)
        return false;
    if (left.kind == PACK_VALUE_STRING)
        return left.text.length == right.text.length &&
               pack_render_spend(renderer, left.text.length) &&
               pack_text_equal(left.text, right.text);
    if (pack_value_is_array(left) || left.kind == PACK_VALUE_MAP)
        return collections_equal(renderer, left, right);
    return pack_value_is_absent(left) || left.items == right.items;
}

static int order_arrays(struct pack_renderer *renderer, const struct pack_values *left,
                        const struct pack_values *right)
{
    if (!pack_render_descend(renderer))
        return 0;
    size_t shared = left->count < right->count ? left->count : right->count, i = 0;
    while (i < shared && pack_value_equal(renderer, left->items[i], right->items[i]))
        i++;
    int order = i < shared ? pack_value_order(renderer, left->items[i], right->items[i])
                           : (left->count > right->count) - (left->count < right->count);
    renderer->depth--;
    return order;
}

int pack_value_order(struct pack_renderer *renderer, struct pack_value left,
                     struct pack_value right)
{
    if (pack_value_is_integer(left) && pack_value_is_integer(right))
        return (left.integer > right.integer) - (left.integer < right.integer);
    if (pack_value_is_number(left) && pack_value_is_number(right)) {
        double first = pack_value_as_real(left), second = pack_value_as_real(right);
        return (first > second) - (first < second);
    }
    if (left.kind == PACK_VALUE_STRING && right.kind == PACK_VALUE_STRING)
        return pack_render_spend(renderer, left.text.length)
                   ? pack_text_compare(left.text, right.text)
                   : 0;
    if (pack_value_is_array(left) && left.kind == right.kind)
        return order_arrays(renderer, left.items, right.items);
    pack_render_fail(renderer, "%s and %s have no order", pack_value_kind_name(left),
                     pack_value_kind_name(right));
    return 0;
}

const struct pack_values *pack_value_items(struct pack_renderer *renderer, struct pack_value value)
{
    struct pack_value list = pack_render_collection(renderer, PACK_VALUE_LIST);
    if (pack_value_is_array(value) || value.kind == PACK_VALUE_GENERATOR)
        return pack_render_spend(renderer, value.items->count * PACK_STEP_WORK) ? value.items
                                                                                : list.items;
    if (value.kind == PACK_VALUE_MAP) {
        for (size_t i = 0; i < value.items->count && renderer->work_left; i += 2)
            pack_render_append(renderer, list, value.items->items[i]);
    } else if (value.kind == PACK_VALUE_STRING) {
        for (size_t start = 0, at = 0; at < value.text.length && renderer->work_left; start = at) {
            pack_text_next(value.text, &at);
            pack_render_append(renderer, list,
                               pack_value_string(pack_text_part(value.text, start, at)));
        }
    } else if (value.kind != PACK_VALUE_UNDEFINED) {
        pack_render_fail(renderer, "%s is not iterable", pack_value_kind_name(value));
    }
    return list.items;
}

struct pack_value *pack_value_find(struct pack_renderer *renderer, struct pack_value map,
                                   struct pack_value key)
{
    for (size_t i = 0; i < map.items->count && renderer->work_left; i += 2) {
        if (pack_value_equal(renderer, map.items->items[i], key))
            return &map.items->items[i + 1];
    }
    return NULL;
}

void pack_value_put(struct pack_renderer *renderer, struct pack_value map, struct pack_value key,
                    struct pack_value value)
{
    struct pack_value *place = pack_value_find(renderer, map, key);
    if (place) {
        *place = value;
    } else {
        pack_render_append(renderer, map, key);
        pack_render_append(renderer, map, value);
    }
}

struct pack_value pack_value_pairs(struct pack_renderer *renderer, struct pack_value map,
                                   enum pack_value_kind kind)
{
    struct pack_value pairs = pack_render_collection(renderer, kind);
    for (size_t i = 0; i < map.items->count && renderer->work_left; i += 2) {
        struct pack_value pair = pack_render_collection(renderer, PACK_VALUE_TUPLE);
        pack_render_append(renderer, pair, map.items->items[i]);
        pack_render_append(renderer, pair, map.items->items[i + 1]);
        pack_render_append(renderer, pairs, pair);
    }
    return pairs;
}

/* An insertion sort, since a comparison can fail. Templates sort a handful of keys. */
struct pack_value pack_value_sort(struct pack_renderer *renderer, const struct pack_values *items,
                                  const struct pack_values *keys, bool reverse)
{
    struct pack_value sorted = pack_render_collection(renderer, PACK_VALUE_LIST);
    size_t *order = PACK_NEW_ARRAY(renderer->arena, size_t, keys->count);
    for (size_t i = 0; i < keys->count; i++) {
        size_t at = i;
        for (; at && pack_render_spend(renderer, PACK_STEP_WORK); at--) {
            int sign = pack_value_order(renderer, keys->items[order[at - 1]], keys->items[i]);
            if (reverse ? sign >= 0 : sign <= 0)
                break;
            order[at] = order[at - 1];
        }
        order[at] = i;
    }
    for (size_t i = 0; i < keys->count && renderer->work_left; i++)
        pack_render_append(renderer, sorted, items->items[order[i]]);
    return sorted;
}
