/* The inside of the JSON scanner: a window on the input, shared by its grammar and its tokens. */
#ifndef PACK_DOC_JSON_WINDOW_H
#define PACK_DOC_JSON_WINDOW_H

#include "doc/json_scan.h"
#include "doc/limits.h"

#define PACK_JSON_HOT static inline __attribute__((always_inline))

enum pack_json_state {
    PACK_JSON_AT_START,
    PACK_JSON_AFTER_OPENING,
    PACK_JSON_AFTER_KEY,
    PACK_JSON_AFTER_VALUE,
    PACK_JSON_FINISHED,
    PACK_JSON_FAILED,
};

struct pack_json_scanner {
    const char *window, *at, *end;
    struct pack_stream *stream; /* NULL once the window reaches the end of the input */
    enum pack_json_state state;
    unsigned tolerances;

    /* A byte's column is its offset in the window less `origin`, which moves with each line and
     * each multi-byte character. So no text is ever read again to find a position. */
    int64_t origin;
    uint64_t line;
    int64_t token_column;
    uint64_t token_line, token_offset;
    uint64_t window_offset; /* in the input */

    struct pack_slice text;
    struct pack_buffer unescaped;
    size_t depth;
    char closers[PACK_MAX_DOCUMENT_DEPTH + 1]; /* by depth */

    struct pack_arena *arena;
    const char *name;
    struct pack_problem problem;
    struct pack_json_oddities oddities;
};

static inline uint64_t pack_json_offset(const struct pack_json_scanner *scanner, const char *at)
{
    return scanner->window_offset + (uint64_t)(at - scanner->window);
}

static inline void pack_json_end_line(struct pack_json_scanner *scanner, const char *line_feed)
{
    scanner->line++;
    scanner->origin = line_feed - scanner->window;
}

struct pack_span pack_json_place(const struct pack_json_scanner *scanner, const char *at);

/* Moves the window on, keeping everything from `at`. False if no more can be had. */
bool pack_json_refill(struct pack_json_scanner *scanner);

enum pack_json_token pack_json_fail(struct pack_json_scanner *scanner, enum pack_problem_kind kind,
                                    struct pack_span span, const char *message);

/* Fails with "expected ..., found" whatever is at `at`. */
enum pack_json_token pack_json_unexpected(struct pack_json_scanner *scanner, const char *expected);

/* Each reads the token that starts at `at`. */
bool pack_json_read_string(struct pack_json_scanner *scanner);
enum pack_json_token pack_json_read_number(struct pack_json_scanner *scanner);
enum pack_json_token pack_json_read_word(struct pack_json_scanner *scanner);

/* Eight bytes at a time, the first in the low bits. */
#define PACK_EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

static inline uint64_t pack_json_eight_bytes(const char *at)
{
    return pack_little_endian(at, 8);
}

/* Sets the top bit of the first byte that a string cannot simply hold, and of none before it. */
static inline uint64_t pack_json_special_bytes(uint64_t bytes)
{
    return (bytes | (bytes - PACK_EACH_BYTE(' ')) |
            ((bytes ^ PACK_EACH_BYTE('"')) - PACK_EACH_BYTE(1)) |
            ((bytes ^ PACK_EACH_BYTE('\\')) - PACK_EACH_BYTE(1))) &
           PACK_EACH_BYTE(0x80);
}

#endif
