/* Cuts a template into text and the tokens within tags, applying the white-space rules. */
#include <string.h>

#include "text/template/syntax.h"

#define NAME_BYTES "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_" PACK_DIGITS

struct lexer {
    struct pack_template_parser *parser;
    struct pack_slice source;
    size_t at;
};

bool pack_template_is_space(int32_t character)
{
    return pack_char_is_space(character) || (character >= 0x1C && character <= 0x1F);
}

static const char *here(const struct lexer *lexer)
{
    return lexer->source.data + lexer->at;
}

static void fail(struct lexer *lexer, enum pack_problem_kind kind, size_t offset,
                 const char *message)
{
    pack_parser_fail(lexer->parser, kind, offset, "%s", message);
    lexer->at = lexer->source.length;
}

static bool has(const struct lexer *lexer, const char *feature)
{
    return pack_dialect_has(lexer->parser->template->dialect, feature);
}

static struct pack_lexeme *add(struct lexer *lexer, enum pack_lexeme_kind kind)
{
    struct pack_lexeme *lexeme = PACK_PUSH(lexer->parser->arena, lexer->parser->lexemes);
    *lexeme = (struct pack_lexeme){.kind = kind, .offset = (uint32_t)lexer->at};
    return lexeme;
}

static void add_word(struct lexer *lexer, enum pack_lexeme_kind kind, size_t length)
{
    add(lexer, kind)->word = pack_strndup(lexer->parser->arena, here(lexer), length);
    lexer->at += length;
}

static void skip_space(struct lexer *lexer)
{
    struct pack_slice rest = pack_text_part(lexer->source, lexer->at, lexer->source.length);
    lexer->at += rest.length - pack_text_strip(rest, true, false, pack_template_is_space).length;
}

static bool skip(struct lexer *lexer, const char *text)
{
    bool found = pack_starts_with(here(lexer), text);
    lexer->at += found ? strlen(text) : 0;
    return found;
}

static bool is_sign(char byte)
{
    return byte == '-' || byte == '+';
}

static bool is_indentation(int32_t character)
{
    return character != '\n' && pack_template_is_space(character);
}

/* Adds the text up to the tag at `tag`, less the white space that the tag removes. */
static void add_text(struct lexer *lexer, size_t tag)
{
    const char *data = lexer->source.data;
    struct pack_slice text = pack_text_part(lexer->source, lexer->at, tag);
    if (tag < lexer->source.length && data[tag + 2] == '-') {
        text = pack_text_strip(text, false, true, pack_template_is_space);
    } else if (tag < lexer->source.length && data[tag + 1] != '{' && data[tag + 2] != '+') {
        size_t end = lexer->at + pack_text_strip(text, false, true, is_indentation).length;
        if ((end == 0 || data[end - 1] == '\n') && has(lexer, "lstrip_blocks"))
            text.length = end - lexer->at;
    }
    if (text.length)
        add(lexer, PACK_LEXEME_TEXT)->value = pack_object_string(text);
    lexer->at = tag;
}

/* Steps over `closer` and the white space that it removes, if it is next. */
static bool skip_closer(struct lexer *lexer, const char *closer)
{
    const bool is_output = *closer == '}';
    const char sign = *here(lexer);
    size_t signs = sign == '-' || (sign == '+' && !is_output);
    if (!pack_starts_with(here(lexer) + signs, closer))
        return false;
    lexer->at += signs + strlen(closer);
    if (sign == '-')
        skip_space(lexer);
    else if (!signs && !is_output && has(lexer, "trim_blocks"))
        skip(lexer, "\n");
    return true;
}

static bool read_code_point(struct lexer *lexer, size_t digits, int base, struct pack_buffer *out)
{
    static const char symbols[] = "0123456789abcdef";
    int64_t character = 0;
    for (size_t i = 0; i < digits; i++, lexer->at++) {
        const char *digit = *here(lexer) < '0' ? NULL : strchr(symbols, *here(lexer) | 0x20);
        if (!digit || digit - symbols >= base) {
            if (base == 16)
                return false;
            break;
        }
        character = character * base + (digit - symbols);
    }
    if (character > 0x10FFFF || !utf8proc_codepoint_valid((int32_t)character))
        return false;
    pack_text_put(out, (int32_t)character);
    return true;
}

/* As in Python, a backslash that begins no escape stays. */
static void read_escape(struct lexer *lexer, struct pack_buffer *out)
{
    static const char letters[] = "ntr\\'\"abfv", meanings[] = "\n\t\r\\'\"\a\b\f\v";
    const size_t start = lexer->at++;
    const char letter = *here(lexer), *simple = letter ? strchr(letters, letter) : NULL;
    if (simple) {
        pack_buffer_putc(out, meanings[simple - letters]);
        lexer->at++;
    } else if (!has(lexer, "numeric escapes")) {
        return; /* the backslash is dropped */
    } else if (letter >= '0' && letter <= '7') {
        read_code_point(lexer, 3, 8, out);
    } else if (letter && strchr("xuUN", letter)) {
        lexer->at++;
        size_t digits = letter == 'x' ? 2 : letter == 'u' ? 4 : 8;
        if (letter == 'N' || !read_code_point(lexer, digits, 16, out))
            fail(lexer, PACK_PROBLEM_UNSUPPORTED, start,
                 pack_format(out->arena, "this `\\%c` escape is not implemented", letter));
    } else if (!skip(lexer, "\n")) {
        pack_buffer_putc(out, '\\');
    }
}

static void read_string(struct lexer *lexer)
{
    struct pack_lexeme *lexeme = add(lexer, PACK_LEXEME_LITERAL);
    struct pack_buffer text = {.arena = lexer->parser->arena};
    const char quote = lexer->source.data[lexer->at++];
    while (lexer->at < lexer->source.length && *here(lexer) != quote) {
        if (*here(lexer) == '\\')
            read_escape(lexer, &text);
        else
            pack_buffer_putc(&text, lexer->source.data[lexer->at++]);
    }
    lexeme->value = pack_object_string(pack_text_in(&text));
    if (lexer->at == lexer->source.length)
        fail(lexer, PACK_PROBLEM_MALFORMED, lexeme->offset, "the string is never closed");
    else
        lexer->at++;
}

static size_t digits_at(const char *at)
{
    return *at == '_' ? 0 : strspn(at, PACK_DIGITS "_");
}

static void read_number(struct lexer *lexer)
{
    const char *start = here(lexer);
    const size_t whole = digits_at(start);
    size_t length = whole;
    if (start[-1] != '.') { /* `a.0.1` is two subscripts */
        if (start[length] == '.' && digits_at(start + length + 1))
            length += 1 + digits_at(start + length + 1);
        size_t marks = (start[length] | 0x20) == 'e' ? 1 + is_sign(start[length + 1]) : 0;
        if (marks && digits_at(start + length + marks))
            length += marks + digits_at(start + length + marks);
    }
    char *plain = pack_alloc(lexer->parser->arena, length + 1, 1);
    for (size_t i = 0, kept = 0; i < length; i++) {
        if (start[i] != '_')
            plain[kept++] = start[i];
    }
    struct pack_object *value = &add(lexer, PACK_LEXEME_LITERAL)->value;
    value->kind = length == whole ? PACK_OBJECT_INT : PACK_OBJECT_REAL;
    bool parsed = length == whole ? pack_parse_int(plain, &value->integer)
                                  : pack_parse_real(plain, &value->real);
    if (parsed && !(length == 1 && *start == '0' && strspn(start + 1, "xXoObB")))
        lexer->at += length;
    else
        fail(lexer, PACK_PROBLEM_UNSUPPORTED, lexer->at,
             "a number that is not decimal, or is beyond 64 bits, is not implemented");
}

static size_t operator_length(const char *at)
{
    static const char *const pairs[] = {"//", "**", "==", "!=", "<=", ">="};
    for (size_t i = 0; i < PACK_COUNT_OF(pairs); i++) {
        if (pack_starts_with(at, pairs[i]))
            return 2;
    }
    return *at && strchr("+-*/%~()[]{}<>=.:|,", *at);
}

static void read_token(struct lexer *lexer)
{
    const char *at = here(lexer);
    if (*at == '"' || *at == '\'')
        read_string(lexer);
    else if (digits_at(at))
        read_number(lexer);
    else if (strspn(at, NAME_BYTES))
        add_word(lexer, PACK_LEXEME_NAME, strspn(at, NAME_BYTES));
    else if (operator_length(at))
        add_word(lexer, PACK_LEXEME_OPERATOR, operator_length(at));
    else if (*at & 0x80)
        fail(lexer, PACK_PROBLEM_UNSUPPORTED, lexer->at, "names beyond ASCII are not implemented");
    else
        fail(lexer, PACK_PROBLEM_MALFORMED, lexer->at,
             pack_format(lexer->parser->arena, "unexpected character `%.1s`", at));
}

static void read_tag(struct lexer *lexer, enum pack_lexeme_kind kind, const char *closer)
{
    const size_t start = lexer->at;
    add_word(lexer, kind, 2);
    if (kind == PACK_LEXEME_STATEMENT && *here(lexer) == '+')
        pack_parser_require(lexer->parser, start, "{%+ +%}");
    lexer->at += is_sign(*here(lexer));
    size_t open_braces = 0; /* within a map, `}}` closes nothing */
    for (skip_space(lexer); lexer->at < lexer->source.length; skip_space(lexer)) {
        const size_t offset = lexer->at;
        if (!open_braces && skip_closer(lexer, closer)) {
            *add(lexer, PACK_LEXEME_CLOSE) =
                (struct pack_lexeme){PACK_LEXEME_CLOSE, (uint32_t)offset, .word = closer};
            return;
        }
        open_braces += *here(lexer) == '{';
        open_braces -= *here(lexer) == '}' && open_braces;
        read_token(lexer);
    }
    fail(lexer, PACK_PROBLEM_MALFORMED, start,
         pack_format(lexer->parser->arena, "the tag is never closed by `%s`", closer));
}

static void skip_comment(struct lexer *lexer)
{
    const size_t start = lexer->at, content = start + 2 + is_sign(here(lexer)[2]);
    const size_t end = pack_text_find(lexer->source, content, pack_text_of("#}"));
    if (end == SIZE_MAX) {
        fail(lexer, PACK_PROBLEM_MALFORMED, start, "the comment is never closed by `#}`");
        return;
    }
    lexer->at = end - (end > content && is_sign(lexer->source.data[end - 1]));
    skip_closer(lexer, "#}");
}

/* Whether the tag at `start` holds just `name`. If so, `*end` is past what it removes. */
static bool is_bare_tag(struct lexer lexer, size_t start, const char *name, size_t *end)
{
    lexer.at = start + 2 + is_sign(lexer.source.data[start + 2]);
    skip_space(&lexer);
    if (!skip(&lexer, name))
        return false;
    skip_space(&lexer);
    bool keeps_line_end = pack_streq(name, "raw") && skip(&lexer, "%}");
    if (!keeps_line_end && !skip_closer(&lexer, "%}"))
        return false;
    *end = lexer.at;
    return true;
}

static void read_raw(struct lexer *lexer, size_t content)
{
    size_t tag = content, end;
    pack_parser_require(lexer->parser, lexer->at, "{% raw %}");
    while ((tag = pack_text_find(lexer->source, tag, pack_text_of("{%"))) != SIZE_MAX) {
        if (is_bare_tag(*lexer, tag, "endraw", &end)) {
            lexer->at = content;
            add_text(lexer, tag);
            lexer->at = end;
            return;
        }
        tag += 2;
    }
    fail(lexer, PACK_PROBLEM_MALFORMED, lexer->at, "`raw` is never closed by `endraw`");
}

static size_t next_tag(const struct lexer *lexer)
{
    const char *data = lexer->source.data;
    size_t at = lexer->at;
    while (at < lexer->source.length &&
           !(data[at] == '{' && data[at + 1] && strchr("{%#", data[at + 1])))
        at++;
    return at;
}

void pack_template_lex(struct pack_template_parser *parser)
{
    struct lexer lexer = {parser, parser->template->source, 0};
    for (add_text(&lexer, next_tag(&lexer)); lexer.at < lexer.source.length;
         add_text(&lexer, next_tag(&lexer))) {
        size_t content;
        if (here(&lexer)[1] == '{')
            read_tag(&lexer, PACK_LEXEME_OUTPUT, "}}");
        else if (here(&lexer)[1] == '#')
            skip_comment(&lexer);
        else if (is_bare_tag(lexer, lexer.at, "raw", &content))
            read_raw(&lexer, content);
        else
            read_tag(&lexer, PACK_LEXEME_STATEMENT, "%}");
    }
    add(&lexer, PACK_LEXEME_END);
}
