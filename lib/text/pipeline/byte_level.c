/* Visible bytes stand for themselves. The other 68, in rising order, are U+0100 onwards. */
#include "text/pipeline/pipeline.h"

enum {
    FIRST_STAND_IN = 0x100, /* for the bytes up to the space */
    DELETE = 0x7F,
    DELETE_STAND_IN = FIRST_STAND_IN + ' ' + 1, /* and on, for those up to the no-break space */
    NO_BREAK_SPACE = 0xA0,
    SOFT_HYPHEN = 0xAD,
    SOFT_HYPHEN_STAND_IN = DELETE_STAND_IN + NO_BREAK_SPACE - DELETE + 1,
};

static int32_t character_of(uint8_t byte)
{
    if (byte <= ' ')
        return FIRST_STAND_IN + byte;
    if (byte >= DELETE && byte <= NO_BREAK_SPACE)
        return DELETE_STAND_IN + byte - DELETE;
    return byte == SOFT_HYPHEN ? SOFT_HYPHEN_STAND_IN : byte;
}

/* Meaningful only if character_of() maps the result back. */
static uint8_t byte_of(int32_t character)
{
    if (character == SOFT_HYPHEN_STAND_IN)
        return SOFT_HYPHEN;
    return (uint8_t)(character >= DELETE_STAND_IN ? character - DELETE_STAND_IN + DELETE
                                                  : character);
}

void pack_byte_level_spell(struct pack_buffer *out, struct pack_slice bytes)
{
    for (size_t i = 0; i < bytes.length; i++)
        pack_text_put(out, character_of((uint8_t)bytes.data[i]));
}

/* A token with any other character, as an added one may have, stands for its own UTF-8. */
void pack_byte_level_restore(struct pack_buffer *out, struct pack_slice token)
{
    size_t start = out->length;
    for (size_t at = 0; at < token.length;) {
        int32_t character = pack_text_next(token, &at);
        if (character_of(byte_of(character)) != character) {
            out->length = start;
            pack_buffer_add(out, token.data, token.length);
            return;
        }
        pack_buffer_putc(out, (char)byte_of(character));
    }
}
