/* The filters that take a collection. */
#include "text/template/runtime.h"

static const struct pack_objects *own_items(struct pack_builtin_call *call)
{
    return pack_object_items(call->renderer, call->self);
}

/* Follows an `attribute` argument such as "function.name" or 0. An absent one leads nowhere. */
static struct pack_object follow(struct pack_renderer *renderer, struct pack_object item,
                                 struct pack_object path)
{
    if (path.kind != PACK_OBJECT_STRING)
        return pack_object_is_absent(path) ? item : pack_object_subscript(renderer, item, path);
    for (size_t start = 0, end; start <= path.text.length && renderer->work_left; start = end + 1) {
        end = pack_text_find(path.text, start, pack_text_of("."));
        end = end == SIZE_MAX ? path.text.length : end;
        struct pack_object key = pack_object_string(pack_text_part(path.text, start, end));
        int64_t index;
        pack_render_spend(renderer, key.text.length + PACK_STEP_WORK);
        if (pack_parse_int(pack_strndup(renderer->arena, key.text.data, key.text.length), &index))
            key = pack_object_int(index);
        item = pack_object_subscript(renderer, item, key);
    }
    return item;
}

static struct pack_arguments no_arguments(struct pack_renderer *renderer)
{
    return (struct pack_arguments){.named = pack_render_collection(renderer, PACK_OBJECT_MAP)};
}

/* What the items are compared by. */
static const struct pack_objects *keys_of(struct pack_renderer *renderer,
                                          const struct pack_objects *items,
                                          struct pack_object case_sensitive,
                                          struct pack_object path)
{
    struct pack_object keys = pack_render_collection(renderer, PACK_OBJECT_LIST);
    for (size_t i = 0; i < items->count && renderer->work_left; i++) {
        struct pack_object key = follow(renderer, items->items[i], path);
        if (key.kind == PACK_OBJECT_STRING && !pack_object_is_true(case_sensitive))
            key = pack_object_filter(renderer, "lower", key, no_arguments(renderer));
        pack_render_append(renderer, keys, key);
    }
    return keys.items;
}

static struct pack_object length(struct pack_builtin_call *call)
{
    struct pack_object self = call->self;
    if (self.kind == PACK_OBJECT_STRING)
        return pack_object_int((int64_t)pack_text_count(pack_object_text(call->renderer, self)));
    if (pack_object_is_array(self) || self.kind == PACK_OBJECT_MAP)
        return pack_object_int((int64_t)self.items->count / (self.kind == PACK_OBJECT_MAP ? 2 : 1));
    return self.kind == PACK_OBJECT_UNDEFINED &&
                   pack_render_require(call->renderer, "undefined | length")
               ? pack_object_int(0)
               : pack_render_mismatch(call->renderer, call->name, self);
}

/* Nothing changes a list once it is made, so the items can be shared. */
static struct pack_object list(struct pack_builtin_call *call)
{
    if (call->self.kind == PACK_OBJECT_UNDEFINED || call->self.kind == PACK_OBJECT_STRING)
        pack_render_require(call->renderer, call->self.kind == PACK_OBJECT_STRING
                                                ? "text | list"
                                                : "undefined | list");
    return (struct pack_object){PACK_OBJECT_LIST, .items = (struct pack_objects *)own_items(call)};
}

static struct pack_object end_item(struct pack_builtin_call *call)
{
    const struct pack_objects *items = own_items(call);
    if (!items->count)
        return PACK_UNDEFINED;
    return items->items[pack_streq(call->name, "first") ? 0 : items->count - 1];
}

static struct pack_object reverse(struct pack_builtin_call *call)
{
    const struct pack_object backwards[] = {PACK_NONE, PACK_NONE, pack_object_int(-1)};
    bool is_text = call->self.kind == PACK_OBJECT_STRING;
    struct pack_object reversed =
        pack_object_slice(call->renderer, is_text ? call->self : list(call), backwards);
    if (!is_text && call->self.kind != PACK_OBJECT_GENERATOR)
        reversed.kind = PACK_OBJECT_GENERATOR;
    return reversed;
}

static struct pack_object join(struct pack_builtin_call *call)
{
    struct pack_renderer *renderer = call->renderer;
    const struct pack_objects *items = own_items(call);
    struct pack_buffer out = {0};
    for (size_t i = 0; i < items->count && renderer->work_left; i++) {
        if (i)
            pack_object_print(renderer, &out, call->values[0]);
        pack_object_print(renderer, &out, follow(renderer, items->items[i], call->values[1]));
    }
    return pack_object_string(pack_text_in(&out));
}

static struct pack_object sort(struct pack_builtin_call *call)
{
    const struct pack_objects *items = own_items(call);
    return pack_object_sort(call->renderer, items,
                            keys_of(call->renderer, items, call->values[1], call->values[2]),
                            pack_object_is_true(call->values[0]));
}

static struct pack_object extreme(struct pack_builtin_call *call)
{
    const struct pack_objects *items = own_items(call);
    const struct pack_objects *keys =
        keys_of(call->renderer, items, call->values[0], call->values[1]);
    size_t best = 0;
    for (size_t i = 1; i < keys->count; i++) {
        if (pack_object_compare(call->renderer, pack_streq(call->name, "min") ? "<" : ">",
                                keys->items[i], keys->items[best]))
            best = i;
    }
    return items->count ? items->items[best] : PACK_UNDEFINED;
}

static struct pack_object unique(struct pack_builtin_call *call)
{
    struct pack_renderer *renderer = call->renderer;
    const struct pack_objects *items = own_items(call);
    const struct pack_objects *keys = keys_of(renderer, items, call->values[0], call->values[1]);
    struct pack_object kept = pack_render_collection(renderer, PACK_OBJECT_GENERATOR);
    struct pack_object seen = pack_render_collection(renderer, PACK_OBJECT_MAP);
    for (size_t i = 0; i < keys->count && renderer->work_left; i++) {
        if (!pack_object_find(renderer, seen, keys->items[i])) {
            pack_object_put(renderer, seen, keys->items[i], PACK_NONE);
            pack_render_append(renderer, kept, items->items[i]);
        }
    }
    return kept;
}

static struct pack_object sum(struct pack_builtin_call *call)
{
    struct pack_renderer *renderer = call->renderer;
    const struct pack_objects *items = own_items(call);
    struct pack_object total =
        pack_object_is_absent(call->values[1]) ? pack_object_int(0) : call->values[1];
    for (size_t i = 0; i < items->count && renderer->work_left; i++)
        total = pack_object_operate(renderer, "+", total,
                                    follow(renderer, items->items[i], call->values[0]));
    return total;
}

static struct pack_object pairs(struct pack_builtin_call *call)
{
    if (call->self.kind == PACK_OBJECT_UNDEFINED)
        return pack_render_collection(call->renderer, PACK_OBJECT_GENERATOR);
    if (call->self.kind != PACK_OBJECT_MAP)
        return pack_render_mismatch(call->renderer, call->name, call->self);
    return pack_object_pairs(call->renderer, call->self, PACK_OBJECT_GENERATOR);
}

static struct pack_object sort_map(struct pack_builtin_call *call)
{
    struct pack_renderer *renderer = call->renderer;
    if (call->self.kind != PACK_OBJECT_MAP)
        return pack_render_mismatch(renderer, call->name, call->self);
    bool by_value = pack_text_equal(pack_argument_text(call, 1, "key"), pack_text_of("value"));
    const struct pack_objects *items = pairs(call).items;
    return pack_object_sort(renderer, items,
                            keys_of(renderer, items, call->values[0], pack_object_int(by_value)),
                            pack_object_is_true(call->values[2]));
}

/* Takes the first positional argument off. */
static struct pack_object shift(struct pack_arguments *arguments)
{
    if (!arguments->positional.count)
        return PACK_UNDEFINED;
    arguments->positional.count--;
    return *arguments->positional.items++;
}

/* The same for the name of a filter or test; NULL if there is none. */
static const char *shift_name(struct pack_renderer *renderer, struct pack_arguments *arguments)
{
    if (!arguments->positional.count)
        return NULL;
    struct pack_slice name = pack_object_text(renderer, shift(arguments));
    return pack_strndup(renderer->arena, name.data, name.length);
}

/* Jinja's `map` and `select` take any false value, even none, as empty. */
static const struct pack_objects *items_if_any(struct pack_builtin_call *call)
{
    return pack_object_items(call->renderer,
                             pack_object_is_true(call->self) ? call->self : PACK_UNDEFINED);
}

static struct pack_object keyword(struct pack_builtin_call *call, const char *name)
{
    const struct pack_object *value = pack_object_find(call->renderer, call->arguments.named,
                                                       pack_object_string(pack_text_of(name)));
    return value ? *value : PACK_NONE;
}

static struct pack_object map(struct pack_builtin_call *call)
{
    struct pack_renderer *renderer = call->renderer;
    const char *filter = shift_name(renderer, &call->arguments);
    const struct pack_object path = keyword(call, "attribute"), fallback = keyword(call, "default");
    const struct pack_objects *items = items_if_any(call);
    struct pack_object mapped = pack_render_collection(renderer, PACK_OBJECT_GENERATOR);
    for (size_t i = 0; i < items->count && renderer->work_left; i++) {
        struct pack_object item =
            filter ? pack_object_filter(renderer, filter, items->items[i], call->arguments)
                   : follow(renderer, items->items[i], path);
        bool falls_back =
            !filter && item.kind == PACK_OBJECT_UNDEFINED && fallback.kind != PACK_OBJECT_NONE;
        pack_render_append(renderer, mapped, falls_back ? fallback : item);
    }
    return mapped;
}

static struct pack_object choose(struct pack_builtin_call *call)
{
    struct pack_renderer *renderer = call->renderer;
    const bool wanted = pack_starts_with(call->name, "select");
    const struct pack_object path =
        pack_ends_with(call->name, "attr") ? shift(&call->arguments) : PACK_NONE;
    const char *test = shift_name(renderer, &call->arguments);
    if (test && !pack_render_require_name(renderer, "select ", "test", test))
        return PACK_UNDEFINED;
    const struct pack_objects *items = items_if_any(call);
    struct pack_object chosen = pack_render_collection(renderer, PACK_OBJECT_GENERATOR);
    for (size_t i = 0; i < items->count && renderer->work_left; i++) {
        struct pack_object verdict = follow(renderer, items->items[i], path);
        if (test)
            verdict = pack_object_test(renderer, test, verdict, call->arguments);
        if (pack_object_is_true(verdict) == wanted)
            pack_render_append(renderer, chosen, items->items[i]);
    }
    return chosen;
}

const struct pack_template_builtin pack_list_filters[] = {
    {"length count", length, {NULL}},
    {"list", list, {NULL}},
    {"first last", end_item, {NULL}},
    {"join", join, {"d", "attribute"}},
    {"items", pairs, {NULL}},
    {"select reject selectattr rejectattr", choose, {"*"}},
    {"map", map, {"*"}},
    {"reverse", reverse, {NULL}},
    {"sort", sort, {"reverse", "case_sensitive", "attribute"}},
    {"dictsort", sort_map, {"case_sensitive", "by", "reverse"}},
    {"unique", unique, {"case_sensitive", "attribute"}},
    {"min max", extreme, {"case_sensitive", "attribute"}},
    {"sum", sum, {"attribute", "start"}},
    {0},
};
