/* Template values, which behave as Python's do. */
#include "text/template/runtime.h"

struct pack_object pack_object_bool(bool value)
{
    return (struct pack_object){.kind = PACK_OBJECT_BOOL, .integer = value};
}

struct pack_object pack_object_int(int64_t integer)
{
    return (struct pack_object){.kind = PACK_OBJECT_INT, .integer = integer};
}

struct pack_object pack_object_real(double real)
{
    return (struct pack_object){.kind = PACK_OBJECT_REAL, .real = real};
}

struct pack_object pack_object_string(struct pack_slice text)
{
    return (struct pack_object){.kind = PACK_OBJECT_STRING, .text = text};
}

struct pack_object pack_object_collection(struct pack_arena *arena, enum pack_object_kind kind)
{
    return (struct pack_object){.kind = kind, .items = PACK_NEW(arena, struct pack_objects)};
}

void pack_object_add(struct pack_arena *arena, struct pack_object map, const char *key,
                     struct pack_object value)
{
    PACK_APPEND(arena, *map.items, pack_object_string(pack_text_of(key)));
    PACK_APPEND(arena, *map.items, value);
}

bool pack_object_is_integer(struct pack_object value)
{
    return value.kind == PACK_OBJECT_INT || value.kind == PACK_OBJECT_BOOL;
}

bool pack_object_is_number(struct pack_object value)
{
    return pack_object_is_integer(value) || value.kind == PACK_OBJECT_REAL;
}

bool pack_object_is_array(struct pack_object value)
{
    return value.kind == PACK_OBJECT_LIST || value.kind == PACK_OBJECT_TUPLE;
}

bool pack_object_is_absent(struct pack_object value)
{
    return value.kind == PACK_OBJECT_UNDEFINED || value.kind == PACK_OBJECT_NONE;
}

double pack_object_as_real(struct pack_object value)
{
    return value.kind == PACK_OBJECT_REAL ? value.real : (double)value.integer;
}

bool pack_object_is_true(struct pack_object value)
{
    if (pack_object_is_number(value))
        return pack_object_as_real(value) != 0;
    if (value.kind == PACK_OBJECT_STRING)
        return value.text.length != 0;
    if (pack_object_is_array(value) || value.kind == PACK_OBJECT_MAP)
        return value.items->count != 0;
    return !pack_object_is_absent(value);
}

const char *pack_object_kind_name(struct pack_object value)
{
    static const char *const names[] = {
        [PACK_OBJECT_UNDEFINED] = "an undefined value",
        [PACK_OBJECT_NONE] = "none",
        [PACK_OBJECT_BOOL] = "a boolean",
        [PACK_OBJECT_INT] = "an integer",
        [PACK_OBJECT_REAL] = "a float",
        [PACK_OBJECT_STRING] = "a string",
        [PACK_OBJECT_LIST] = "a list",
        [PACK_OBJECT_TUPLE] = "a tuple",
        [PACK_OBJECT_GENERATOR] = "a generator",
        [PACK_OBJECT_MAP] = "a mapping",
        [PACK_OBJECT_NAMESPACE] = "a namespace",
        [PACK_OBJECT_LOOP] = "a loop",
        [PACK_OBJECT_CALLABLE] = "a function",
    };
    return names[value.kind];
}

static bool collections_equal(struct pack_renderer *renderer, struct pack_object left,
                              struct pack_object right)
{
    if (left.items->count != right.items->count || !pack_render_descend(renderer))
        return false;
    bool equal = true;
    for (size_t i = 0; equal && i < left.items->count; i++) {
        const struct pack_object *other = &right.items->items[i];
        if (left.kind == PACK_OBJECT_MAP)
            other = pack_object_find(renderer, right, left.items->items[i++]);
        equal = other && pack_object_equal(renderer, left.items->items[i], *other);
    }
    renderer->depth--;
    return equal;
}

bool pack_object_equal(struct pack_renderer *renderer, struct pack_object left,
                       struct pack_object right)
{
    if (!pack_render_spend(renderer, PACK_STEP_WORK / 4))
        return false;
    if (pack_object_is_integer(left) && pack_object_is_integer(right))
        return left.integer == right.integer;
    if (pack_object_is_number(left) && pack_object_is_number(right))
        return pack_object_as_real(left) == pack_object_as_real(right);
    if (left.kind != right.kind)
        return false;
    if (left.kind == PACK_OBJECT_STRING)
        return left.text.length == right.text.length &&
               pack_render_spend(renderer, left.text.length) &&
               pack_text_equal(left.text, right.text);
    if (pack_object_is_array(left) || left.kind == PACK_OBJECT_MAP)
        return collections_equal(renderer, left, right);
    return pack_object_is_absent(left) || left.items == right.items;
}

static int order_arrays(struct pack_renderer *renderer, const struct pack_objects *left,
                        const struct pack_objects *right)
{
    if (!pack_render_descend(renderer))
        return 0;
    size_t shared = left->count < right->count ? left->count : right->count, i = 0;
    while (i < shared && pack_object_equal(renderer, left->items[i], right->items[i]))
        i++;
    int order = i < shared ? pack_object_order(renderer, left->items[i], right->items[i])
                           : (left->count > right->count) - (left->count < right->count);
    renderer->depth--;
    return order;
}

int pack_object_order(struct pack_renderer *renderer, struct pack_object left,
                      struct pack_object right)
{
    if (pack_object_is_integer(left) && pack_object_is_integer(right))
        return (left.integer > right.integer) - (left.integer < right.integer);
    if (pack_object_is_number(left) && pack_object_is_number(right)) {
        double first = pack_object_as_real(left), second = pack_object_as_real(right);
        return (first > second) - (first < second);
    }
    if (left.kind == PACK_OBJECT_STRING && right.kind == PACK_OBJECT_STRING)
        return pack_render_spend(renderer, left.text.length)
                   ? pack_text_compare(left.text, right.text)
                   : 0;
    if (pack_object_is_array(left) && left.kind == right.kind)
        return order_arrays(renderer, left.items, right.items);
    pack_render_fail(renderer, "%s and %s have no order", pack_object_kind_name(left),
                     pack_object_kind_name(right));
    return 0;
}

const struct pack_objects *pack_object_items(struct pack_renderer *renderer,
                                             struct pack_object value)
{
    struct pack_object list = pack_render_collection(renderer, PACK_OBJECT_LIST);
    if (pack_object_is_array(value) || value.kind == PACK_OBJECT_GENERATOR)
        return pack_render_spend(renderer, value.items->count * PACK_STEP_WORK) ? value.items
                                                                                : list.items;
    if (value.kind == PACK_OBJECT_MAP) {
        for (size_t i = 0; i < value.items->count && renderer->work_left; i += 2)
            pack_render_append(renderer, list, value.items->items[i]);
    } else if (value.kind == PACK_OBJECT_STRING) {
        for (size_t start = 0, at = 0; at < value.text.length && renderer->work_left; start = at) {
            pack_text_next(value.text, &at);
            pack_render_append(renderer, list,
                               pack_object_string(pack_text_part(value.text, start, at)));
        }
    } else if (value.kind != PACK_OBJECT_UNDEFINED) {
        pack_render_fail(renderer, "%s is not iterable", pack_object_kind_name(value));
    }
    return list.items;
}

struct pack_object *pack_object_find(struct pack_renderer *renderer, struct pack_object map,
                                     struct pack_object key)
{
    for (size_t i = 0; i < map.items->count && renderer->work_left; i += 2) {
        if (pack_object_equal(renderer, map.items->items[i], key))
            return &map.items->items[i + 1];
    }
    return NULL;
}

void pack_object_put(struct pack_renderer *renderer, struct pack_object map, struct pack_object key,
                     struct pack_object value)
{
    struct pack_object *place = pack_object_find(renderer, map, key);
    if (place) {
        *place = value;
    } else {
        pack_render_append(renderer, map, key);
        pack_render_append(renderer, map, value);
    }
}

void pack_object_put_named(struct pack_renderer *renderer, struct pack_object map, const char *name,
                           struct pack_object value)
{
    struct pack_object key = pack_object_string(pack_text_of(name));
    pack_render_spend(renderer, key.text.length);
    pack_object_put(renderer, map, key, value);
}

void pack_object_update(struct pack_renderer *renderer, struct pack_object map,
                        struct pack_object more)
{
    if (more.kind == PACK_OBJECT_MAP)
        more = pack_object_pairs(renderer, more, PACK_OBJECT_LIST);
    const struct pack_objects *pairs = pack_object_items(renderer, more);
    PACK_EACH (pair, *pairs) {
        if (pack_object_is_array(*pair) && pair->items->count == 2)
            pack_object_put(renderer, map, pair->items->items[0], pair->items->items[1]);
        else
            pack_render_fail(renderer, "a mapping is made of pairs");
    }
}

struct pack_object pack_object_pairs(struct pack_renderer *renderer, struct pack_object map,
                                     enum pack_object_kind kind)
{
    struct pack_object pairs = pack_render_collection(renderer, kind);
    for (size_t i = 0; i < map.items->count && renderer->work_left; i += 2) {
        struct pack_object pair = pack_render_collection(renderer, PACK_OBJECT_TUPLE);
        pack_render_append(renderer, pair, map.items->items[i]);
        pack_render_append(renderer, pair, map.items->items[i + 1]);
        pack_render_append(renderer, pairs, pair);
    }
    return pairs;
}

/* An insertion sort, since a comparison can fail. Templates sort a handful of keys. */
struct pack_object pack_object_sort(struct pack_renderer *renderer,
                                    const struct pack_objects *items,
                                    const struct pack_objects *keys, bool reverse)
{
    struct pack_object sorted = pack_render_collection(renderer, PACK_OBJECT_LIST);
    size_t *order = PACK_NEW_ARRAY(renderer->arena, size_t, keys->count);
    for (size_t i = 0; i < keys->count; i++) {
        size_t at = i;
        for (; at && pack_render_spend(renderer, PACK_STEP_WORK); at--) {
            int sign = pack_object_order(renderer, keys->items[order[at - 1]], keys->items[i]);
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
