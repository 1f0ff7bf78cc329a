/* The grammar of JSON. */
#include "base/text.h"
#include "doc/json_window.h"

enum {
    NO_BYTE = -1
};

static struct pack_json_scanner *begin(struct pack_arena *arena, const char *name,
                                       struct pack_slice text, struct pack_stream *stream)
{
    struct pack_json_scanner *scanner = PACK_NEW(arena, struct pack_json_scanner);
    scanner->arena = scanner->unescaped.arena = arena;
    scanner->name = name;
    scanner->stream = stream;
    scanner->window = scanner->at = scanner->text.data = text.length ? text.data : "";
    scanner->end = scanner->window + text.length;
    scanner->line = scanner->token_line = 1;
    scanner->token_column = 1;
    scanner->origin = -1;
    pack_json_refill(scanner);
    size_t mark = pack_text_byte_order_mark(
        (struct pack_slice){scanner->at, (size_t)(scanner->end - scanner->at)});
    scanner->at += mark;
    scanner->origin += (int64_t)mark;
    return scanner;
}

struct pack_json_scanner *pack_json_scan_text(struct pack_arena *arena, const char *name,
                                              struct pack_slice text)
{
    return begin(arena, name, text, NULL);
}

struct pack_json_scanner *pack_json_scan_stream(struct pack_arena *arena, const char *name,
                                                struct pack_stream *stream)
{
    return begin(arena, name, (struct pack_slice){0}, stream);
}

void pack_json_tolerate(struct pack_json_scanner *scanner, unsigned tolerances)
{
    scanner->tolerances = tolerances;
}

const struct pack_json_oddities *pack_json_oddities(const struct pack_json_scanner *scanner)
{
    return &scanner->oddities;
}

const struct pack_problem *pack_json_problem(const struct pack_json_scanner *scanner)
{
    return &scanner->problem;
}

struct pack_slice pack_json_text(const struct pack_json_scanner *scanner)
{
    return scanner->text;
}

PACK_JSON_HOT const char *skip_indentation(const char *at, const char *end)
{
    for (; end - at >= 8; at += 8) {
        uint64_t others = pack_json_eight_bytes(at) ^ PACK_EACH_BYTE(' ');
        if (others)
            return at + __builtin_ctzll(others) / 8;
    }
    return at;
}

/* The length of the comment that `text` starts with; 0 if there is none, or it is never closed. */
static size_t comment_length(struct pack_slice text)
{
    if (pack_text_starts_with(text, pack_text_of("/*"))) {
        const size_t close = pack_text_find(text, 2, pack_text_of("*/"));
        return close == SIZE_MAX ? 0 : close + 2;
    }
    size_t length = pack_text_starts_with(text, pack_text_of("//")) ? 2 : 0;
    while (length && length < text.length && !strchr("\r\n", text.data[length]))
        length++;
    return length;
}

static bool skip_comment(struct pack_json_scanner *scanner)
{
    const char *end =
        scanner->at +
        comment_length((struct pack_slice){scanner->at, (size_t)(scanner->end - scanner->at)});
    if (end == scanner->at)
        return false;
    if (!scanner->oddities.comment.line)
        scanner->oddities.comment = pack_json_place(scanner, scanner->at);
    for (; scanner->at < end; scanner->at++) {
        if (*scanner->at == '\n')
            pack_json_end_line(scanner, scanner->at);
        scanner->origin += pack_continues_character(*scanner->at);
    }
    return true;
}

static int skip_any_space(struct pack_json_scanner *scanner)
{
    while (scanner->at < scanner->end ||
           (pack_json_refill(scanner) && scanner->at < scanner->end)) {
        const unsigned char byte = (unsigned char)*scanner->at;
        if (byte == '\n')
            pack_json_end_line(scanner, scanner->at++);
        else if (byte == ' ' || byte == '\t' || byte == '\r')
            scanner->at++;
        else if (!(scanner->tolerances & PACK_JSON_COMMENTS) || !skip_comment(scanner))
            return byte;
    }
    return NO_BYTE;
}

/* The next byte that is not white space, left unconsumed. The usual spacing is handled in line. */
PACK_JSON_HOT int peek(struct pack_json_scanner *scanner)
{
    const char *at = scanner->at, *end = scanner->end;
    if (at == end)
        return skip_any_space(scanner);
    if (*at > ' ' && *at != '/')
        return *at;
    if (*at == ' ') {
        at++;
    } else if (*at == '\n') {
        pack_json_end_line(scanner, at);
        at = skip_indentation(at + 1, end);
    }
    scanner->at = at;
    return at != end && *at > ' ' && *at != '/' ? *at : skip_any_space(scanner);
}

PACK_JSON_HOT void mark_token(struct pack_json_scanner *scanner)
{
    scanner->token_line = scanner->line;
    scanner->token_column = scanner->at - scanner->window - scanner->origin;
    scanner->token_offset = pack_json_offset(scanner, scanner->at);
}

static enum pack_json_token too_deep(struct pack_json_scanner *scanner)
{
    return pack_json_fail(scanner, PACK_PROBLEM_LIMIT, pack_json_place(scanner, scanner->at),
                          pack_format(scanner->arena, "nesting is deeper than the limit of %d",
                                      PACK_MAX_DOCUMENT_DEPTH));
}

PACK_JSON_HOT enum pack_json_token read_value(struct pack_json_scanner *scanner, int byte)
{
    if (byte == NO_BYTE)
        return pack_json_unexpected(scanner, "a value");
    mark_token(scanner);
    scanner->state = PACK_JSON_AFTER_VALUE;
    if (byte == '"')
        return pack_json_read_string(scanner) ? PACK_JSON_STRING : PACK_JSON_ERROR;
    if (byte == '-' || (byte >= '0' && byte <= '9'))
        return pack_json_read_number(scanner);
    if (byte != '{' && byte != '[')
        return pack_json_read_word(scanner);
    if (scanner->depth == PACK_MAX_DOCUMENT_DEPTH)
        return too_deep(scanner);
    scanner->closers[++scanner->depth] = byte == '{' ? '}' : ']';
    scanner->at++;
    scanner->state = PACK_JSON_AFTER_OPENING;
    return byte == '{' ? PACK_JSON_OBJECT : PACK_JSON_ARRAY;
}

PACK_JSON_HOT enum pack_json_token read_key(struct pack_json_scanner *scanner, int byte)
{
    if (byte != '"')
        return pack_json_unexpected(scanner, "a key in double quotes");
    mark_token(scanner);
    scanner->state = PACK_JSON_AFTER_KEY;
    return pack_json_read_string(scanner) ? PACK_JSON_KEY : PACK_JSON_ERROR;
}

static enum pack_json_token finish(struct pack_json_scanner *scanner, int byte)
{
    if (scanner->state == PACK_JSON_FAILED)
        return PACK_JSON_ERROR;
    if (byte != NO_BYTE) {
        if (!(scanner->tolerances & PACK_JSON_GENAI))
            return pack_json_unexpected(scanner, "the end of the file");
        scanner->oddities.trailing_bytes = pack_json_place(scanner, scanner->at);
    }
    mark_token(scanner);
    scanner->state = PACK_JSON_FINISHED;
    return PACK_JSON_END;
}

PACK_JSON_HOT enum pack_json_token next_token(struct pack_json_scanner *scanner)
{
    enum pack_json_state state = scanner->state;
    if (state >= PACK_JSON_FINISHED)
        return state == PACK_JSON_FINISHED ? PACK_JSON_END : PACK_JSON_ERROR;
    int byte = peek(scanner), closer = (unsigned char)scanner->closers[scanner->depth];
    if (state == PACK_JSON_AFTER_KEY) {
        if (byte != ':')
            return pack_json_unexpected(scanner, "`:`");
        scanner->at++;
        return read_value(scanner, peek(scanner));
    }
    if (!closer)
        return state == PACK_JSON_AT_START ? read_value(scanner, byte) : finish(scanner, byte);
    if (byte == closer) {
        mark_token(scanner);
        scanner->at++;
        scanner->depth--;
        scanner->state = PACK_JSON_AFTER_VALUE;
        return closer == '}' ? PACK_JSON_OBJECT_END : PACK_JSON_ARRAY_END;
    }
    if (state == PACK_JSON_AFTER_VALUE) {
        if (byte != ',')
            return pack_json_unexpected(scanner, closer == '}' ? "`,` or `}`" : "`,` or `]`");
        scanner->at++;
        byte = peek(scanner);
        if (byte == closer)
            return pack_json_unexpected(scanner, "an entry after the comma (no trailing comma)");
    }
    return closer == '}' ? read_key(scanner, byte) : read_value(scanner, byte);
}

enum pack_json_token pack_json_next(struct pack_json_scanner *scanner)
{
    return next_token(scanner);
}

bool pack_json_skip(struct pack_json_scanner *scanner, enum pack_json_token first)
{
    if (first != PACK_JSON_OBJECT && first != PACK_JSON_ARRAY)
        return first != PACK_JSON_ERROR;
    for (size_t inside = scanner->depth; inside && scanner->depth >= inside;) {
        if (next_token(scanner) == PACK_JSON_ERROR)
            return false;
    }
    return true;
}
