#include "report/character.h"

#include <utf8proc.h>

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

bool pack_character_is_active(int32_t code)
{
    static const int32_t ranges[][2] = {
        {PACK_NOT_A_CHARACTER, 0x1f},
        {0x7f, 0x9f},     /* delete and the second set of controls */
        {0x061c, 0x061c}, /* direction marks */
        {0x200e, 0x200f},
        {0x2028, 0x202e}, /* line separators and direction overrides */
        {0x2066, 0x2069}, /* direction isolates */
        {0xfffe, 0xffff},
    };
    for (size_t i = 0; i < PACK_COUNT_OF(ranges) && code >= ranges[i][0]; i++) {
        if (code <= ranges[i][1])
            return true;
    }
    return false;
}
