/* Slices of text, and UTF-8. */
#ifndef PACK_BASE_TEXT_H
#define PACK_BASE_TEXT_H

#include "base/number.h"
#include "base/str.h"

#define PACK_REPLACEMENT_CHARACTER "\xEF\xBF\xBD"

static inline struct pack_slice pack_text_of(const char *text)
{
    return (struct pack_slice){text, strlen(text)};
}

static inline struct pack_slice pack_text_part(struct pack_slice text, size_t start, size_t end)
{
    return (struct pack_slice){text.data + start, end - start};
}

/* Up to 8 bytes as a little-endian number. Its loads overlap, because a loop over so few bytes ends
 * on a branch that cannot be predicted. */
static inline uint64_t pack_short_word(const char *bytes, size_t length)
{
    if (length >= 4)
        return pack_little_endian(bytes, 4) | pack_little_endian(bytes + length - 4, 4)
                                                  << 8 * (length - 4);
    if (!length)
        return 0;
    const size_t middle = length / 2, last = length - 1;
    return pack_little_endian(bytes, 1) | pack_little_endian(bytes + middle, 1) << 8 * middle |
           pack_little_endian(bytes + last, 1) << 8 * last;
}

static inline bool pack_text_starts_with(struct pack_slice text, struct pack_slice prefix)
{
    if (prefix.length > text.length)
        return false;
    if (prefix.length > 8)
        return memcmp(text.data, prefix.data, prefix.length) == 0;
    return pack_short_word(text.data, prefix.length) == pack_short_word(prefix.data, prefix.length);
}

static inline bool pack_text_equal(struct pack_slice left, struct pack_slice right)
{
    return left.length == right.length && pack_text_starts_with(left, right);
}

/* The length of the byte-order mark that the text starts with, or 0. */
size_t pack_text_byte_order_mark(struct pack_slice text);

struct pack_slice pack_text_in(struct pack_buffer *buffer); /* good until the buffer grows */
int pack_text_compare(struct pack_slice left, struct pack_slice right);
bool pack_text_ends_with(struct pack_slice text, struct pack_slice suffix);

/* The offset of the first `part` at or after `from`, or SIZE_MAX. */
size_t pack_text_find(struct pack_slice text, size_t from, struct pack_slice part);

/* The number of leading bytes that are valid UTF-8. */
size_t pack_text_valid_length(struct pack_slice bytes);

/* Appends `bytes` with U+FFFD for each invalid sequence. Unless `final`, it leaves a tail that more
 * bytes could complete. Returns how many it took. */
size_t pack_text_repair(struct pack_buffer *out, struct pack_slice bytes, bool final);

#define PACK_NOT_A_CHARACTER (-1)

struct pack_character {
    int32_t code;  /* or PACK_NOT_A_CHARACTER, for one invalid byte */
    size_t length; /* in bytes */
};

/* For text that may not be UTF-8. `offset` is below its length. */
struct pack_character pack_character_at(struct pack_slice text, size_t offset);

static inline bool pack_continues_character(char byte)
{
    return (byte & 0xC0) == 0x80;
}

/* Each takes valid UTF-8. The first two return a character and move `*at` across it. */
int32_t pack_text_next(struct pack_slice text, size_t *at);
int32_t pack_text_previous(struct pack_slice text, size_t *at);
size_t pack_text_count(struct pack_slice text);
void pack_text_put(struct pack_buffer *out, int32_t character);

/* The text without the characters at its ends for which `strips` holds. */
struct pack_slice pack_text_strip(struct pack_slice text, bool left, bool right,
                                  bool (*strips)(int32_t));

#endif
