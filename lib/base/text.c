#include "base/text.h"

#include <utf8proc.h>

size_t pack_text_byte_order_mark(struct pack_slice text)
{
    struct pack_slice mark = pack_text_of("\ufeff");
    return pack_text_starts_with(text, mark) ? mark.length : 0;
}

struct pack_slice pack_text_in(struct pack_buffer *buffer)
{
    return (struct pack_slice){buffer->data ? buffer->data : "", buffer->length};
}

int pack_text_compare(struct pack_slice left, struct pack_slice right)
{
    size_t shared = left.length < right.length ? left.length : right.length;
    int order = shared ? memcmp(left.data, right.data, shared) : 0;
    return order ? order : (left.length > right.length) - (left.length < right.length);
}

bool pack_text_ends_with(struct pack_slice text, struct pack_slice suffix)
{
    return suffix.length <= text.length &&
           pack_text_equal(pack_text_part(text, text.length - suffix.length, text.length), suffix);
}

size_t pack_text_find(struct pack_slice text, size_t from, struct pack_slice part)
{
    const char *found = memmem(text.data + from, text.length - from, part.data, part.length);
    return found ? (size_t)(found - text.data) : SIZE_MAX;
}

struct pack_character pack_character_at(struct pack_slice text, size_t offset)
{
    const unsigned char *bytes = (const unsigned char *)text.data + offset;
    if (*bytes < 0x80)
        return (struct pack_character){*bytes, 1};
    utf8proc_int32_t code;
    utf8proc_ssize_t length =
        utf8proc_iterate(bytes, (utf8proc_ssize_t)(text.length - offset), &code);
    if (length <= 0)
        return (struct pack_character){PACK_NOT_A_CHARACTER, 1};
    return (struct pack_character){code, (size_t)length};
}

size_t pack_text_valid_length(struct pack_slice bytes)
{
    size_t at = 0;
    while (at < bytes.length) {
        struct pack_character character = pack_character_at(bytes, at);
        if (character.code == PACK_NOT_A_CHARACTER)
            break;
        at += character.length;
    }
    return at;
}

/* How many of the bytes, which do not start with a whole character, could begin one. */
static size_t unfinished_length(struct pack_slice bytes)
{
    const uint8_t *data = (const uint8_t *)bytes.data;
    if (data[0] < 0xC2 || data[0] > 0xF4)
        return 0;
    uint8_t least = data[0] == 0xE0 ? 0xA0 : data[0] == 0xF0 ? 0x90 : 0x80;
    uint8_t most = data[0] == 0xED ? 0x9F : data[0] == 0xF4 ? 0x8F : 0xBF;
    if (bytes.length < 2 || data[1] < least || data[1] > most)
        return 1;
    return bytes.length > 2 && pack_continues_character(bytes.data[2]) ? 3 : 2;
}

size_t pack_text_repair(struct pack_buffer *out, struct pack_slice bytes, bool final)
{
    size_t at = 0;
    for (;;) {
        size_t valid = pack_text_valid_length(pack_text_part(bytes, at, bytes.length));
        pack_buffer_add(out, bytes.data + at, valid);
        at += valid;
        if (at == bytes.length)
            return at;
        size_t unfinished = unfinished_length(pack_text_part(bytes, at, bytes.length));
        if (!final && at + unfinished == bytes.length)
            return at;
        pack_buffer_puts(out, PACK_REPLACEMENT_CHARACTER);
        at += unfinished ? unfinished : 1;
    }
}

int32_t pack_text_next(struct pack_slice text, size_t *at)
{
    struct pack_character character = pack_character_at(text, *at);
    *at += character.length;
    return character.code == PACK_NOT_A_CHARACTER ? 0xFFFD : character.code;
}

int32_t pack_text_previous(struct pack_slice text, size_t *at)
{
    do
        --*at;
    while (*at && pack_continues_character(text.data[*at]));
    size_t start = *at;
    return pack_text_next(text, &start);
}

size_t pack_text_count(struct pack_slice text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.length; i++)
        count += !pack_continues_character(text.data[i]);
    return count;
}

void pack_text_put(struct pack_buffer *out, int32_t character)
{
    uint8_t bytes[4];
    pack_buffer_add(out, bytes, (size_t)utf8proc_encode_char(character, bytes));
}

struct pack_slice pack_text_strip(struct pack_slice text, bool left, bool right,
                                  bool (*strips)(int32_t))
{
    size_t start = 0, end = text.length;
    for (size_t at = start; left && at < end && strips(pack_text_next(text, &at));)
        start = at;
    for (size_t at = end; right && at > start && strips(pack_text_previous(text, &at));)
        end = at;
    return pack_text_part(text, start, end);
}
