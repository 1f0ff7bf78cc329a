/* The methods of strings, and the filters that make text. */
#include <string.h>

#include "text/template/runtime.h"

static struct pack_slice own_text(struct pack_builtin_call *call)
{
    return pack_object_text(call->renderer, call->self);
}

static bool named(const struct pack_builtin_call *call, const char *names)
{
    return pack_is_one_of(call->name, names);
}

static bool is_among(struct pack_builtin_call *call, struct pack_slice set,
                     struct pack_slice character)
{
    return pack_render_spend(call->renderer, set.length + 1) &&
           pack_text_find(set, 0, character) != SIZE_MAX;
}

static struct pack_object strip(struct pack_builtin_call *call)
{
    const bool left = !named(call, "rstrip"), right = !named(call, "lstrip");
    struct pack_slice text = own_text(call), set = pack_argument_text(call, 0, "");
    if (pack_object_is_absent(call->values[0]))
        return pack_object_string(pack_text_strip(text, left, right, pack_template_is_space));
    size_t start = 0, end = text.length;
    for (size_t at = 0; left && at < end; start = at) {
        pack_text_next(text, &at);
        if (!is_among(call, set, pack_text_part(text, start, at)))
            break;
    }
    for (size_t at = end; right && at > start; end = at) {
        pack_text_previous(text, &at);
        if (!is_among(call, set, pack_text_part(text, at, end)))
            break;
    }
    return pack_object_string(pack_text_part(text, start, end));
}

static bool is_cased(int32_t character)
{
    return utf8proc_toupper(character) != utf8proc_tolower(character);
}

/* Whether a `title` word begins after this character: the method and the filter differ. */
static bool ends_word(int32_t character, bool as_filter)
{
    if (!as_filter)
        return !is_cased(character);
    return pack_template_is_space(character) ||
           (character > 0 && character < 0x80 && strchr("-({[<", character));
}

static struct pack_object recase(struct pack_builtin_call *call, bool as_filter)
{
    enum {
        SHARP_S = 0xDF
    };
    const struct pack_slice text = own_text(call);
    const bool upper = named(call, "upper"), title = named(call, "title");
    struct pack_buffer out = {.arena = call->renderer->arena};
    bool capital = !named(call, "lower");
    pack_render_spend(call->renderer, 4 * (text.length + PACK_STEP_WORK));
    for (size_t start = 0, at = 0; at < text.length && call->renderer->work_left; start = at) {
        int32_t character = pack_text_next(text, &at);
        if (!capital)
            pack_text_lower(&out, pack_text_part(text, start, at));
        else if (character == SHARP_S)
            pack_buffer_puts(&out, upper ? "SS" : "Ss");
        else
            pack_text_put(&out, utf8proc_toupper(character));
        capital = upper || (title && ends_word(character, as_filter));
    }
    return pack_object_string(pack_text_in(&out));
}

static struct pack_object recase_method(struct pack_builtin_call *call)
{
    return recase(call, false);
}

static struct pack_object recase_filter(struct pack_builtin_call *call)
{
    return recase(call, true);
}

static struct pack_object has_affix(struct pack_builtin_call *call)
{
    const struct pack_object given = call->values[0];
    const struct pack_objects single = {call->values, 1, 1};
    const struct pack_objects *affixes =
        given.kind == PACK_OBJECT_TUPLE ? pack_object_items(call->renderer, given) : &single;
    if (affixes != &single)
        pack_render_require(call->renderer, "startswith((x, y))");
    PACK_EACH (affix, *affixes) {
        if (affix->kind != PACK_OBJECT_STRING)
            return pack_render_mismatch(call->renderer, call->name, *affix);
        struct pack_slice part = pack_object_text(call->renderer, *affix);
        if ((named(call, "startswith") ? pack_text_starts_with
                                       : pack_text_ends_with)(call->self.text, part))
            return pack_object_bool(true);
    }
    return pack_object_bool(false);
}

static struct pack_object remove_affix(struct pack_builtin_call *call)
{
    struct pack_slice text = call->self.text, affix = pack_argument_text(call, 0, NULL);
    if (named(call, "removeprefix") && pack_text_starts_with(text, affix))
        text = pack_text_part(text, affix.length, text.length);
    else if (named(call, "removesuffix") && pack_text_ends_with(text, affix))
        text.length -= affix.length;
    return pack_object_string(text);
}

/* The offset of the last `part`, or SIZE_MAX. */
static size_t find_last(struct pack_renderer *renderer, struct pack_slice text,
                        struct pack_slice part)
{
    for (; text.length >= part.length && pack_render_spend(renderer, part.length); text.length--) {
        if (pack_text_ends_with(text, part))
            return text.length - part.length;
    }
    return SIZE_MAX;
}

static struct pack_object find(struct pack_builtin_call *call)
{
    struct pack_slice text = own_text(call), part = pack_argument_text(call, 0, NULL);
    size_t at = named(call, "rfind") ? find_last(call->renderer, text, part)
                                     : pack_text_find(text, 0, part);
    if (at != SIZE_MAX)
        return pack_object_int((int64_t)pack_text_count(pack_text_part(text, 0, at)));
    return named(call, "index") ? pack_render_fail(call->renderer, "the substring is not found")
                                : pack_object_int(-1);
}

static struct pack_object count(struct pack_builtin_call *call)
{
    struct pack_slice text = own_text(call), part = pack_argument_text(call, 0, NULL);
    if (!part.length)
        return pack_object_int((int64_t)pack_text_count(text) + 1);
    int64_t found = 0;
    for (size_t at = 0; (at = pack_text_find(text, at, part)) != SIZE_MAX; at += part.length)
        found++;
    return pack_object_int(found);
}

static struct pack_object replace(struct pack_builtin_call *call)
{
    struct pack_renderer *renderer = call->renderer;
    const struct pack_slice text = own_text(call),
                            old = pack_object_text(renderer, call->values[0]);
    struct pack_buffer out = {0};
    size_t done = 0, at = 0;
    for (uint64_t left = (uint64_t)pack_argument_int(call, 2, -1);
         left && renderer->work_left && (at = pack_text_find(text, at, old)) != SIZE_MAX; left--) {
        pack_render_write(renderer, &out, pack_text_part(text, done, at));
        pack_object_print(renderer, &out, call->values[1]);
        done = at += old.length;
        if (!old.length && at == text.length)
            break;
        if (!old.length)
            pack_text_next(text, &at);
    }
    pack_render_write(renderer, &out, pack_text_part(text, done, text.length));
    return pack_object_string(pack_text_in(&out));
}

static bool is_not_space(int32_t character)
{
    return !pack_template_is_space(character);
}

/* Takes the first or last field off `*rest`. Without a separator, fields end at white space. */
static bool take_field(struct pack_renderer *renderer, struct pack_slice *rest,
                       struct pack_slice separator, bool from_end, struct pack_slice *field)
{
    const struct pack_slice text = *rest;
    size_t start, end; /* of what separates */
    if (separator.length) {
        start =
            from_end ? find_last(renderer, text, separator) : pack_text_find(text, 0, separator);
        if (start == SIZE_MAX)
            return false;
        end = start + separator.length;
    } else {
        size_t others = pack_text_strip(text, !from_end, from_end, is_not_space).length;
        if (!others)
            return false;
        start = end = from_end ? others : text.length - others;
    }
    *(from_end ? rest : field) = pack_text_part(text, 0, start);
    *(from_end ? field : rest) = pack_text_part(text, end, text.length);
    return true;
}

static struct pack_object split(struct pack_builtin_call *call)
{
    struct pack_renderer *renderer = call->renderer;
    const bool from_end = named(call, "rsplit"), on_space = pack_object_is_absent(call->values[0]);
    struct pack_slice rest = own_text(call), separator = pack_argument_text(call, 0, ""), field;
    if (!on_space && !separator.length)
        return pack_render_fail(renderer, "the separator is empty");
    struct pack_object fields = pack_render_collection(renderer, PACK_OBJECT_LIST);
    for (uint64_t left = (uint64_t)pack_argument_int(call, 1, -1); renderer->work_left; left--) {
        if (on_space)
            rest = pack_text_strip(rest, !from_end, from_end, pack_template_is_space);
        if (!left || !take_field(renderer, &rest, separator, from_end, &field))
            break;
        pack_render_append(renderer, fields, pack_object_string(field));
    }
    if (rest.length || !on_space)
        pack_render_append(renderer, fields, pack_object_string(rest));
    const struct pack_object backwards[] = {PACK_NONE, PACK_NONE, pack_object_int(-1)};
    return from_end ? pack_object_slice(renderer, fields, backwards) : fields;
}

static bool ends_line(int32_t character)
{
    return (character >= '\n' && character <= '\r') || (character >= 0x1C && character <= 0x1E) ||
           character == 0x85 || character == 0x2028 || character == 0x2029;
}

static struct pack_object lines_of(struct pack_renderer *renderer, struct pack_slice text)
{
    struct pack_object lines = pack_render_collection(renderer, PACK_OBJECT_LIST);
    size_t start = 0;
    for (size_t end = 0, at = 0; at < text.length && renderer->work_left; end = at) {
        if (!ends_line(pack_text_next(text, &at)))
            continue;
        pack_render_append(renderer, lines, pack_object_string(pack_text_part(text, start, end)));
        at += text.data[end] == '\r' && at < text.length && text.data[at] == '\n';
        start = at;
    }
    if (start < text.length)
        pack_render_append(renderer, lines,
                           pack_object_string(pack_text_part(text, start, text.length)));
    return lines;
}

static struct pack_object split_lines(struct pack_builtin_call *call)
{
    return lines_of(call->renderer, own_text(call));
}

static struct pack_object indent(struct pack_builtin_call *call)
{
    struct pack_renderer *renderer = call->renderer;
    const struct pack_object line_end = pack_object_string(pack_text_of("\n"));
    struct pack_object margin = call->values[0];
    if (margin.kind != PACK_OBJECT_STRING)
        margin = pack_object_operate(renderer, "*", pack_object_string(pack_text_of(" ")),
                                     pack_object_int(pack_argument_int(call, 0, 4)));
    struct pack_object text = pack_object_operate(renderer, "+", call->self, line_end);
    const struct pack_objects *lines = lines_of(renderer, pack_object_text(renderer, text)).items;
    struct pack_buffer out = {0};
    for (size_t i = 0; i < lines->count; i++) {
        if (i)
            pack_object_print(renderer, &out, line_end);
        if (pack_object_is_true(call->values[i ? 2 : 1]) || (i && lines->items[i].text.length))
            pack_object_print(renderer, &out, margin);
        pack_object_print(renderer, &out, lines->items[i]);
    }
    return pack_object_string(pack_text_in(&out));
}

static struct pack_object join(struct pack_builtin_call *call)
{
    struct pack_renderer *renderer = call->renderer;
    struct pack_arguments arguments = {{&call->self, 1, 1},
                                       pack_render_collection(renderer, PACK_OBJECT_MAP)};
    return pack_object_filter(renderer, "join", call->values[0], arguments);
}

static bool is_digit(int32_t character)
{
    return utf8proc_category(character) == UTF8PROC_CATEGORY_ND;
}

static struct pack_object consists_of(struct pack_builtin_call *call)
{
    struct pack_slice text = own_text(call);
    bool (*test)(int32_t) = named(call, "isdigit") ? is_digit : pack_template_is_space;
    return pack_object_bool(text.length && !pack_text_strip(text, true, false, test).length);
}

static struct pack_object to_string(struct pack_builtin_call *call)
{
    struct pack_object string = pack_object_string(own_text(call));
    string.markup = call->self.markup || named(call, "safe");
    return string;
}

static struct pack_object escape(struct pack_builtin_call *call)
{
    return pack_object_escape(call->renderer, call->self);
}

static struct pack_object interpolate(struct pack_builtin_call *call)
{
    return pack_object_interpolate(call->renderer, own_text(call), &call->arguments.positional);
}

const struct pack_template_builtin pack_string_methods[] = {
    {"strip lstrip rstrip", strip, {"chars"}},
    {"startswith endswith", has_affix, {"affix"}},
    {"split rsplit", split, {"sep", "maxsplit"}},
    {"splitlines", split_lines, {NULL}},
    {"replace", replace, {"old", "new", "count"}},
    {"upper lower title capitalize", recase_method, {NULL}},
    {"removeprefix removesuffix", remove_affix, {"affix"}},
    {"find rfind index", find, {"sub"}},
    {"count", count, {"sub"}},
    {"join", join, {"iterable"}},
    {"format", pack_method_format, {"*"}},
    {"isdigit isspace", consists_of, {NULL}},
    {0},
};

const struct pack_template_builtin pack_string_filters[] = {
    {"trim", strip, {"chars"}},
    {"tojson", pack_filter_tojson, {"ensure_ascii", "indent", "separators", "sort_keys"}},
    {"string safe", to_string, {NULL}},
    {"replace", replace, {"old", "new", "count"}},
    {"upper lower title capitalize", recase_filter, {NULL}},
    {"indent", indent, {"width", "first", "blank"}},
    {"escape e", escape, {NULL}},
    {"format", interpolate, {"*"}},
    {0},
};
