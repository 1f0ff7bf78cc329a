/* Python's two kinds of string formatting, for fields with no width or precision. */
#include <string.h>

#include "text/template/runtime.h"

struct pack_object pack_object_interpolate(struct pack_renderer *renderer, struct pack_slice format,
                                           const struct pack_objects *values)
{
    struct pack_buffer out = {0};
    size_t used = 0;
    for (size_t at = 0; at < format.length && renderer->work_left; at++) {
        bool is_field = format.data[at] == '%';
        at += is_field;
        const char *kind = at < format.length ? format.data + at : "";
        if (!is_field || *kind == '%')
            pack_render_write(renderer, &out, pack_text_part(format, at, at + 1));
        else if (used == values->count)
            return pack_render_fail(renderer, "the format has more fields than values");
        else if (*kind == 's' || (*kind == 'd' && values->items[used].kind == PACK_OBJECT_INT))
            pack_object_print(renderer, &out, values->items[used++]);
        else
            return pack_render_refuse(renderer, "a `%%` field other than `%%s` and `%%d`");
    }
    if (used < values->count)
        return pack_render_fail(renderer, "the format has fewer fields than values");
    return pack_object_string(pack_text_in(&out));
}

/* `*next` is the position that an empty field stands for. */
static struct pack_object field_value(struct pack_builtin_call *call, struct pack_slice field,
                                      uint64_t *next)
{
    struct pack_renderer *renderer = call->renderer;
    const struct pack_objects *positional = &call->arguments.positional;
    pack_render_spend(renderer, field.length + PACK_STEP_WORK);
    const char *name = pack_strndup(renderer->arena, field.data, field.length);
    if (strpbrk(name, ":!.[{"))
        return pack_render_refuse(renderer, "the format field `{%s}`", name);
    uint64_t position = *name ? 0 : (*next)++;
    const struct pack_object *value;
    if (!*name || pack_parse_uint(name, &position))
        value = position < positional->count ? &positional->items[position] : NULL;
    else
        value = pack_object_find(renderer, call->arguments.named, pack_object_string(field));
    return value ? *value : pack_render_fail(renderer, "the field `{%s}` has no value", name);
}

struct pack_object pack_method_format(struct pack_builtin_call *call)
{
    struct pack_renderer *renderer = call->renderer;
    const struct pack_slice format = call->self.text;
    struct pack_buffer out = {0};
    uint64_t next = 0;
    for (size_t at = 0; at < format.length && renderer->work_left; at++) {
        const char byte = format.data[at];
        const bool is_brace = byte == '{' || byte == '}';
        if (!is_brace || (at + 1 < format.length && format.data[at + 1] == byte)) {
            pack_render_write(renderer, &out, pack_text_part(format, at, at + 1));
            at += is_brace;
            continue;
        }
        size_t end = pack_text_find(format, at, pack_text_of("}"));
        if (byte == '}' || end == SIZE_MAX)
            return pack_render_fail(renderer, "the format has a single `%c`", byte);
        pack_object_print(renderer, &out,
                          field_value(call, pack_text_part(format, at + 1, end), &next));
        at = end;
    }
    return pack_object_string(pack_text_in(&out));
}
