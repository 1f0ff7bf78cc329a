/* Tracing a value back through carries and branches to where it was made. */
#include "check/declarations/checker.h"

struct trace {
    struct pack_declaration_checker *checker;
    struct pack_origins pending;
    bool lost;
};

static void follow(struct trace *trace, const struct pack_value *value)
{
    struct pack_declaration_checker *checker = trace->checker;
    checker->trace_steps++;
    trace->lost = trace->lost || !value;
    if (!value || checker->traced[value->slot] == checker->traces)
        return;
    checker->traced[value->slot] = checker->traces;
    PACK_APPEND(checker->arena, trace->pending, value);
}

static void follow_phi(struct trace *trace, const struct pack_value *value)
{
    const struct pack_branch *branch = &value->step->branch;
    trace->checker->trace_steps += branch->phis.count;
    PACK_EACH (phi, branch->phis) {
        for (size_t arm = 0; phi->self.value == value && arm < branch->arms.count; arm++)
            follow(trace, phi->sources[arm].value);
    }
}

struct pack_origins pack_declaration_origins(struct pack_declaration_checker *checker,
                                             const struct pack_value *value)
{
    struct trace trace = {.checker = checker};
    struct pack_origins origins = {0};
    if (!checker->traced)
        checker->traced = PACK_NEW_ARRAY(checker->arena, size_t, checker->program->values.count);
    checker->traces++;
    follow(&trace, value);
    while (trace.pending.count && !trace.lost) {
        const struct pack_value *next = trace.pending.items[--trace.pending.count];
        if (checker->trace_steps > PACK_MAX_TRACE_STEPS) {
            pack_not_checked(checker->sink, "where some values come from",
                             "tracing them takes more than the limit of %d steps",
                             PACK_MAX_TRACE_STEPS);
            trace.lost = true;
        } else if (next->kind == PACK_VALUE_CELL) {
            follow(&trace, next->carry->initial.value);
            follow(&trace, next->carry->next.value);
        } else if (next->kind == PACK_VALUE_PHI) {
            follow_phi(&trace, next);
        } else {
            PACK_APPEND(checker->arena, origins, next);
        }
    }
    return trace.lost ? (struct pack_origins){0} : origins;
}
