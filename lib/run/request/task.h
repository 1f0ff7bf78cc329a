/* Which of a pack's programs a request is for. */
#ifndef PACK_RUN_REQUEST_TASK_H
#define PACK_RUN_REQUEST_TASK_H

#include "run/prepare.h"
#include "run/run.h"

/* Tensors that are named after the ports of a graph, and not after the inputs of a workflow, are
 * for that graph alone. Fails if they would do for several. `component` may be NULL. */
enum pack_status pack_task_of(struct pack_arena *arena, const struct pack_validation *validation,
                              const char *component, const struct pack_request *request,
                              struct pack_task *out_task, struct pack_error *error) PACK_MUST_USE;

#endif
