/* Attributes, subscripts and slices. `a.b` tries a method and then a key; `a['b']` the reverse. */
#include "text/template/runtime.h"

/* Python's other methods. The sandbox hides those that change a value, so they are undefined. */
static const char other_string_methods[] =
    "casefold center encode expandtabs format_map isalnum isalpha isascii isdecimal isidentifier "
    "islower isnumeric isprintable istitle isupper ljust partition rindex rjust rpartition "
    "swapcase translate zfill";
static const char other_array_methods[] = "copy count index";
static const char hidden_map_methods[] = "clear pop popitem setdefault update";

static struct pack_object undefined(struct pack_slice name)
{
    return (struct pack_object){.kind = PACK_OBJECT_UNDEFINED, .text = name};
}

static struct pack_object loop_attribute(struct pack_renderer *renderer,
                                         const struct pack_template_loop *loop, const char *name)
{
    const int64_t index = (int64_t)loop->index, length = (int64_t)loop->items->count;
    const struct {
        const char *name;
        struct pack_object value;
    } attributes[] = {
        {"index0", pack_object_int(index)},
        {"index", pack_object_int(index + 1)},
        {"first", pack_object_bool(index == 0)},
        {"last", pack_object_bool(index + 1 == length)},
        {"length", pack_object_int(length)},
        {"revindex", pack_object_int(length - index)},
        {"revindex0", pack_object_int(length - index - 1)},
        {"depth", pack_object_int(1)},
        {"depth0", pack_object_int(0)},
        {"previtem", index > 0 ? loop->items->items[index - 1] : PACK_UNDEFINED},
        {"nextitem", index + 1 < length ? loop->items->items[index + 1] : PACK_UNDEFINED},
    };
    for (size_t i = 0; i < PACK_COUNT_OF(attributes); i++) {
        if (pack_streq(name, attributes[i].name))
            return attributes[i].value;
    }
    if (pack_is_one_of(name, "cycle changed"))
        return pack_render_refuse(renderer, "`loop.%s`", name);
    return undefined(pack_text_of(name));
}

static struct pack_object own_attribute(struct pack_renderer *renderer, struct pack_object object,
                                        const char *name)
{
    if ((object.kind == PACK_OBJECT_STRING && pack_is_one_of(name, other_string_methods)) ||
        (pack_object_is_array(object) && pack_is_one_of(name, other_array_methods)))
        return pack_render_refuse(renderer, "the method `%s`", name);
    if (object.kind == PACK_OBJECT_STRING)
        return pack_builtin_bind(renderer, pack_string_methods, name, object);
    if (object.kind == PACK_OBJECT_MAP)
        return pack_builtin_bind(renderer, pack_map_methods, name, object);
    if (object.kind == PACK_OBJECT_LOOP)
        return loop_attribute(renderer, object.loop, name);
    return undefined(pack_text_of(name));
}

static const struct pack_object *member(struct pack_renderer *renderer, struct pack_object object,
                                        struct pack_object key)
{
    bool has_members = object.kind == PACK_OBJECT_MAP || object.kind == PACK_OBJECT_NAMESPACE;
    return has_members ? pack_object_find(renderer, object, key) : NULL;
}

struct pack_object pack_object_attribute(struct pack_renderer *renderer, struct pack_object object,
                                         const char *name)
{
    if (object.kind == PACK_OBJECT_UNDEFINED)
        return pack_render_mismatch(renderer, ".", object);
    struct pack_object key = pack_object_string(pack_text_of(name));
    if (!pack_render_spend(renderer, 4 * PACK_STEP_WORK + key.text.length))
        return PACK_UNDEFINED;
    struct pack_object own = own_attribute(renderer, object, name);
    if (own.kind != PACK_OBJECT_UNDEFINED ||
        (object.kind == PACK_OBJECT_MAP && pack_is_one_of(name, hidden_map_methods)))
        return own;
    const struct pack_object *found = member(renderer, object, key);
    return found ? *found : own;
}

/* The characters from `first` up to `end`. */
static struct pack_object substring(struct pack_slice text, int64_t first, int64_t end)
{
    size_t start = 0;
    for (int64_t i = 0; i < first; i++)
        pack_text_next(text, &start);
    size_t stop = start;
    for (int64_t i = first; i < end; i++)
        pack_text_next(text, &stop);
    return pack_object_string(pack_text_part(text, start, stop));
}

/* Of a string, list or tuple; else -1. */
static int64_t indexed_length(struct pack_renderer *renderer, struct pack_object object)
{
    if (object.kind == PACK_OBJECT_STRING)
        return (int64_t)pack_text_count(pack_object_text(renderer, object));
    return pack_object_is_array(object) ? (int64_t)object.items->count : -1;
}

struct pack_object pack_object_subscript(struct pack_renderer *renderer, struct pack_object object,
                                         struct pack_object key)
{
    if (object.kind == PACK_OBJECT_UNDEFINED)
        return pack_render_mismatch(renderer, "[]", object);
    const struct pack_object *found = member(renderer, object, key);
    if (found)
        return *found;
    if (key.kind == PACK_OBJECT_STRING && pack_render_spend(renderer, key.text.length))
        return pack_object_attribute(renderer, object,
                                     pack_strndup(renderer->arena, key.text.data, key.text.length));
    if (object.kind == PACK_OBJECT_STRING && !pack_render_has(renderer, "text subscripts"))
        return PACK_UNDEFINED;
    int64_t length = pack_object_is_integer(key) ? indexed_length(renderer, object) : -1;
    if (length < 0 || key.integer < -length || key.integer >= length)
        return PACK_UNDEFINED;
    int64_t index = key.integer < 0 ? key.integer + length : key.integer;
    return object.kind == PACK_OBJECT_STRING ? substring(object.text, index, index + 1)
                                             : object.items->items[index];
}

/* A slice's start or stop, held within what its direction can reach. */
static int64_t bound(struct pack_object given, int64_t length, bool backwards, bool is_start)
{
    int64_t least = backwards ? -1 : 0, most = backwards ? length - 1 : length;
    if (given.kind == PACK_OBJECT_NONE)
        return is_start == backwards ? most : least;
    int64_t index = given.integer < 0 ? given.integer + length : given.integer;
    return index < least ? least : index > most ? most : index;
}

struct pack_object pack_object_slice(struct pack_renderer *renderer, struct pack_object object,
                                     const struct pack_object bounds[3])
{
    const int64_t length = indexed_length(renderer, object);
    if (length < 0)
        return pack_render_mismatch(renderer, "[:]", object);
    for (size_t i = 0; i < 3; i++) {
        if (bounds[i].kind != PACK_OBJECT_NONE && !pack_object_is_integer(bounds[i]))
            return pack_render_mismatch(renderer, "[:]", bounds[i]);
    }
    const int64_t step = bounds[2].kind == PACK_OBJECT_NONE ? 1 : bounds[2].integer;
    if (step == 0)
        return pack_render_fail(renderer, "a slice's step cannot be zero");
    int64_t at = bound(bounds[0], length, step < 0, true);
    const int64_t stop = bound(bounds[1], length, step < 0, false);
    const bool is_text = object.kind == PACK_OBJECT_STRING;
    if (is_text && step == 1)
        return substring(object.text, at, stop);
    const struct pack_objects *items = is_text ? pack_object_items(renderer, object) : object.items;
    struct pack_object taken = pack_render_collection(renderer, object.kind);
    struct pack_buffer text = {0};
    while (renderer->work_left && (step < 0 ? at > stop : at < stop)) {
        if (is_text)
            pack_object_print(renderer, &text, items->items[at]);
        else
            pack_render_append(renderer, taken, items->items[at]);
        if (!pack_add_fits(at, step, &at))
            break;
    }
    return is_text ? pack_object_string(pack_text_in(&text)) : taken;
}
