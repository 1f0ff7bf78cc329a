/* Digests of a file's bytes, for a deep validation. */
#ifndef PACK_STORE_DIGEST_H
#define PACK_STORE_DIGEST_H

#include "store/stream.h"

enum pack_digest {
    PACK_SHA256,
    PACK_SHA1,
};

/* Both give lower-case hex. */
const char *pack_digest_bytes(struct pack_arena *arena, enum pack_digest hash,
                              struct pack_slice bytes);

/* Computed once per file and hash, unless a hub lists it. NULL, with a problem, when the file
 * cannot be read. */
const char *pack_digest_file(struct pack_file *file, enum pack_digest hash,
                             struct pack_problem *problem);

/* Shows `visit` every byte of the file in order, in pieces that are multiples of 8 bytes but for
 * the last. With `also_digest`, the same pass computes the SHA-256 for a later pack_digest_file().
 */
typedef void (*pack_visitor)(void *context, uint64_t offset, struct pack_slice bytes);
bool pack_file_visit(struct pack_file *file, pack_visitor visit, void *context, bool also_digest,
                     struct pack_problem *problem) PACK_MUST_USE;

#endif
