/* Naming an option in a message. Only the host knows how its user writes one, as a flag or as a
 * keyword, so a message holds a mark that is spelt out when it leaves the library. */
#ifndef PACK_BASE_OPTION_H
#define PACK_BASE_OPTION_H

#include "base/str.h"

/* U+FDD0, a noncharacter that Unicode sets aside for a program's inner use. */
#define PACK_OPTION_MARK "\xEF\xB7\x90"

/* A string literal: `"they are read only with " PACK_OPTION(deep)`. */
#define PACK_OPTION(name) PACK_OPTION_MARK #name

/* A copy of `text` in which each option is `prefix` and its name with hyphens or, if `prefix` is
 * NULL, its name in backquotes. NULL gives NULL. */
const char *pack_spell_options(struct pack_arena *arena, const char *text, const char *prefix);

#endif
