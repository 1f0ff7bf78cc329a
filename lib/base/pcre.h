/* PCRE2, with compiled patterns that belong to an arena. */
#ifndef PACK_BASE_PCRE_H
#define PACK_BASE_PCRE_H

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "base/arena.h"

/* NULL, with PCRE2's reason in `*out_error`, for a pattern that does not compile. */
pcre2_code *pack_pcre_compile(struct pack_arena *arena, const char *source, uint32_t options,
                              int *out_error);

#endif
