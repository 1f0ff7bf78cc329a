/* JSON strings: escapes and UTF-8. A string without escapes is never copied. */
#include <utf8proc.h>

#include "base/text.h"
#include "doc/json_window.h"

/* Two `\u` escapes: the most that is decided on at once. */
enum {
    LONGEST_UNIT = 12
};

/* Steps over printable ASCII other than the quote and the backslash. */
static inline const char *skip_plain(const char *at, const char *end)
{
    for (; end - at >= 8; at += 8) {
        uint64_t special = pack_json_special_bytes(pack_json_eight_bytes(at));
        if (special)
            return at + __builtin_ctzll(special) / 8;
    }
    while (at < end && (signed char)*at >= ' ' && *at != '"' && *at != '\\')
        at++;
    return at;
}

static const char *refuse(struct pack_json_scanner *scanner, const char *at, const char *message)
{
    pack_json_fail(scanner, PACK_PROBLEM_MALFORMED, pack_json_place(scanner, at), message);
    return NULL;
}

static void note_first(struct pack_json_scanner *scanner, struct pack_span *first, const char *at,
                       uint32_t length)
{
    if (first->line)
        return;
    *first = pack_json_place(scanner, at);
    first->length = length;
}

/* The value of `\uXXXX`, or -1. */
static int32_t code_unit(const char *at, const char *end)
{
    if (end - at < 6 || at[0] != '\\' || at[1] != 'u')
        return -1;
    int32_t unit = 0;
    for (int i = 2; i < 6; i++) {
        int letter = at[i] | 0x20;
        if (at[i] >= '0' && at[i] <= '9')
            unit = unit * 16 + at[i] - '0';
        else if (letter >= 'a' && letter <= 'f')
            unit = unit * 16 + letter - 'a' + 10;
        else
            return -1;
    }
    return unit;
}

static const char *read_unicode_escape(struct pack_json_scanner *scanner, const char *at)
{
    int32_t point = code_unit(at, scanner->end);
    if (point < 0)
        return refuse(scanner, at, "`\\u` must be followed by four hexadecimal digits");
    note_first(scanner, &scanner->oddities.unicode_escape, at, 6);
    if (point >= 0xd800 && point < 0xe000) {
        int32_t low = code_unit(at + 6, scanner->end);
        if (point >= 0xdc00 || low < 0xdc00 || low >= 0xe000)
            return refuse(scanner, at, "a `\\u` escape is half of a surrogate pair");
        point = 0x10000 + ((point - 0xd800) << 10) + (low - 0xdc00);
        at += 6;
    }
    pack_text_put(&scanner->unescaped, point);
    return at + 6;
}

static const char *read_escape(struct pack_json_scanner *scanner, const char *at)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    if (at + 1 == scanner->end)
        return at + 1;
    if (at[1] == 'u')
        return read_unicode_escape(scanner, at);
    const char *letter = memchr(letters, at[1], sizeof letters - 1);
    if (letter) {
        pack_buffer_putc(&scanner->unescaped, meanings[letter - letters]);
        return at + 2;
    }
    if (!(scanner->tolerances & PACK_JSON_GENAI))
        return refuse(scanner, at, "undefined escape in a string; a backslash is written `\\\\`");
    note_first(scanner, &scanner->oddities.undefined_escape, at, 2);
    return at + 1;
}

static inline const char *read_multibyte(struct pack_json_scanner *scanner, const char *at)
{
    const utf8proc_uint8_t *bytes = (const utf8proc_uint8_t *)at;
    utf8proc_int32_t point;
    utf8proc_ssize_t length = 2; /* byte-level vocabularies are full of these */
    if (bytes[0] < 0xc2 || bytes[0] > 0xdf || scanner->end - at < 2 || (bytes[1] & 0xc0) != 0x80)
        length = utf8proc_iterate(bytes, scanner->end - at, &point);
    if (length < 0)
        return refuse(scanner, at, "a string is not valid UTF-8");
    scanner->origin += length - 1;
    return at + length;
}

static const char *read_control(struct pack_json_scanner *scanner, const char *at)
{
    if (!(scanner->tolerances & PACK_JSON_GENAI))
        return refuse(scanner, at,
                      *at == '\n' || *at == '\r'
                          ? "a string is not closed before the end of its line"
                          : "a control character in a string must be escaped");
    if (*at == '\n')
        pack_json_end_line(scanner, at);
    return at + 1;
}

/* False on failure, and when the window ends too soon to tell. */
static bool read_in_window(struct pack_json_scanner *scanner)
{
    const char *const first = scanner->at + 1, *const end = scanner->end;
    const char *at = first, *uncopied = first;
    scanner->unescaped.length = 0;
    while ((at = skip_plain(at, end)) == end || *at != '"') {
        if (scanner->stream && end - at < LONGEST_UNIT)
            return false;
        if (at == end) {
            at = refuse(scanner, at, "the file ends inside a string");
        } else if (*at & 0x80) {
            at = read_multibyte(scanner, at);
        } else if (*at == '\\') {
            pack_buffer_add(&scanner->unescaped, uncopied, (size_t)(at - uncopied));
            at = uncopied = read_escape(scanner, at);
        } else {
            at = read_control(scanner, at);
        }
        if (!at)
            return false;
    }
    scanner->text = (struct pack_slice){first, (size_t)(at - first)};
    if (uncopied != first) {
        pack_buffer_add(&scanner->unescaped, uncopied, (size_t)(at - uncopied));
        scanner->text = (struct pack_slice){scanner->unescaped.data, scanner->unescaped.length};
    }
    scanner->at = at + 1;
    return true;
}

bool pack_json_read_string(struct pack_json_scanner *scanner)
{
    while (!read_in_window(scanner)) {
        scanner->line = scanner->token_line;
        scanner->origin = scanner->at - scanner->window - scanner->token_column;
        if (!pack_json_refill(scanner))
            return false;
    }
    return true;
}
