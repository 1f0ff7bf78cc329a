#include "doc/yaml_lines.h"

#include <string.h>

#include "base/text.h"

static bool is_odd_break(const char *at, size_t left)
{
    return (left >= 2 && memcmp(at, "\xc2\x85", 2) == 0) ||
           (left >= 3 && (memcmp(at, "\u2028", 3) == 0 || memcmp(at, "\u2029", 3) == 0));
}

static void pass_byte(struct pack_span *place, struct pack_slice text, size_t offset)
{
    char byte = text.data[offset];
    bool ends_line = byte == '\n' ||
                     (byte == '\r' && (offset + 1 == text.length || text.data[offset + 1] != '\n'));
    place->line += ends_line;
    place->column = ends_line ? 1 : place->column + !pack_continues_character((char)byte);
}

struct pack_yaml_lines pack_yaml_lines_find(struct pack_arena *arena, struct pack_slice text)
{
    struct pack_yaml_lines lines = {0};
    struct pack_span place = {.line = 1, .column = 1};
    if (!memchr(text.data, 0xc2, text.length) && !memchr(text.data, 0xe2, text.length))
        return lines;
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] & 0x80 && is_odd_break(text.data + i, text.length - i)) {
            struct pack_yaml_break odd = {place.line + (uint32_t)lines.count + 1, place.column};
            PACK_APPEND(arena, lines, odd);
        }
        pass_byte(&place, text, i);
    }
    return lines;
}

struct pack_span pack_yaml_lines_correct(const struct pack_yaml_lines *lines, struct pack_span span)
{
    size_t before = 0;
    for (size_t end = lines->count; before < end;) {
        size_t middle = before + (end - before) / 2;
        if (lines->items[middle].line <= span.line)
            before = middle + 1;
        else
            end = middle;
    }
    if (before && lines->items[before - 1].line == span.line)
        span.column += lines->items[before - 1].column;
    span.line -= (uint32_t)before;
    return span;
}

struct pack_span pack_yaml_place_of(const char *name, struct pack_slice text, size_t offset)
{
    struct pack_span place = {.file = name, .line = 1, .column = 1};
    for (size_t i = 0; i < offset && i < text.length; i++)
        pass_byte(&place, text, i);
    return place;
}

struct pack_slice pack_yaml_line(struct pack_slice text, uint32_t line)
{
    struct pack_span place = {.line = 1};
    size_t start = 0;
    while (start < text.length && place.line < line)
        pass_byte(&place, text, start++);
    const char *end = memchr(text.data + start, '\n', text.length - start);
    return (struct pack_slice){text.data + start,
                               end ? (size_t)(end - text.data) - start : text.length - start};
}
