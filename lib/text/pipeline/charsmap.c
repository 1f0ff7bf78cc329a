/* The `Precompiled` normalizer: a byte count, a double-array trie of that size, and a pool of
 * replacements that end in NUL. */
#include <nettle/base64.h>

#include "base/number.h"
#include "text/pipeline/pipeline.h"

enum {
    UNIT_BYTES = 4,
    WHOLE_CLUSTER_BYTES = 5, /* a longer cluster is looked up character by character */
};

static uint32_t word_at(const uint8_t *bytes)
{
    return (uint32_t)pack_little_endian(bytes, 4);
}

bool pack_charsmap_read(struct pack_arena *arena, struct pack_slice base64,
                        struct pack_charsmap *map)
{
    size_t length = BASE64_DECODE_LENGTH(base64.length);
    uint8_t *bytes = pack_alloc(arena, length + 1, 1); /* the zero ends the last replacement */
    struct base64_decode_ctx context;
    base64_decode_init(&context);
    if (!base64_decode_update(&context, &length, bytes, base64.length, base64.data) ||
        !base64_decode_final(&context) || length < UNIT_BYTES)
        return false;
    size_t trie_bytes = word_at(bytes);
    if (trie_bytes > length - UNIT_BYTES)
        return false;
    *map = (struct pack_charsmap){
        .units = bytes + UNIT_BYTES,
        .unit_count = trie_bytes / UNIT_BYTES,
        .replacements = {(char *)bytes + UNIT_BYTES + trie_bytes, length - UNIT_BYTES - trie_bytes},
    };
    return pack_text_valid_length(map->replacements) == map->replacements.length;
}

static uint32_t unit_at(const struct pack_charsmap *map, uint32_t position)
{
    return position < map->unit_count ? word_at(map->units + (size_t)position * UNIT_BYTES)
                                      : UINT32_MAX;
}

static uint32_t offset_of(uint32_t unit)
{
    return (unit >> 10) << ((unit & 0x200) >> 6);
}

/* Appends the replacement of the shortest key that `text` starts with. */
static bool replace(const struct pack_charsmap *map, struct pack_slice text,
                    struct pack_buffer *out)
{
    uint32_t position = offset_of(unit_at(map, 0));
    for (size_t i = 0; i < text.length && text.data[i]; i++) {
        uint8_t byte = (uint8_t)text.data[i];
        position ^= byte;
        uint32_t unit = unit_at(map, position);
        if ((unit & 0x800000FF) != byte)
            return false;
        position ^= offset_of(unit);
        if (unit & 0x100) {
            uint32_t start = unit_at(map, position) & 0x7FFFFFFF;
            if (start >= map->replacements.length)
                return false;
            pack_text_repair(out, pack_text_of(map->replacements.data + start), true);
            return true;
        }
    }
    return false;
}

static size_t cluster_end(struct pack_slice text, size_t at)
{
    int32_t state = 0, last = pack_text_next(text, &at);
    for (size_t next = at; next < text.length; at = next) {
        int32_t character = pack_text_next(text, &next);
        if (utf8proc_grapheme_break_stateful(last, character, &state))
            break;
        last = character;
    }
    return at;
}

void pack_charsmap_apply(const struct pack_charsmap *map, struct pack_slice text,
                         struct pack_buffer *out)
{
    for (size_t at = 0; at < text.length && out->length <= PACK_MAX_TEXT_BYTES;) {
        size_t end = cluster_end(text, at);
        if (end - at <= WHOLE_CLUSTER_BYTES && replace(map, pack_text_part(text, at, end), out))
            at = end;
        while (at < end && out->length <= PACK_MAX_TEXT_BYTES) {
            size_t start = at;
            pack_text_next(text, &at);
            if (!replace(map, pack_text_part(text, start, at), out))
                pack_buffer_add(out, text.data + start, at - start);
        }
    }
}
