/* Reads whole entries from the scanner's window, with a cursor that is kept only on success. */
#include "doc/json_rows.h"

#include "doc/json_window.h"

#define HOT static inline __attribute__((always_inline))

enum {
    MARGIN = 32, /* at the end of the window, more than any step reads past the last check */
    MOST_DIGITS = 7,
};

struct cursor {
    const char *at, *limit;
    const char *line_start; /* of the last line begun, less one; NULL if none has been */
    uint64_t lines;
    int64_t extra_bytes; /* of multi-byte characters on the current line */
};

/* Steps over the usual spacing. False near the end of the window. */
HOT bool skip_spacing(struct cursor *cursor)
{
    if (cursor->at >= cursor->limit)
        return false;
    if (*cursor->at == '\n') {
        cursor->line_start = cursor->at++;
        cursor->lines++;
        cursor->extra_bytes = 0;
        uint64_t others = pack_json_eight_bytes(cursor->at) ^ PACK_EACH_BYTE(' ');
        cursor->at += others ? __builtin_ctzll(others) / 8 : 8;
    } else if (*cursor->at == ' ') {
        cursor->at++;
    }
    return true;
}

HOT bool read_mark(struct cursor *cursor, char mark)
{
    return skip_spacing(cursor) && *cursor->at++ == mark;
}

/* The length of a character of two or three bytes that needs no closer look; else 0. */
HOT int common_character(const unsigned char *at)
{
    if (at[0] < 0xC2 || at[0] > 0xEF || (at[1] & 0xC0) != 0x80)
        return 0;
    if (at[0] < 0xE0)
        return 2;
    return at[0] != 0xE0 && at[0] != 0xED && (at[2] & 0xC0) == 0x80 ? 3 : 0;
}

HOT bool read_string(struct cursor *cursor, struct pack_slice *text)
{
    if (!read_mark(cursor, '"'))
        return false;
    for (const char *at = cursor->at; at < cursor->limit;) {
        uint64_t special = pack_json_special_bytes(pack_json_eight_bytes(at));
        at += special ? __builtin_ctzll(special) / 8 : 8;
        if (*at == '"') {
            *text = (struct pack_slice){cursor->at, (size_t)(at - cursor->at)};
            cursor->at = at + 1;
            return true;
        }
        if (!special)
            continue;
        int length = common_character((const unsigned char *)at);
        if (!length)
            return false;
        at += length;
        cursor->extra_bytes += length - 1;
    }
    return false;
}

HOT bool read_count(struct cursor *cursor, uint32_t *count)
{
    if (!skip_spacing(cursor) || *cursor->at < '1' || *cursor->at > '9')
        return false;
    const char *end = cursor->at + MOST_DIGITS;
    for (*count = 0; cursor->at < end && *cursor->at >= '0' && *cursor->at <= '9'; cursor->at++)
        *count = *count * 10 + (uint32_t)(*cursor->at - '0');
    return *cursor->at == ',';
}

/* A cursor past the comma `at`, which ends an entry of a collection with this closer. */
HOT bool begin(const struct pack_json_scanner *scanner, const char *at, char closer,
               struct cursor *cursor)
{
    if (scanner->state != PACK_JSON_AFTER_VALUE || scanner->closers[scanner->depth] != closer ||
        scanner->end - at <= MARGIN || *at != ',')
        return false;
    *cursor = (struct cursor){.at = at + 1, .limit = scanner->end - MARGIN};
    return true;
}

HOT void commit(struct pack_json_scanner *scanner, const struct cursor *cursor)
{
    scanner->at = cursor->at;
    scanner->line += cursor->lines;
    if (cursor->line_start)
        scanner->origin = cursor->line_start - scanner->window;
    scanner->origin += cursor->extra_bytes;
}

HOT bool read_pair(struct cursor *cursor, struct pack_slice *texts)
{
    return read_mark(cursor, '[') && read_string(cursor, &texts[0]) && *cursor->at++ == ',' &&
           read_string(cursor, &texts[1]) && read_mark(cursor, ']');
}

void pack_json_take_pairs(struct pack_json_scanner *scanner,
                          size_t (*take)(void *context, const struct pack_slice *texts,
                                         size_t pairs),
                          void *context)
{
    size_t taken = scanner->depth < PACK_MAX_DOCUMENT_DEPTH ? PACK_JSON_PAIRS : 0;
    while (taken == PACK_JSON_PAIRS) {
        struct cursor cursor, ends[PACK_JSON_PAIRS];
        struct pack_slice texts[2 * PACK_JSON_PAIRS];
        size_t pairs = 0;
        for (const char *at = scanner->at;
             pairs < PACK_JSON_PAIRS && begin(scanner, at, ']', &cursor) &&
             read_pair(&cursor, &texts[2 * pairs]);
             at = cursor.at)
            ends[pairs++] = cursor;
        taken = pairs ? take(context, texts, pairs) : 0;
        for (size_t i = 0; i < taken && i < pairs; i++)
            commit(scanner, &ends[i]);
    }
}

void pack_json_take_counts(struct pack_json_scanner *scanner,
                           bool (*take)(void *context, struct pack_slice key, uint32_t count),
                           void *context)
{
    struct cursor cursor;
    struct pack_slice key;
    uint32_t count;
    while (begin(scanner, scanner->at, '}', &cursor) && read_string(&cursor, &key) &&
           *cursor.at++ == ':' && read_count(&cursor, &count) && take(context, key, count))
        commit(scanner, &cursor);
}
