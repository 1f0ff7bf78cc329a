/* Values as text: Python's str() and repr(), and HTML escapes. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "text/template/runtime.h"

static void put(struct pack_renderer *renderer, struct pack_buffer *out, const char *text)
{
    pack_render_write(renderer, out, pack_text_of(text));
}

/* The fewest digits that give the number back, and the power of ten of the first. */
static int shortest_digits(double magnitude, char digits[static 18])
{
    char text[40];
    for (int precision = 0; precision < 17; precision++) {
        snprintf(text, sizeof text, "%.*e", precision, magnitude);
        if (strtod(text, NULL) == magnitude)
            break;
    }
    const char *at = text;
    for (; *at != 'e'; at++) {
        if (*at >= '0' && *at <= '9')
            *digits++ = *at;
    }
    *digits = '\0';
    return (int)strtol(at + 1, NULL, 10);
}

static void print_real(struct pack_renderer *renderer, struct pack_buffer *out, double real)
{
    static const char zeros[] = "0000000000000000";
    enum {
        CONVERSION_WORK = 2000
    };
    put(renderer, out, signbit(real) && !isnan(real) ? "-" : "");
    if (!isfinite(real) || !pack_render_spend(renderer, CONVERSION_WORK)) {
        put(renderer, out, isnan(real) ? "nan" : "inf");
        return;
    }
    char digits[18], text[64];
    int power = shortest_digits(fabs(real), digits), count = (int)strlen(digits);
    if (power < -4 || power > 15)
        snprintf(text, sizeof text, "%c%s%se%+03d", *digits, count > 1 ? "." : "", digits + 1,
                 power);
    else if (power < 0)
        snprintf(text, sizeof text, "0.%.*s%s", -power - 1, zeros, digits);
    else if (count > power + 1)
        snprintf(text, sizeof text, "%.*s.%s", power + 1, digits, digits + power + 1);
    else
        snprintf(text, sizeof text, "%s%.*s.0", digits, power + 1 - count, zeros);
    put(renderer, out, text);
}

static bool is_printable(int32_t character)
{
    utf8proc_category_t category = utf8proc_category(character);
    return character == ' ' ||
           (category != UTF8PROC_CATEGORY_CN && category < UTF8PROC_CATEGORY_ZS);
}

static void print_quoted(struct pack_renderer *renderer, struct pack_buffer *out,
                         struct pack_slice text)
{
    bool doubled = memchr(text.data, '\'', text.length) && !memchr(text.data, '"', text.length);
    const char *quote = doubled ? "\"" : "'";
    put(renderer, out, quote);
    for (size_t start = 0, at = 0; at < text.length && renderer->work_left; start = at) {
        int32_t code = pack_text_next(text, &at);
        char escape[16] = "";
        if (code == '\n' || code == '\r' || code == '\t')
            snprintf(escape, sizeof escape, "\\%c", code == '\n' ? 'n' : code == '\r' ? 'r' : 't');
        else if (code == '\\' || code == *quote)
            snprintf(escape, sizeof escape, "\\%c", (char)code);
        else if (!is_printable(code))
            snprintf(escape, sizeof escape,
                     code < 0x100     ? "\\x%02x"
                     : code < 0x10000 ? "\\u%04x"
                                      : "\\U%08x",
                     (unsigned)code);
        pack_render_write(renderer, out,
                          *escape ? pack_text_of(escape) : pack_text_part(text, start, at));
    }
    put(renderer, out, quote);
}

static void print_collection(struct pack_renderer *renderer, struct pack_buffer *out,
                             struct pack_object value)
{
    const bool is_map = value.kind == PACK_OBJECT_MAP, is_tuple = value.kind == PACK_OBJECT_TUPLE;
    if (!pack_render_descend(renderer))
        return;
    put(renderer, out, is_map ? "{" : is_tuple ? "(" : "[");
    for (size_t i = 0; i < value.items->count && pack_render_spend(renderer, PACK_STEP_WORK); i++) {
        struct pack_object item = value.items->items[i];
        put(renderer, out, i == 0 ? "" : is_map && i % 2 ? ": " : ", ");
        if (item.kind == PACK_OBJECT_STRING)
            print_quoted(renderer, out, item.text);
        else if (item.kind == PACK_OBJECT_UNDEFINED)
            put(renderer, out, "Undefined");
        else
            pack_object_print(renderer, out, item);
    }
    put(renderer, out, is_map ? "}" : !is_tuple ? "]" : value.items->count == 1 ? ",)" : ")");
    renderer->depth--;
}

void pack_object_print(struct pack_renderer *renderer, struct pack_buffer *out,
                       struct pack_object value)
{
    char digits[24];
    switch (value.kind) {
    case PACK_OBJECT_UNDEFINED:
        break;
    case PACK_OBJECT_NONE:
        put(renderer, out, "None");
        break;
    case PACK_OBJECT_BOOL:
        put(renderer, out, value.integer ? "True" : "False");
        break;
    case PACK_OBJECT_INT:
        snprintf(digits, sizeof digits, "%" PRId64, value.integer);
        put(renderer, out, digits);
        break;
    case PACK_OBJECT_REAL:
        print_real(renderer, out, value.real);
        break;
    case PACK_OBJECT_STRING:
        pack_render_write(renderer, out, value.text);
        break;
    case PACK_OBJECT_LIST:
    case PACK_OBJECT_TUPLE:
    case PACK_OBJECT_MAP:
        print_collection(renderer, out, value);
        break;
    default:
        pack_render_refuse(renderer, "printing %s", pack_object_kind_name(value));
    }
}

/* Spends the length, for the caller that goes on to examine the text. */
struct pack_slice pack_object_text(struct pack_renderer *renderer, struct pack_object value)
{
    struct pack_buffer out = {0};
    if (value.kind == PACK_OBJECT_STRING && pack_render_spend(renderer, value.text.length))
        return value.text;
    pack_object_print(renderer, &out, value);
    return pack_text_in(&out);
}

struct pack_object pack_object_escape(struct pack_renderer *renderer, struct pack_object value)
{
    static const char specials[] = "&<>'\"";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&#39;", "&#34;"};
    if (value.markup)
        return value;
    struct pack_slice text = pack_object_text(renderer, value);
    struct pack_buffer out = {0};
    for (size_t i = 0; i < text.length && renderer->work_left; i++) {
        const char *special = memchr(specials, text.data[i], sizeof specials - 1);
        pack_render_write(renderer, &out,
                          special ? pack_text_of(entities[special - specials])
                                  : pack_text_part(text, i, i + 1));
    }
    return (struct pack_object){PACK_OBJECT_STRING, .markup = true, .text = pack_text_in(&out)};
}
