/* The `tojson` filter, which in Transformers is Python's json.dumps(). */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "text/template/runtime.h"

struct writer {
    struct pack_renderer *renderer;
    struct pack_buffer out;
    bool ascii, sorts, indents;
    struct pack_slice indent, comma, colon;
    size_t level;
};

static void put(struct writer *writer, const char *text)
{
    pack_render_write(writer->renderer, &writer->out, pack_text_of(text));
}

static void write_unit(struct writer *writer, int32_t unit)
{
    char escape[16];
    snprintf(escape, sizeof escape, "\\u%04x", (unsigned)unit);
    put(writer, escape);
}

static void write_string(struct writer *writer, struct pack_slice text)
{
    static const char specials[] = "\"\\\n\r\t\b\f", letters[] = "\"\\nrtbf";
    put(writer, "\"");
    for (size_t start = 0, at = 0; at < text.length && writer->renderer->work_left; start = at) {
        const char *special = memchr(specials, text.data[at], sizeof specials - 1);
        int32_t character = pack_text_next(text, &at);
        if (special) {
            put(writer, (char[]){'\\', letters[special - specials], '\0'});
        } else if (writer->ascii && character > 0xFFFF) {
            write_unit(writer, 0xD800 + ((character - 0x10000) >> 10));
            write_unit(writer, 0xDC00 + (character & 0x3FF));
        } else if (character < ' ' || (writer->ascii && character > '~')) {
            write_unit(writer, character);
        } else {
            pack_render_write(writer->renderer, &writer->out, pack_text_part(text, start, at));
        }
    }
    put(writer, "\"");
}

static void start_line(struct writer *writer)
{
    if (!writer->indents)
        return;
    put(writer, "\n");
    for (size_t i = 0; i < writer->level; i++)
        pack_render_write(writer->renderer, &writer->out, writer->indent);
}

static void write_value(struct writer *writer, struct pack_object value);

static void write_member(struct writer *writer, const struct pack_object pair[2])
{
    const char *quote = pair[0].kind == PACK_OBJECT_STRING ? "" : "\"";
    if (pair[0].kind > PACK_OBJECT_STRING)
        pack_render_mismatch(writer->renderer, "tojson", pair[0]);
    put(writer, quote);
    write_value(writer, pair[0]);
    put(writer, quote);
    pack_render_write(writer->renderer, &writer->out, writer->colon);
    write_value(writer, pair[1]);
}

static void write_collection(struct writer *writer, struct pack_object value)
{
    struct pack_renderer *renderer = writer->renderer;
    const bool is_map = value.kind == PACK_OBJECT_MAP;
    struct pack_object list = is_map ? pack_object_pairs(renderer, value, PACK_OBJECT_LIST) : value;
    if (is_map && writer->sorts)
        list = pack_object_sort(renderer, list.items, pack_object_items(renderer, value), false);
    put(writer, is_map ? "{" : "[");
    writer->level++;
    for (size_t i = 0; i < list.items->count && renderer->work_left; i++) {
        if (i)
            pack_render_write(renderer, &writer->out, writer->comma);
        start_line(writer);
        if (is_map)
            write_member(writer, list.items->items[i].items->items);
        else
            write_value(writer, list.items->items[i]);
    }
    writer->level--;
    if (list.items->count)
        start_line(writer);
    put(writer, is_map ? "}" : "]");
}

static void write_value(struct writer *writer, struct pack_object value)
{
    struct pack_renderer *renderer = writer->renderer;
    if (!pack_render_descend(renderer))
        return;
    if (value.kind == PACK_OBJECT_NONE)
        put(writer, "null");
    else if (value.kind == PACK_OBJECT_BOOL)
        put(writer, value.integer ? "true" : "false");
    else if (value.kind == PACK_OBJECT_REAL && !isfinite(value.real))
        put(writer, isnan(value.real) ? "NaN" : value.real > 0 ? "Infinity" : "-Infinity");
    else if (pack_object_is_number(value))
        pack_object_print(renderer, &writer->out, value);
    else if (value.kind == PACK_OBJECT_STRING)
        write_string(writer, value.text);
    else if (pack_object_is_array(value) || value.kind == PACK_OBJECT_MAP)
        write_collection(writer, value);
    else
        pack_render_mismatch(renderer, "tojson", value);
    renderer->depth--;
}

struct pack_object pack_filter_tojson(struct pack_builtin_call *call)
{
    struct pack_renderer *renderer = call->renderer;
    struct pack_object indent = call->values[1], separators = call->values[2];
    struct writer writer = {
        .renderer = renderer,
        .ascii = pack_object_is_true(call->values[0]),
        .sorts = pack_object_is_true(call->values[3]),
        .indents = !pack_object_is_absent(indent),
        .colon = pack_text_of(": "),
    };
    writer.comma = pack_text_of(writer.indents ? "," : ", ");
    if (writer.indents && indent.kind != PACK_OBJECT_STRING)
        indent = pack_object_operate(renderer, "*", pack_object_string(pack_text_of(" ")), indent);
    writer.indent = pack_object_text(renderer, indent);
    if (!pack_object_is_absent(separators)) {
        const struct pack_objects *pair = pack_object_items(renderer, separators);
        if (pair->count != 2)
            return pack_render_fail(renderer, "`tojson` takes two separators");
        writer.comma = pack_object_text(renderer, pair->items[0]);
        writer.colon = pack_object_text(renderer, pair->items[1]);
    }
    write_value(&writer, call->self);
    return pack_object_string(pack_text_in(&writer.out));
}
