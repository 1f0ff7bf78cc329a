/* The smoke test: each graph of a pack is loaded, and called once on made-up inputs. */
#ifndef PACK_RUN_SMOKE_SMOKE_H
#define PACK_RUN_SMOKE_SMOKE_H

#include "run/executor.h"

/* Adds a test to the result for each graph. PACK_INVALID if one failed or the pack has errors, else
 * PACK_UNSUPPORTED if one was skipped. */
enum pack_status pack_smoke(struct pack_arena *arena, const struct pack_executor *executor,
                            const struct pack_run_observer *observer, struct pack_result *result,
                            struct pack_error *error) PACK_MUST_USE;

#endif
