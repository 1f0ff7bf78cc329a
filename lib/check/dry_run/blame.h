/* Turns what fails in a dry run into findings that point at the cause. */
#ifndef PACK_CHECK_DRY_RUN_BLAME_H
#define PACK_CHECK_DRY_RUN_BLAME_H

#include "check/check.h"
#include "infer/program/dry_run.h"

void pack_blame_misfit(struct pack_check *check, const struct pack_program *program,
                       const struct pack_dry_verdict *verdict,
                       const struct pack_dry_misfit *misfit);

void pack_blame_shortage(struct pack_check *check, const struct pack_program *program,
                         const struct pack_dry_shortage *shortage);

/* The other graph that gave a misfitting input its value, or NULL. */
const struct pack_graph *pack_misfit_source(const struct pack_dry_misfit *misfit);

/* The request that shows the failure: "on token 25". */
const char *pack_word_request(struct pack_arena *arena, const struct pack_program *program,
                              const struct pack_dry_request *request, int trip);

/* What goes wrong, as a clause that starts with the graph or cell. */
const char *pack_word_misfit(struct pack_arena *arena, const struct pack_dry_misfit *misfit);

#endif
