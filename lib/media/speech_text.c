#include "media/speech_text.h"

#include <string.h>
#include <utf8proc.h>

#include "base/text.h"
#include "media/limits.h"

#define BLANKS " \t\r"

/* Rewrites one line, which it may also write over. False drops the line and its newline. */
typedef bool (*line_rule)(struct pack_buffer *out, const struct pack_node *transform, char *line);

static char *trim_end(char *text)
{
    size_t length = strlen(text);
    while (length && strchr(BLANKS, text[length - 1]))
        text[--length] = '\0';
    return text;
}

/* Stops early once the result is too long; the caller checks. */
static char *replace_all(struct pack_arena *arena, const char *text, const char *from,
                         const char *to)
{
    struct pack_buffer out = {.arena = arena};
    for (const char *at; *from && out.length <= PACK_MAX_SPEECH_TEXT && (at = strstr(text, from));
         text = at + strlen(from)) {
        pack_buffer_add(&out, text, (size_t)(at - text));
        pack_buffer_puts(&out, to);
    }
    pack_buffer_puts(&out, text);
    return out.data;
}

/* Hands each shortest span between `open` and `close` to `rewrite`, and copies the rest. */
static void rewrite_spans(struct pack_buffer *out, char *line, const char *open, const char *close,
                          void (*rewrite)(struct pack_buffer *out, char *inside))
{
    while (*open && *close) {
        char *start = strstr(line, open), *end = start ? strstr(start + strlen(open), close) : NULL;
        if (!end)
            break;
        pack_buffer_add(out, line, (size_t)(start - line));
        *end = '\0';
        rewrite(out, start + strlen(open));
        line = end + strlen(close);
    }
    pack_buffer_puts(out, line);
}

static void put_lowered_tag(struct pack_buffer *out, char *inside)
{
    pack_buffer_putc(out, '[');
    struct pack_slice text = pack_text_of(inside);
    for (size_t at = 0; at < text.length;) {
        struct pack_character character = pack_character_at(text, at);
        if (character.code == PACK_NOT_A_CHARACTER)
            pack_buffer_putc(out, inside[at]);
        else
            pack_text_put(out, utf8proc_tolower(character.code));
        at += character.length;
    }
    pack_buffer_putc(out, ']');
}

static void put_statement(struct pack_buffer *out, char *inside)
{
    inside = trim_end(inside + strspn(inside, BLANKS));
    size_t word = strcspn(inside, BLANKS);
    pack_buffer_add(out, inside, word);
    if (inside[word])
        pack_buffer_printf(out, " is %s", inside + word + strspn(inside + word, BLANKS));
}

static void put_plain(struct pack_buffer *out, char *inside)
{
    pack_buffer_puts(out, inside);
}

static bool lowercase_tags(struct pack_buffer *out, const struct pack_node *transform, char *line)
{
    (void)transform;
    rewrite_spans(out, line, "[", "]", put_lowered_tag);
    return true;
}

static bool keep_leading_tags(struct pack_buffer *out, const struct pack_node *transform,
                              char *line)
{
    (void)transform;
    char *start = line + strspn(line, BLANKS), *end = NULL;
    for (char *at = start; *at == '[' && (at = strchr(at, ']')); at = end + strspn(end, BLANKS))
        end = at + 1;
    if (end)
        *end = '\0';
    pack_buffer_puts(out, end ? start : line);
    return true;
}

static bool rewrite_tags(struct pack_buffer *out, const struct pack_node *transform, char *line)
{
    rewrite_spans(out, line, pack_speech_field(transform, "open", ""),
                  pack_speech_field(transform, "close", ""), put_statement);
    return true;
}

static bool strip_markdown(struct pack_buffer *out, const struct pack_node *transform, char *line)
{
    (void)transform;
    char *start = trim_end(line) + strspn(line, BLANKS);
    if (strlen(start) >= 3 && !start[strspn(start, "-*_")])
        return false; /* a horizontal rule */
    size_t marks = strspn(start, "#");
    if (marks && marks <= 6 && start[marks] == ' ')
        line = start = start + marks + strspn(start + marks, BLANKS);
    if (*start && strchr("-*+", *start) && start[1] == ' ')
        line = start + 1 + strspn(start + 1, BLANKS);
    struct pack_buffer unbold = {.arena = out->arena};
    rewrite_spans(&unbold, line, "**", "**", put_plain);
    rewrite_spans(out, unbold.data, "*", "*", put_plain);
    return true;
}

static char *each_line(struct pack_arena *arena, const struct pack_node *transform,
                       const char *text, line_rule rule)
{
    struct pack_buffer out = {.arena = arena};
    for (char *rest = pack_strdup(arena, text); rest;) {
        char *line = strsep(&rest, "\n");
        if (rule(&out, transform, line) && rest)
            pack_buffer_putc(&out, '\n');
    }
    return pack_buffer_text(&out);
}

static char *collapse_newlines(struct pack_arena *arena, const char *text)
{
    struct pack_buffer out = {.arena = arena};
    for (; *text; text++) {
        if (text[0] != '\n' || text[1] != '\n')
            pack_buffer_putc(&out, *text);
    }
    return pack_buffer_text(&out);
}

enum pack_status pack_speech_transform(struct pack_arena *arena, const struct pack_node *transform,
                                       const char **text, struct pack_error *error)
{
    const char *kind = pack_speech_field(transform, "kind", "");
    if (pack_streq(kind, "replace")) {
        *text = replace_all(arena, *text, pack_speech_field(transform, "from", ""),
                            pack_speech_field(transform, "to", ""));
    } else if (pack_streq(kind, "prefix")) {
        *text = pack_format(arena, "%s%s", pack_speech_field(transform, "value", ""), *text);
    } else if (pack_streq(kind, "collapse_newlines")) {
        *text = collapse_newlines(arena, *text);
    } else if (pack_streq(kind, "lowercase_bracket_tags")) {
        *text = each_line(arena, transform, *text, lowercase_tags);
    } else if (pack_streq(kind, "keep_leading_bracket_tags")) {
        *text = each_line(arena, transform, *text, keep_leading_tags);
    } else if (pack_streq(kind, "rewrite_delimited_tags")) {
        *text = each_line(arena, transform, *text, rewrite_tags);
    } else if (pack_streq(kind, "strip_markdown")) {
        *text = replace_all(arena, each_line(arena, transform, *text, strip_markdown), "• ", "");
        *text = replace_all(arena, *text, "    ", "");
    } else {
        return pack_fail(error, PACK_UNSUPPORTED, "the text transform `%s` is not implemented",
                         kind);
    }
    return PACK_OK;
}

const char *pack_speech_field(const struct pack_node *node, const char *key, const char *fallback)
{
    const char *text = pack_node_text(pack_node_get(node, key));
    return text ? text : fallback;
}
