/* "Did you mean" as the help of a finding. */
#ifndef PACK_DIAG_SUGGEST_H
#define PACK_DIAG_SUGGEST_H

#include "base/suggest.h"
#include "diag/sink.h"

/* Sets the finding's help to "did you mean `...`?", if there is a best candidate. */
bool pack_diag_suggest(struct pack_sink *sink, struct pack_diag *diag,
                       const struct pack_suggestion *suggestion);

/* The same, from a list of candidates. */
bool pack_diag_suggest_among(struct pack_sink *sink, struct pack_diag *diag, const char *wanted,
                             struct pack_strings candidates);

/* Many unknown names times many candidates is quadratic. Where a pack controls both numbers, offer
 * candidates only while this holds. */
bool pack_suggest_affordable(const struct pack_sink *sink);

#endif
