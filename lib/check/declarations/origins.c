#include "check/declarations/origins.h"

/* Queues a value that this trace has not reached yet. False if the value is unknown. */
static bool follow(struct pack_tracer *tracer, struct pack_origins *pending,
                   const struct pack_value *value)
{
    tracer->steps++;
    if (value && tracer->reached[value->slot] != tracer->traces) {
        tracer->reached[value->slot] = tracer->traces;
        PACK_APPEND(tracer->check->arena, *pending, value);
    }
    return value != NULL;
}

struct pack_origins pack_trace_origins(struct pack_tracer *tracer, const struct pack_value *value)
{
    struct pack_check *check = tracer->check;
    struct pack_origins origins = {0}, pending = {0};
    if (!tracer->traces++)
        tracer->reached = PACK_NEW_ARRAY(check->arena, size_t, check->program->values.count);
    bool is_known = follow(tracer, &pending, value);
    while (pending.count && is_known) {
        value = pending.items[--pending.count];
        if (tracer->steps > PACK_MAX_TRACE_STEPS) {
            pack_not_checked(check->sink, "where some values come from",
                             "tracing them takes more than the limit of %d steps",
                             PACK_MAX_TRACE_STEPS);
            is_known = false;
        } else if (value->kind == PACK_VALUE_CELL) {
            is_known = follow(tracer, &pending, value->carry->initial.value) &&
                       follow(tracer, &pending, value->carry->next.value);
        } else if (value->kind == PACK_VALUE_PHI) {
            const struct pack_branch *branch = &value->step->branch;
            tracer->steps += branch->phis.count;
            PACK_EACH (phi, branch->phis) {
                for (size_t arm = 0; phi->self.value == value && arm < branch->arms.count; arm++)
                    is_known &= follow(tracer, &pending, phi->sources[arm].value);
            }
        } else {
            PACK_APPEND(check->arena, origins, value);
        }
    }
    return is_known ? origins : (struct pack_origins){0};
}
