#include "diag/suggest.h"

enum {
    CANDIDATE_BUDGET = 100000
};

bool pack_diag_suggest(struct pack_sink *sink, struct pack_diag *diag,
                       const struct pack_suggestion *suggestion)
{
    sink->suggest_spent += suggestion->offered;
    if (suggestion->best)
        pack_diag_help(sink, diag, "did you mean `%s`?", suggestion->best);
    return suggestion->best != NULL;
}

bool pack_diag_suggest_among(struct pack_sink *sink, struct pack_diag *diag, const char *wanted,
                             struct pack_strings candidates)
{
    struct pack_suggestion nearest = {.wanted = wanted};
    for (size_t i = 0; i < candidates.count && pack_suggest_affordable(sink); i++)
        pack_suggest_offer(&nearest, candidates.items[i]);
    return pack_diag_suggest(sink, diag, &nearest);
}

bool pack_suggest_affordable(const struct pack_sink *sink)
{
    return sink->suggest_spent < CANDIDATE_BUDGET;
}
