/* From changed files to the packs that they belong to. */
#ifndef PACK_DISCOVER_CONTAINING_H
#define PACK_DISCOVER_CONTAINING_H

#include "base/str.h"

/* The directory of each pack that one of the files lies in, or lay in, once. A file in no pack adds
 * nothing. The search goes up a path as it is written, so never above the working directory. */
struct pack_strings pack_find_containing(struct pack_arena *arena,
                                         const struct pack_strings *files);

#endif
