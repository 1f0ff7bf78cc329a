/* The global functions, the methods of mappings, and the filters that take any value. */
#include <math.h>

#include "text/template/runtime.h"

static struct pack_object raise_exception(struct pack_builtin_call *call)
{
    struct pack_slice message = pack_object_text(call->renderer, call->values[0]);
    return pack_render_fail(call->renderer, "the template raises: %.*s", (int)message.length,
                            message.data);
}

static struct pack_object strftime_now(struct pack_builtin_call *call)
{
    enum {
        LONGEST_DATE = 1024
    };
    struct pack_renderer *renderer = call->renderer;
    struct pack_slice given = pack_argument_text(call, 0, NULL);
    const char *format = pack_strndup(renderer->arena, given.data, given.length);
    char date[LONGEST_DATE];
    pack_render_spend(renderer, 2 * sizeof date);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral" /* the format takes no arguments to misread   \
                                                      */
    size_t length = strftime(date, sizeof date, format, renderer->now);
#pragma GCC diagnostic pop
    struct pack_buffer out = {.arena = renderer->arena};
    pack_text_repair(&out, (struct pack_slice){date, length}, true);
    return pack_object_string(pack_text_in(&out));
}

static struct pack_object range(struct pack_builtin_call *call)
{
    const bool has_start = call->values[1].kind != PACK_OBJECT_UNDEFINED;
    int64_t at = has_start ? pack_argument_int(call, 0, 0) : 0;
    const int64_t stop = pack_argument_int(call, has_start, 0),
                  step = pack_argument_int(call, 2, 1);
    if (step == 0)
        return pack_render_fail(call->renderer, "a range's step cannot be zero");
    struct pack_object numbers = pack_render_collection(call->renderer, PACK_OBJECT_LIST);
    for (bool more = true; more && (step < 0 ? at > stop : at < stop);)
        more = pack_render_append(call->renderer, numbers, pack_object_int(at)) &&
               pack_add_fits(at, step, &at);
    return numbers;
}

static struct pack_object make_map(struct pack_builtin_call *call)
{
    struct pack_object map = pack_render_collection(
        call->renderer, pack_streq(call->name, "dict") ? PACK_OBJECT_MAP : PACK_OBJECT_NAMESPACE);
    pack_object_update(call->renderer, map, call->values[0]);
    pack_object_update(call->renderer, map, call->arguments.named);
    return map;
}

const struct pack_template_builtin pack_template_functions[] = {
    {"namespace dict", make_map, {"*"}},
    {"raise_exception", raise_exception, {"message"}},
    {"range", range, {"start", "stop", "step"}},
    {"strftime_now", strftime_now, {"format"}},
    {0},
};

static struct pack_object get(struct pack_builtin_call *call)
{
    const struct pack_object *found = pack_object_find(call->renderer, call->self, call->values[0]);
    return found ? *found : call->arguments.positional.count > 1 ? call->values[1] : PACK_NONE;
}

static struct pack_object view(struct pack_builtin_call *call)
{
    if (pack_streq(call->name, "copy"))
        return call->self;
    if (pack_streq(call->name, "items"))
        return pack_object_pairs(call->renderer, call->self, PACK_OBJECT_LIST);
    struct pack_object list = pack_render_collection(call->renderer, PACK_OBJECT_LIST);
    for (size_t i = pack_streq(call->name, "values"); i < call->self.items->count; i += 2)
        pack_render_append(call->renderer, list, call->self.items->items[i]);
    return list;
}

const struct pack_template_builtin pack_map_methods[] = {
    {"get", get, {"key", "default"}},
    {"items keys values copy", view, {NULL}},
    {0},
};

static struct pack_object or_default(struct pack_builtin_call *call)
{
    bool replaced = call->self.kind == PACK_OBJECT_UNDEFINED ||
                    (pack_object_is_true(call->values[1]) && !pack_object_is_true(call->self));
    if (!replaced)
        return call->self;
    bool given = call->arguments.positional.count || call->values[0].kind != PACK_OBJECT_UNDEFINED;
    return given ? call->values[0] : pack_object_string(pack_text_of(""));
}

/* The subject as a number, reading a string as one; else none. */
static struct pack_object number_in(struct pack_builtin_call *call)
{
    if (call->self.kind == PACK_OBJECT_UNDEFINED)
        return pack_render_mismatch(call->renderer, call->name, call->self);
    if (call->self.kind != PACK_OBJECT_STRING)
        return pack_object_is_number(call->self) ? call->self : PACK_NONE;
    struct pack_slice text = pack_text_strip(pack_object_text(call->renderer, call->self), true,
                                             true, pack_template_is_space);
    const char *digits = pack_strndup(call->renderer->arena, text.data, text.length);
    int64_t integer;
    double real;
    if (pack_parse_int(digits, &integer))
        return pack_object_int(integer);
    return pack_parse_real(digits, &real) ? pack_object_real(real) : PACK_NONE;
}

static struct pack_object convert(struct pack_builtin_call *call)
{
    const bool to_real = pack_streq(call->name, "float");
    struct pack_object number = number_in(call);
    if (!pack_object_is_number(number) && call->values[0].kind != PACK_OBJECT_UNDEFINED)
        return call->values[0];
    if (!pack_object_is_number(number))
        number = pack_object_int(0);
    if (to_real)
        return pack_object_real(pack_object_as_real(number));
    if (pack_object_is_integer(number))
        return pack_object_int(number.integer);
    return fabs(number.real) < 0x1p63
               ? pack_object_int((int64_t)number.real)
               : pack_render_refuse(call->renderer, "an integer beyond 64 bits");
}

static struct pack_object absolute(struct pack_builtin_call *call)
{
    if (!pack_object_is_number(call->self))
        return pack_render_mismatch(call->renderer, call->name, call->self);
    struct pack_object sign = pack_object_int(signbit(pack_object_as_real(call->self)) ? -1 : 1);
    return pack_object_operate(call->renderer, "*", sign, call->self);
}

const struct pack_template_builtin pack_object_filters[] = {
    {"default d", or_default, {"default_value", "boolean"}},
    {"int float", convert, {"default"}},
    {"abs", absolute, {NULL}},
    {0},
};
