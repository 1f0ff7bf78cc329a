/* Strings. Results live in the arena and end in NUL. Nothing here depends on the locale. */
#ifndef PACK_BASE_STR_H
#define PACK_BASE_STR_H

#include <stdarg.h>
#include <stdbool.h>
#include <string.h>

#include "base/vec.h"

#define PACK_DIGITS "0123456789"

/* Bytes that may hold NUL. */
struct pack_slice {
    const char *data;
    size_t length;
};

/* Text under construction: `struct pack_buffer buffer = {.arena = arena};`. Once anything has been
 * added, `data` ends in NUL. Setting `length` lower discards the tail. */
struct pack_buffer {
    struct pack_arena *arena;
    char *data;
    size_t length, capacity;
};

void pack_buffer_add(struct pack_buffer *buffer, const void *bytes, size_t length);
void pack_buffer_puts(struct pack_buffer *buffer, const char *text);
void pack_buffer_putc(struct pack_buffer *buffer, char byte);
void pack_buffer_printf(struct pack_buffer *buffer, const char *format, ...) PACK_PRINTF(2, 3);
char *pack_buffer_text(struct pack_buffer *buffer) PACK_ALLOCATES;

char *pack_strdup(struct pack_arena *arena, const char *text) PACK_ALLOCATES;
char *pack_strndup(struct pack_arena *arena, const char *bytes, size_t length) PACK_ALLOCATES;
char *pack_format(struct pack_arena *arena, const char *format, ...) PACK_PRINTF(2, 3);
char *pack_vformat(struct pack_arena *arena, const char *format, va_list args) PACK_PRINTF(2, 0);

/* NULL equals nothing, not even NULL, and is blank. */
static inline bool pack_streq(const char *left, const char *right)
{
    return left && right && *left == *right && strcmp(left, right) == 0;
}

bool pack_is_blank(const char *text);
bool pack_starts_with(const char *text, const char *prefix);
bool pack_ends_with(const char *text, const char *suffix);

/* Whether `text` is one of the space-separated `words`. */
bool pack_is_one_of(const char *text, const char *words);

/* The items of such a list. */
struct pack_strings pack_words(struct pack_arena *arena, const char *words);

/* Adds a word unless it is there. */
void pack_strings_include(struct pack_arena *arena, struct pack_strings *words, const char *word);

/* "a, b, c and 4 more", each in backquotes, showing at most `most`. */
char *pack_quote_list(struct pack_arena *arena, const struct pack_strings *names, size_t most);

/* "s" unless the count is 1. */
const char *pack_plural(uint64_t count);

/* "312 B", "84.7 KiB", "1872.1 MiB", "12.7 GiB". */
char *pack_format_size(struct pack_arena *arena, uint64_t bytes);

#endif
