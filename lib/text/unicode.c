/* Character properties, on utf8proc. */
#include "text/unicode.h"

#include "text/versions.h"

static utf8proc_category_t category_of(int32_t character)
{
    return utf8proc_category(pack_char_stand_in(character));
}

static bool category_within(int32_t character, utf8proc_category_t first, utf8proc_category_t last)
{
    utf8proc_category_t category = category_of(character);
    return category >= first && category <= last;
}

bool pack_char_is_space(int32_t character)
{
    if (character < 0x80)
        return character == ' ' || (character >= '\t' && character <= '\r');
    return character == 0x85 ||
           category_within(character, UTF8PROC_CATEGORY_ZS, UTF8PROC_CATEGORY_ZP);
}

static bool is_enclosed_letter(int32_t character)
{
    return (character >= 0x24B6 && character <= 0x24E9) ||
           (character >= 0x1F130 && character <= 0x1F149) ||
           (character >= 0x1F150 && character <= 0x1F169) ||
           (character >= 0x1F170 && character <= 0x1F189);
}

bool pack_char_is_word(int32_t character)
{
    bool joiner = character == 0x200C || character == 0x200D;
    return category_within(character, UTF8PROC_CATEGORY_LU, UTF8PROC_CATEGORY_NL) ||
           category_of(character) == UTF8PROC_CATEGORY_PC || joiner ||
           is_enclosed_letter(character);
}

bool pack_char_is_number(int32_t character)
{
    return category_within(character, UTF8PROC_CATEGORY_ND, UTF8PROC_CATEGORY_NO);
}

bool pack_char_is_mark(int32_t character)
{
    return category_within(character, UTF8PROC_CATEGORY_MN, UTF8PROC_CATEGORY_ME);
}

void pack_text_lower(struct pack_buffer *out, struct pack_slice text)
{
    enum {
        CAPITAL_I_WITH_DOT = 0x130,
        DOT_ABOVE = 0x307
    };
    for (size_t at = 0; at < text.length;) {
        int32_t character = pack_text_next(text, &at);
        pack_text_put(out, utf8proc_tolower(character));
        if (character == CAPITAL_I_WITH_DOT)
            pack_text_put(out, DOT_ABOVE);
    }
}
