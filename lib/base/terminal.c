#include "base/terminal.h"

#include <string.h>
#include <utf8proc.h>

#include "base/text.h"

enum {
    LINE_WIDTH = 88
};

void pack_print(const struct pack_terminal *terminal, enum pack_style style, const char *format,
                ...)
{
    static const char *const codes[] = {
        [PACK_STYLE_BOLD] = "1",       [PACK_STYLE_DIM] = "2",     [PACK_STYLE_ERROR] = "1;31",
        [PACK_STYLE_WARNING] = "1;33", [PACK_STYLE_NOTE] = "1;36", [PACK_STYLE_GOOD] = "1;32",
    };
    bool styled = terminal->color && style != PACK_STYLE_PLAIN;
    if (styled)
        fprintf(terminal->file, "\033[%sm", codes[style]);
    va_list args;
    va_start(args, format);
    vfprintf(terminal->file, format, args);
    va_end(args);
    if (styled)
        fputs("\033[0m", terminal->file);
}

static void add_escape(struct pack_buffer *out, int32_t code, unsigned char first_byte)
{
    if (code == '\n' || code == '\r' || code == '\t')
        pack_buffer_puts(out, code == '\n' ? "\\n" : code == '\r' ? "\\r" : "\\t");
    else if (code < 0x80)
        pack_buffer_printf(out, "\\x%02x", first_byte);
    else
        pack_buffer_printf(out, "\\u%04x", (unsigned)code);
}

bool pack_character_is_active(int32_t code)
{
    static const int32_t ranges[][2] = {
        {PACK_NOT_A_CHARACTER, 0x1f},
        {0x7f, 0x9f},     /* delete and the second set of controls */
        {0x061c, 0x061c}, /* direction marks */
        {0x200e, 0x200f},
        {0x2028, 0x202e}, /* line separators and direction overrides */
        {0x2066, 0x2069}, /* direction isolates */
        {0xfffe, 0xffff},
    };
    for (size_t i = 0; i < PACK_COUNT_OF(ranges) && code >= ranges[i][0]; i++) {
        if (code <= ranges[i][1])
            return true;
    }
    return false;
}

/* CI runners obey `::` at the start of a line of their log, and `##[` anywhere in it. */
static bool starts_log_command(struct pack_slice text, size_t at, size_t indent)
{
    if (text.data[at] == ':')
        return at == indent && at + 1 < text.length && text.data[at + 1] == ':';
    return text.data[at] == '[' && at >= 2 && text.data[at - 1] == '#' && text.data[at - 2] == '#';
}

const char *pack_inert_bytes(struct pack_arena *arena, struct pack_slice text)
{
    struct pack_buffer out = {.arena = arena};
    size_t copied = 0, indent = 0;
    while (indent < text.length && text.data[indent] == ' ')
        indent++;
    for (size_t at = 0; at < text.length;) {
        struct pack_character character = pack_character_at(text, at);
        if (pack_character_is_active(character.code) || starts_log_command(text, at, indent)) {
            pack_buffer_add(&out, text.data + copied, at - copied);
            add_escape(&out, character.code, (unsigned char)text.data[at]);
            copied = at + character.length;
        }
        at += character.length;
    }
    if (copied < text.length)
        pack_buffer_add(&out, text.data + copied, text.length - copied);
    return pack_buffer_text(&out);
}

const char *pack_inert(struct pack_arena *arena, const char *text)
{
    return pack_inert_bytes(arena, (struct pack_slice){text, text ? strlen(text) : 0});
}

void pack_print_decoded(struct pack_arena *arena, const struct pack_terminal *terminal,
                        struct pack_slice text)
{
    for (size_t at = 0; at < text.length;) {
        struct pack_character character = pack_character_at(text, at);
        struct pack_slice bytes = {text.data + at, character.length};
        if (terminal->interactive && character.code != '\n' && character.code != '\t' &&
            pack_character_is_active(character.code))
            fputs(pack_inert_bytes(arena, bytes), terminal->file);
        else
            fwrite(bytes.data, 1, bytes.length, terminal->file);
        at += character.length;
    }
}

void pack_print_json_string(FILE *out, struct pack_slice text)
{
    fputc('"', out);
    size_t printed = 0;
    for (size_t at = 0; at < text.length;) {
        struct pack_character character = pack_character_at(text, at);
        int32_t code = character.code;
        /* The opening quote keeps the text from the start of a line. */
        if (code == '"' || code == '\\' || pack_character_is_active(code) ||
            starts_log_command(text, at, SIZE_MAX)) {
            fwrite(text.data + printed, 1, at - printed, out);
            printed = at + character.length;
            if (code == '"' || code == '\\' || code == '\n' || code == '\t')
                fprintf(out, "\\%c", code == '\n' ? 'n' : code == '\t' ? 't' : (char)code);
            else
                fprintf(out, "\\u%04x", code == PACK_NOT_A_CHARACTER ? 0xfffd : (unsigned)code);
        }
        at += character.length;
    }
    fwrite(text.data + printed, 1, text.length - printed, out);
    fputc('"', out);
}

const char *pack_abridged(struct pack_arena *arena, const char *text, size_t most)
{
    size_t length = text ? strlen(text) : 0;
    if (length <= most)
        return pack_inert(arena, text);
    size_t head = most / 2, tail = length - most / 2;
    while (head && pack_continues_character(text[head]))
        head--;
    while (pack_continues_character(text[tail]))
        tail++;
    return pack_inert(arena, pack_format(arena, "%.*s...%s", (int)head, text, text + tail));
}

size_t pack_text_width(const char *text)
{
    struct pack_slice slice = {text, strlen(text)};
    size_t width = 0;
    for (size_t at = 0; at < slice.length;) {
        struct pack_character character = pack_character_at(slice, at);
        width += character.code < 0x80 ? 1 : (size_t)utf8proc_charwidth(character.code);
        at += character.length;
    }
    return width;
}

void pack_print_error(struct pack_arena *arena, const struct pack_terminal *terminal,
                      const char *message)
{
    const char *text = pack_inert(arena, message);
    pack_print(terminal, PACK_STYLE_ERROR, "error");
    fprintf(terminal->file, ": %s\n", text);
}

void pack_print_wrapped(const struct pack_terminal *terminal, int indent, const char *text)
{
    int column = 0;
    while (*text) {
        int word = (int)strcspn(text, " \n");
        if (column && column + 1 + word > LINE_WIDTH) {
            fputc('\n', terminal->file);
            column = 0;
        }
        int gap = column ? 1 : indent;
        fprintf(terminal->file, "%*s%.*s", gap, "", word, text);
        column += gap + word;
        text += word;
        if (pack_starts_with(text, "\n\n")) {
            fputs("\n\n", terminal->file);
            column = 0;
        }
        text += strspn(text, " \n");
    }
    if (column)
        fputc('\n', terminal->file);
}
