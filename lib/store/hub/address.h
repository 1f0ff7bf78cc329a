/* Private to the store: `hf://ORG/NAME[@REVISION][/FOLDER]`. */
#ifndef PACK_STORE_HUB_ADDRESS_H
#define PACK_STORE_HUB_ADDRESS_H

#include "base/str.h"

struct pack_hub_address {
    const char *repository; /* "ORG/NAME" */
    const char *revision;   /* decoded; "main" if none is given */
    const char *folder;     /* "" for the whole repository; it may also name a file */
};

enum pack_status pack_hub_parse_address(struct pack_arena *arena, const char *text,
                                        struct pack_hub_address *out_address,
                                        struct pack_error *error) PACK_MUST_USE;

/* Whether the text is exactly `digits` lower-case hexadecimal digits. Accepts NULL. */
bool pack_hub_is_digest(const char *text, size_t digits);

#define PACK_COMMIT_DIGITS 40

#endif
