/* The edits of several findings that can be applied together. One that collides with those taken
 * before it waits for the next round, in which its finding may be gone. */
#ifndef PACK_EDIT_ROUND_H
#define PACK_EDIT_ROUND_H

#include "edit/editor.h"
#include "store/store.h"

struct pack_round {
    struct pack_arena *arena;
    struct pack_store *store;
    const struct pack_map *frozen; /* paths that are not to be edited */
    struct pack_edits edits;       /* each names the file that a link leads to, not the link */
    struct pack_map claims;        /* for each path, what has been taken of each byte */
};

/* Takes all of a finding's edits, or none. */
bool pack_round_take(struct pack_round *round, struct pack_edits edits);

#endif
