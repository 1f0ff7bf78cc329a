/* Private to the store: decompressed bytes, kept for later readers. They are held in memory up to
 * a limit, and beyond it in a temporary file that has no name. */
#ifndef PACK_STORE_SPOOL_H
#define PACK_STORE_SPOOL_H

#include "base/str.h"

/* `struct pack_spool spool = {.arena = arena};` is empty. */
struct pack_spool {
    struct pack_arena *arena;
    uint64_t in_memory, in_file; /* bytes */
    int descriptor;              /* of the file, once it holds any */
};

struct pack_spool_piece {
    uint64_t offset, length; /* in its entry */
    const char *bytes;       /* or NULL, if they are in the file at `place` */
    uint64_t place;
};

/* The kept parts of one entry, in order. */
struct pack_spool_pieces {
    struct pack_spool_piece *items;
    size_t count, capacity;
};

/* Adds bytes that lie after all of `pieces`. Abandons the arena if the file cannot be written. */
void pack_spool_add(struct pack_spool *spool, struct pack_spool_pieces *pieces, uint64_t offset,
                    struct pack_slice bytes);

/* The first piece that ends after `offset`, or NULL. */
const struct pack_spool_piece *pack_spool_find(struct pack_spool_pieces pieces, uint64_t offset);

/* Reads up to `count` bytes from an offset within the piece, as a `struct pack_source` does. */
size_t pack_spool_read(struct pack_spool *spool, const struct pack_spool_piece *piece,
                       uint64_t offset, void *buffer, size_t count, const char **out_failure);

/* Such bytes need not be written to a file: a hole reads the same. */
bool pack_is_zeros(struct pack_slice bytes);

#endif
