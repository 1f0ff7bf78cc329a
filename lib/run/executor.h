/* What an executor keeps between requests. */
#ifndef PACK_RUN_EXECUTOR_H
#define PACK_RUN_EXECUTOR_H

#include "run/plan.h"
#include "run/prepare.h"
#include "run/run.h"

struct pack_executor {
    struct pack_arena *arena;
    const struct pack_validation *validation;
    struct pack_executor_options options;
    struct pack_interrupt *interrupt;

    bool planned; /* the next five are set */
    struct pack_task task;
    struct pack_runnable runnable;
    struct pack_plan plan;
    struct pack_adapter_set adapters;
    bool splits_prompt;

    struct pack_arena *loaded; /* owns the sessions and the factors; NULL when there are none */
    bool every_logit;          /* the decoder scores each position, not only the last */
};

/* Chooses the program and plans it, unless the last request had the same task. */
enum pack_status pack_executor_plan(struct pack_executor *executor, struct pack_task task,
                                    struct pack_faults *out_refusals,
                                    struct pack_error *error) PACK_MUST_USE;

/* Widens what is to be loaded to what a request needs, and unloads what no longer suffices. */
void pack_executor_require(struct pack_executor *executor, const struct pack_selection *selection,
                           bool every_logit);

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
