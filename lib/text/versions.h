/* Ids must not depend on the Unicode version of the libraries here. Hugging Face's `tokenizers`
 * classifies characters by newer tables than PCRE2 10.42 has, and normalizes by older ones. */
#ifndef PACK_TEXT_VERSIONS_H
#define PACK_TEXT_VERSIONS_H

#include <stdbool.h>
#include <stdint.h>

/* For a character newer than Unicode 14, an older one of the same category and UTF-8 length; for
 * any other, itself. */
int32_t pack_char_stand_in(int32_t character);

/* Whether normal forms pass the character through, and join nothing across it. */
bool pack_char_escapes_normalization(int32_t character);

#endif
