/* Tracing a value back through carries and branches to where it was made. */
#include "check/declarations/review.h"

struct trace {
    struct pack_review *review;
    struct pack_origins pending;
    bool lost;
};

static void follow(struct trace *trace, const struct pack_value *value)
{
    struct pack_review *review = trace->review;
    review->trace_steps++;
    trace->lost = trace->lost || !value;
    if (!value || review->traced[value->slot] == review->traces)
        return;
    review->traced[value->slot] = review->traces;
    PACK_APPEND(review->arena, trace->pending, value);
}

static void follow_phi(struct trace *trace, const struct pack_value *value)
{
    const struct pack_branch *branch = &value->step->branch;
    trace->review->trace_steps += branch->phis.count;
    PACK_EACH (phi, branch->phis) {
        for (size_t arm = 0; phi->self.value == value && arm < branch->arms.count; arm++)
            follow(trace, phi->sources[arm].value);
    }
}

struct pack_origins pack_review_origins(struct pack_review *review, const struct pack_value *value)
{
    struct trace trace = {.review = review};
    struct pack_origins origins = {0};
    if (!review->traced)
        review->traced = PACK_NEW_ARRAY(review->arena, size_t, review->program->values.count);
    review->traces++;
    follow(&trace, value);
    while (trace.pending.count && !trace.lost) {
        const struct pack_value *next = trace.pending.items[--trace.pending.count];
        if (review->trace_steps > PACK_MAX_TRACE_STEPS) {
            pack_not_checked(review->sink, "where some values come from",
                             "tracing them takes more than the limit of %d steps",
                             PACK_MAX_TRACE_STEPS);
            trace.lost = true;
        } else if (next->kind == PACK_VALUE_CELL) {
            follow(&trace, next->carry->initial.value);
            follow(&trace, next->carry->next.value);
        } else if (next->kind == PACK_VALUE_PHI) {
            follow_phi(&trace, next);
        } else {
            PACK_APPEND(review->arena, origins, next);
        }
    }
    return trace.lost ? (struct pack_origins){0} : origins;
}
