#include "format/sums/sums.h"

#include <ctype.h>

#include "base/text.h"

#define PACK_MAX_SUMS_BYTES (32u << 20) /* bytes of `SHA256SUMS` */

enum {
    DIGITS = 64
};

static bool take_prefix(struct pack_slice *text, const char *prefix)
{
    if (!pack_text_starts_with(*text, pack_text_of(prefix)))
        return false;
    *text = pack_text_part(*text, strlen(prefix), text->length);
    return true;
}

static const char *read_digest(struct pack_arena *arena, const char *text)
{
    char *digest = pack_alloc(arena, DIGITS + 1, 1);
    for (size_t i = 0; i < DIGITS; i++) {
        if (!isxdigit((unsigned char)text[i]))
            return NULL;
        digest[i] = (char)tolower((unsigned char)text[i]);
    }
    return digest;
}

static const char *unescape(struct pack_arena *arena, struct pack_slice name)
{
    struct pack_buffer path = {.arena = arena};
    while (name.length) {
        if (take_prefix(&name, "\\n")) {
            pack_buffer_putc(&path, '\n');
        } else if (take_prefix(&name, "\\r")) {
            pack_buffer_putc(&path, '\r');
        } else if (take_prefix(&name, "\\\\")) {
            pack_buffer_putc(&path, '\\');
        } else {
            pack_buffer_putc(&path, name.data[0]);
            name = pack_text_part(name, 1, name.length);
        }
    }
    return pack_buffer_text(&path);
}

static bool read_line(struct pack_arena *arena, struct pack_slice line, struct pack_sum *sum)
{
    static const char tag_end[] = ") = ";
    bool escaped = take_prefix(&line, "\\"), tagged = take_prefix(&line, "SHA256 (");
    if (line.length <= DIGITS || memchr(line.data, '\0', line.length))
        return false;
    struct pack_slice name = tagged ? pack_text_part(line, 0, line.length - DIGITS)
                                    : pack_text_part(line, DIGITS, line.length);
    if (tagged && pack_text_ends_with(name, pack_text_of(tag_end)))
        name.length -= strlen(tag_end);
    else if (tagged ||
             !(take_prefix(&name, "  ") || take_prefix(&name, " *") || take_prefix(&name, " ")))
        return false;
    sum->sha256 = read_digest(arena, tagged ? line.data + line.length - DIGITS : line.data);
    sum->path = escaped ? unescape(arena, name) : pack_strndup(arena, name.data, name.length);
    return sum->sha256 && name.length;
}

struct pack_sums pack_sums_read(struct pack_arena *arena, struct pack_file *file)
{
    struct pack_sums sums = {0};
    struct pack_slice text;
    if (!pack_file_read(arena, file, PACK_MAX_SUMS_BYTES, &text, &sums.problem))
        return sums;
    struct pack_span span = {.file = file->path, .line = 1, .column = 1};
    if (take_prefix(&text, "\xFF\xFE") || take_prefix(&text, "\xFE\xFF")) {
        pack_problem_set(arena, &sums.problem, PACK_PROBLEM_MALFORMED, span,
                         "the list is saved as UTF-16; save it as UTF-8");
        return sums;
    }
    text = pack_text_part(text, pack_text_byte_order_mark(text), text.length);
    for (size_t start = 0, end; start < text.length; start = end + 1, span.line++) {
        const char *line_end = memchr(text.data + start, '\n', text.length - start);
        end = line_end ? (size_t)(line_end - text.data) : text.length;
        struct pack_slice line = pack_text_part(text, start, end);
        line.length -= pack_text_ends_with(line, pack_text_of("\r"));
        if (!line.length || line.data[0] == '#')
            continue;
        struct pack_sum sum = {.span = span};
        if (read_line(arena, line, &sum))
            PACK_APPEND(arena, sums.lines, sum);
        else
            pack_problem_set(arena, &sums.problem, PACK_PROBLEM_MALFORMED, span,
                             "the line is not 64 hexadecimal digits and the name of a file");
    }
    return sums;
}
