#include "base/str.h"

#include <inttypes.h>
#include <stdio.h>

static void reserve(struct pack_buffer *buffer, size_t extra)
{
    if (extra < buffer->capacity - buffer->length)
        return;
    if (extra > PTRDIFF_MAX / 4)
        pack_arena_exhausted(buffer->arena);
    size_t needed = buffer->length + extra + 1;
    size_t capacity = buffer->capacity ? buffer->capacity * 2 : 64;
    capacity = capacity > needed ? capacity : needed;
    buffer->data = pack_block_resize(buffer->arena, buffer->data, capacity);
    buffer->capacity = capacity;
}

void pack_buffer_add(struct pack_buffer *buffer, const void *bytes, size_t length)
{
    reserve(buffer, length);
    if (length)
        memcpy(buffer->data + buffer->length, bytes, length);
    buffer->length += length;
    buffer->data[buffer->length] = '\0';
}

void pack_buffer_puts(struct pack_buffer *buffer, const char *text)
{
    pack_buffer_add(buffer, text, strlen(text));
}

void pack_buffer_putc(struct pack_buffer *buffer, char byte)
{
    pack_buffer_add(buffer, &byte, 1);
}

/* Returns the length of the whole text. */
PACK_PRINTF(3, 0)
static size_t format_start(char *out, size_t size, const char *format, va_list args)
{
    va_list copy;
    va_copy(copy, args);
    int length = vsnprintf(out, size, format, copy);
    va_end(copy);
    return length > 0 ? (size_t)length : 0;
}

void pack_buffer_printf(struct pack_buffer *buffer, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    size_t length = format_start(NULL, 0, format, args);
    reserve(buffer, length);
    vsnprintf(buffer->data + buffer->length, length + 1, format, args);
    va_end(args);
    buffer->length += length;
}

char *pack_buffer_text(struct pack_buffer *buffer)
{
    pack_buffer_add(buffer, "", 0);
    return buffer->data;
}

char *pack_strdup(struct pack_arena *arena, const char *text)
{
    return pack_strndup(arena, text, strlen(text));
}

char *pack_strndup(struct pack_arena *arena, const char *bytes, size_t length)
{
    char *copy = pack_alloc(arena, length + 1, 1);
    if (length)
        memcpy(copy, bytes, length);
    return copy;
}

char *pack_vformat(struct pack_arena *arena, const char *format, va_list args)
{
    char start[128]; /* most texts fit, and are then formatted only once */
    size_t length = format_start(start, sizeof start, format, args);
    if (length < sizeof start)
        return pack_strndup(arena, start, length);
    char *text = pack_alloc(arena, length + 1, 1);
    vsnprintf(text, length + 1, format, args);
    return text;
}

char *pack_format(struct pack_arena *arena, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = pack_vformat(arena, format, args);
    va_end(args);
    return text;
}

bool pack_is_blank(const char *text)
{
    return !text || text[strspn(text, " \t\r\n\f\v")] == '\0';
}

bool pack_starts_with(const char *text, const char *prefix)
{
    return text && strncmp(text, prefix, strlen(prefix)) == 0;
}

bool pack_ends_with(const char *text, const char *suffix)
{
    if (!text)
        return false;
    size_t length = strlen(text), tail = strlen(suffix);
    return length >= tail && memcmp(text + length - tail, suffix, tail) == 0;
}

bool pack_is_one_of(const char *text, const char *words)
{
    if (!text)
        return false;
    size_t length = strlen(text);
    while (*words) {
        size_t word = strcspn(words, " ");
        if (word == length && memcmp(words, text, length) == 0)
            return true;
        words += word + (words[word] == ' ');
    }
    return false;
}

struct pack_strings pack_words(struct pack_arena *arena, const char *words)
{
    struct pack_strings list = {0};
    while (*words) {
        size_t length = strcspn(words, " ");
        PACK_APPEND(arena, list, pack_strndup(arena, words, length));
        words += length + (words[length] == ' ');
    }
    return list;
}

char *pack_quote_list(struct pack_arena *arena, const struct pack_strings *names, size_t most)
{
    struct pack_buffer text = {.arena = arena};
    size_t shown = names->count < most ? names->count : most;
    for (size_t i = 0; i < shown; i++) {
        const char *separator = i == 0 ? "" : i + 1 == names->count ? " and " : ", ";
        pack_buffer_printf(&text, "%s`%s`", separator, names->items[i]);
    }
    if (shown < names->count)
        pack_buffer_printf(&text, " and %zu more", names->count - shown);
    return pack_buffer_text(&text);
}

const char *pack_plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

char *pack_format_size(struct pack_arena *arena, uint64_t bytes)
{
    if (bytes < 1024)
        return pack_format(arena, "%" PRIu64 " B", bytes);
    /* MiB reaches to 10 GiB, so that the parts of one pack share a unit. */
    int shift = bytes < 1 << 20 ? 10 : bytes < UINT64_C(10) << 30 ? 20 : 30;
    uint64_t tenths = (uint64_t)((double)bytes * 10 / (double)(UINT64_C(1) << shift) + 0.5);
    return pack_format(arena, "%" PRIu64 ".%" PRIu64 " %ciB", tenths / 10, tenths % 10,
                       "KMG"[shift / 10 - 1]);
}

void pack_strings_include(struct pack_arena *arena, struct pack_strings *words, const char *word)
{
    PACK_EACH (present, *words) {
        if (pack_streq(*present, word))
            return;
    }
    PACK_APPEND(arena, *words, word);
}
