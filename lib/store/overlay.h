/* A pack as it would be with other contents in some of its files. */
#ifndef PACK_STORE_OVERLAY_H
#define PACK_STORE_OVERLAY_H

#include "store/store.h"

struct pack_overlay {
    const char *path;        /* of a regular file; every link to it shows the new bytes too */
    struct pack_slice bytes; /* not copied */
};

struct pack_overlays {
    struct pack_overlay *items;
    size_t count, capacity;
};

/* A store in the same arena, of which nothing has been read yet. It lists nothing anew. */
struct pack_store *pack_store_overlay(struct pack_store *store, struct pack_overlays overlays);

/* The file that `file` is, or leads to, by a path without links. NULL if that belongs to a Hugging
 * Face cache rather than to the pack. */
struct pack_file *pack_file_own_target(struct pack_file *file);

#endif
