/* The files of schemas/, compiled in by scripts/embed.sh. */
#ifndef PACK_BASE_EMBEDDED_H
#define PACK_BASE_EMBEDDED_H

#include "base/str.h"

/* `name` is relative to schemas/. The data ends in NUL; it is NULL when there is no such file. */
struct pack_slice pack_embedded(const char *name);

#endif
