/* "Did you mean": the nearest of a series of candidates, if any is near enough. */
#ifndef PACK_DIAG_SUGGEST_H
#define PACK_DIAG_SUGGEST_H

#include "diag/sink.h"

/* `struct pack_suggestion nearest = {.wanted = name};`, then offer each candidate. */
struct pack_suggestion {
    const char *wanted;
    const char *best; /* NULL until a candidate is near enough; the first wins a tie */
    size_t distance;
    size_t offered;
};

void pack_suggest_offer(struct pack_suggestion *suggestion, const char *candidate);

/* Sets the finding's help to "did you mean `...`?", if there is a best candidate. */
bool pack_diag_suggest(struct pack_sink *sink, struct pack_diag *diag,
                       const struct pack_suggestion *suggestion);

/* Many unknown names times many candidates is quadratic. Where a pack controls both numbers, offer
 * candidates only while this holds. */
bool pack_suggest_affordable(const struct pack_sink *sink);

#endif
