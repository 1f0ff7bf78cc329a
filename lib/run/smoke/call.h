/* Calling a loaded graph on made-up inputs. */
#ifndef PACK_RUN_SMOKE_CALL_H
#define PACK_RUN_SMOKE_CALL_H

#include "run/run.h"
#include "run/smoke/inputs.h"

struct pack_smoke_call {
    struct pack_arena *arena; /* for the test's outputs */
    const struct pack_graph *graph;
    struct pack_backend_session *session;
    struct pack_input_hints hints;
    struct pack_smoke_test *test;
    double *seconds; /* gains the time in the backend */
};

/* A graph may refuse one kind of call and be sound, as a decoder does that takes only one token. So
 * it fails only if it refuses every kind, or if the first that it takes gives NaN. */
enum pack_status pack_smoke_call(const struct pack_smoke_call *call,
                                 struct pack_error *error) PACK_MUST_USE;

#endif
