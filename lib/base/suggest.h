/* "Did you mean": the nearest of a series of candidates, if any is near enough. */
#ifndef PACK_BASE_SUGGEST_H
#define PACK_BASE_SUGGEST_H

#include "base/str.h"

/* `struct pack_suggestion nearest = {.wanted = name};`, then offer each candidate. */
struct pack_suggestion {
    const char *wanted;
    const char *best; /* NULL until a candidate is near enough; the first wins a tie */
    size_t distance;
    bool tied; /* another candidate is as near */
    size_t offered;
};

void pack_suggest_offer(struct pack_suggestion *suggestion, const char *candidate);

/* The same refusal for every unknown word: "unknown KIND `word`; did you mean `nearest`?". */
enum pack_status pack_refuse_unknown(struct pack_error *error, const char *kind,
                                     const struct pack_suggestion *nearest) PACK_MUST_USE;

/* Whether the name is a slip of the pen for the best candidate, and for no other. */
bool pack_suggestion_is_sure(const struct pack_suggestion *suggestion);

#endif
