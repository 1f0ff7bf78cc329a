/* The character properties that tokenizers and templates ask for. */
#ifndef PACK_TEXT_UNICODE_H
#define PACK_TEXT_UNICODE_H

#include <utf8proc.h>

#include "base/text.h"

bool pack_char_is_space(int32_t character); /* the White_Space property */
bool pack_char_is_word(int32_t character);
bool pack_char_is_number(int32_t character);
bool pack_char_is_mark(int32_t character);

/* Character by character, so a final sigma is not special. */
void pack_text_lower(struct pack_buffer *out, struct pack_slice text);

#endif
