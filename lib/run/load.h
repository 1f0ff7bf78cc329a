/* Loading graphs and adapters into the backend. */
#ifndef PACK_RUN_LOAD_H
#define PACK_RUN_LOAD_H

#include "run/executor.h"

/* Refuses a vendor's operators, unless the backend may be that vendor's. */
enum pack_status pack_load_check_needs(struct pack_arena *arena, const struct pack_program *program,
                                       const struct pack_backend *backend,
                                       struct pack_error *error) PACK_MUST_USE;

/* Opens a session for one edited graph. `model` holds the tensors that the edit refers to. */
enum pack_status pack_load_graph(struct pack_arena *arena, const struct pack_executor *executor,
                                 const char *name, const struct pack_graph_edit *edit,
                                 struct pack_model model, struct pack_backend_session **out_session,
                                 struct pack_error *error) PACK_MUST_USE;

/* Reads the needed adapters, and opens a session for each graph that is invoked. */
enum pack_status pack_load(struct pack_executor *executor, const struct pack_run_observer *observer,
                           struct pack_faults *out_refusals,
                           struct pack_error *error) PACK_MUST_USE;

#endif
