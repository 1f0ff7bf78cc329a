/* `SHA256SUMS`, as `sha256sum` writes it: in text mode, in binary mode, or with `--tag`. */
#ifndef PACK_FORMAT_SUMS_SUMS_H
#define PACK_FORMAT_SUMS_SUMS_H

#include "store/store.h"

#define PACK_SUMS_FILE "SHA256SUMS"

struct pack_sum {
    const char *path;   /* relative to the list's folder; untrusted */
    const char *sha256; /* in lower case */
    struct pack_span span;
};

struct pack_sums {
    PACK_VEC(struct pack_sum) lines;
    struct pack_problem problem; /* the first; the sound lines are all there */
};

struct pack_sums pack_sums_read(struct pack_arena *arena, struct pack_file *file);

#endif
