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

bool pack_suggest_affordable(const struct pack_sink *sink)
{
    return sink->suggest_spent < CANDIDATE_BUDGET;
}
