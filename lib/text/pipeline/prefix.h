/* Finds the keys that a text starts with, by narrowing a sorted array byte by byte. */
#ifndef PACK_TEXT_PIPELINE_PREFIX_H
#define PACK_TEXT_PIPELINE_PREFIX_H

#include "text/unicode.h"

struct pack_prefix_key {
    struct pack_slice text;
    uint32_t value;
};

/* Append the keys, then sort. */
struct pack_prefix_set {
    PACK_VEC(struct pack_prefix_key) keys;
    uint32_t starts[257]; /* of the keys with each first byte */
};

struct pack_prefix_search {
    const struct pack_prefix_key *low, *high;
    struct pack_slice text;
    size_t depth;
};

/* Drops empty keys. Of equal keys, the one with the lowest value is found. */
void pack_prefix_sort(struct pack_prefix_set *set);

/* `text` is not empty. */
struct pack_prefix_search pack_prefix_search(const struct pack_prefix_set *set,
                                             struct pack_slice text);

/* The next longer key, or NULL. */
const struct pack_prefix_key *pack_prefix_next(struct pack_prefix_search *search);

#endif
