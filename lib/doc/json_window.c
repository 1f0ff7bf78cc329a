#include "doc/json_window.h"

enum {
    LEAST_REFILL = 32 * 1024
};

static uint32_t clamped(uint64_t value)
{
    return value < UINT32_MAX ? (uint32_t)value : UINT32_MAX;
}

static uint64_t column_of(const struct pack_json_scanner *scanner, const char *at)
{
    return (uint64_t)(at - scanner->window - scanner->origin);
}

struct pack_span pack_json_place(const struct pack_json_scanner *scanner, const char *at)
{
    return (struct pack_span){.file = scanner->name,
                              .line = clamped(scanner->line),
                              .column = clamped(column_of(scanner, at)),
                              .length = 1,
                              .offset = clamped(pack_json_offset(scanner, at))};
}

struct pack_span pack_json_span(struct pack_json_scanner *scanner)
{
    uint64_t column = (uint64_t)scanner->token_column;
    uint64_t length =
        scanner->token_line == scanner->line ? column_of(scanner, scanner->at) - column : 0;
    return (struct pack_span){
        .file = scanner->name,
        .line = clamped(scanner->token_line),
        .column = clamped(column),
        .length = clamped(length),
        .offset = clamped(scanner->token_offset),
        .size = clamped(pack_json_offset(scanner, scanner->at) - scanner->token_offset)};
}

bool pack_json_refill(struct pack_json_scanner *scanner)
{
    struct pack_stream *stream = scanner->stream;
    size_t kept = (size_t)(scanner->end - scanner->at);
    if (!stream)
        return false;
    if (kept > PACK_MAX_JSON_TOKEN) {
        pack_json_fail(scanner, PACK_PROBLEM_LIMIT, pack_json_place(scanner, scanner->at),
                       pack_format(scanner->arena, "a string or number is beyond the limit of %s",
                                   pack_format_size(scanner->arena, PACK_MAX_JSON_TOKEN)));
        return false;
    }
    size_t wanted = kept * 2 + LEAST_REFILL;
    scanner->window_offset = pack_json_offset(scanner, scanner->at);
    scanner->origin -= scanner->at - scanner->window;
    pack_stream_skip(stream, (uint64_t)(scanner->at - scanner->window));
    struct pack_slice bytes = pack_stream_peek(stream, wanted);
    scanner->window = scanner->at = bytes.length ? bytes.data : "";
    scanner->end = scanner->window + bytes.length;
    if (bytes.length >= wanted)
        return true;
    scanner->stream = NULL;
    if (!pack_stream_failure(stream))
        return true;
    pack_json_fail(scanner, PACK_PROBLEM_UNREADABLE, PACK_FILE_SPAN(scanner->name),
                   pack_stream_failure(stream));
    return false;
}

enum pack_json_token pack_json_fail(struct pack_json_scanner *scanner, enum pack_problem_kind kind,
                                    struct pack_span span, const char *message)
{
    pack_problem_set(scanner->arena, &scanner->problem, kind, span, "%s", message);
    scanner->state = PACK_JSON_FAILED;
    scanner->stream = NULL;
    scanner->end = scanner->at;
    return PACK_JSON_ERROR;
}

static const char *describe_next(struct pack_json_scanner *scanner)
{
    if (scanner->at == scanner->end)
        return "the end of the file";
    unsigned char byte = (unsigned char)*scanner->at;
    if (byte == '/' || byte == '#')
        return pack_format(scanner->arena, "`%c` (JSON has no comments)", byte);
    if (byte == '\'')
        return "`'` (JSON strings take double quotes)";
    if (scanner->end - scanner->at >= 3 &&
        (!memcmp(scanner->at, "\u201c", 3) || !memcmp(scanner->at, "\u201d", 3)))
        return "a curly quote (JSON strings take straight ones)";
    if (byte >= 0xfe || byte == 0)
        return pack_format(scanner->arena, "the byte 0x%02x (JSON is UTF-8, not UTF-16)", byte);
    if (byte < ' ' || byte > '~')
        return pack_format(scanner->arena, "the byte 0x%02x", byte);
    return pack_format(scanner->arena, "`%c`", byte);
}

enum pack_json_token pack_json_unexpected(struct pack_json_scanner *scanner, const char *expected)
{
    return pack_json_fail(
        scanner, PACK_PROBLEM_MALFORMED, pack_json_place(scanner, scanner->at),
        pack_format(scanner->arena, "expected %s, found %s", expected, describe_next(scanner)));
}
