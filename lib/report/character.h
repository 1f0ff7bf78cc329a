/* Stepping through text that may not be UTF-8. */
#ifndef PACK_REPORT_CHARACTER_H
#define PACK_REPORT_CHARACTER_H

#include "base/str.h"

#define PACK_NOT_A_CHARACTER (-1)

struct pack_character {
    int32_t code;  /* or PACK_NOT_A_CHARACTER, for one invalid byte */
    size_t length; /* in bytes */
};

/* `offset` is below the text's length. */
struct pack_character pack_character_at(struct pack_slice text, size_t offset);

/* Whether printing it could move the cursor, end or reorder a line, or be refused by XML. */
bool pack_character_is_active(int32_t code);

#endif
