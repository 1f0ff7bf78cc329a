/* Private to the store: one forward pass over an archive, through libarchive. */
#ifndef PACK_STORE_UNPACKER_H
#define PACK_STORE_UNPACKER_H

#include "store/entry.h"

struct pack_unpacker;

enum pack_container {
    PACK_CONTAINER_NONE,
    PACK_CONTAINER_TAR,
    PACK_CONTAINER_ZIP,
    PACK_CONTAINER_GZIP,
    PACK_CONTAINER_BZIP2,
    PACK_CONTAINER_XZ,
    PACK_CONTAINER_ZSTD
};

/* An entry's header. Its text is valid until the next one is read. */
struct pack_member {
    size_t index;
    const char *name;
    const char *symbolic_link, *hard_link; /* or NULL */
    unsigned mode;
    uint64_t size;
    uint64_t stored_size; /* without the holes of a sparse entry */
    /* Where its data lies in the archive's file, if that is neither compressed nor sparse; else 0.
     */
    uint64_t plain_offset;
    bool encrypted;
};

/* Whether the file begins as a tar, a zip or a compressed stream does. */
bool pack_unpacker_recognises(struct pack_arena *arena, const char *path);

/* The pass lives in `arena`. PACK_INVALID if the archive is at fault; no message names its path. */
enum pack_status pack_unpacker_open(struct pack_arena *arena, const char *path,
                                    struct pack_unpacker **out_unpacker,
                                    struct pack_error *error) PACK_MUST_USE;

/* NULL at the end, or after a failure. */
const struct pack_member *pack_unpacker_next(struct pack_unpacker *unpacker);

/* Whether those bytes of that entry are still ahead. */
bool pack_unpacker_can_reach(const struct pack_unpacker *unpacker, size_t index, uint64_t offset);

/* Moves on to an entry, unless it is the current one. */
bool pack_unpacker_reach(struct pack_unpacker *unpacker, size_t index) PACK_MUST_USE;

/* The next stored bytes of the current entry; what lies between two blocks is zeros. False at the
 * entry's end, which is when a checksum is compared, or after a failure. */
bool pack_unpacker_block(struct pack_unpacker *unpacker, uint64_t *out_offset,
                         struct pack_slice *out_bytes);

/* Up to `count` bytes of the current entry, at offsets that never go back; 0 after a failure. */
size_t pack_unpacker_read(struct pack_unpacker *unpacker, uint64_t offset, void *buffer,
                          size_t count);

enum pack_container pack_unpacker_container(const struct pack_unpacker *unpacker);

/* NULL while all is well. */
const char *pack_unpacker_failure(const struct pack_unpacker *unpacker);

/* That failure as a status: PACK_UNSUPPORTED for what cannot be decoded here, else PACK_INVALID. */
enum pack_status pack_unpacker_status(const struct pack_unpacker *unpacker,
                                      struct pack_error *error) PACK_MUST_USE;

/* The work done so far, in bytes: those decompressed, and a charge for each header. */
uint64_t pack_unpacker_effort(const struct pack_unpacker *unpacker);

/* The bytes of headers and data gone by so far. */
uint64_t pack_unpacker_progress(const struct pack_unpacker *unpacker);

#endif
