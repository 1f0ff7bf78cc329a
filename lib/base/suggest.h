/* "Did you mean": the nearest of a series of candidates, if any is near enough. */
#ifndef PACK_BASE_SUGGEST_H
#define PACK_BASE_SUGGEST_H

#include "base/str.h"

/* `struct pack_suggestion nearest = {.wanted = name};`, then offer each candidate. */
struct pack_suggestion {
    const char *wanted;
    const char *best; /* NULL until a candidate is near enough; the first wins a tie */
    size_t distance;
    size_t offered;
};

void pack_suggest_offer(struct pack_suggestion *suggestion, const char *candidate);

#endif
