/* Loading what a run needs: the selected adapters, and a session for each graph that is invoked. */
#ifndef PACK_RUN_LOAD_H
#define PACK_RUN_LOAD_H

#include "run/plan.h"
#include "run/prepare.h"
#include "run/run.h"

/* PACK_UNSUPPORTED names the operator domains and providers that the backend lacks. */
enum pack_status pack_load_check_needs(struct pack_arena *arena, const struct pack_program *program,
                                       const struct pack_backend *backend,
                                       struct pack_error *error) PACK_MUST_USE;

enum pack_status pack_load(struct pack_arena *arena, const struct pack_runnable *runnable,
                           const struct pack_run_options *options, struct pack_adapter_set adapters,
                           struct pack_plan *plan, struct pack_faults *out_refusals,
                           struct pack_error *error) PACK_MUST_USE;

#endif
