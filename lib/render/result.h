/* The result of a run, for programs and for people. */
#ifndef PACK_RENDER_RESULT_H
#define PACK_RENDER_RESULT_H

#include "base/terminal.h"
#include "render/json.h"
#include "run/run.h"

/* Owned by the arena. */
json_t *pack_result_json(struct pack_arena *arena, const struct pack_result *result);

/* A line for each output that is not a generation: its name, its type and its first elements. */
void pack_result_print_outputs(struct pack_arena *arena, const struct pack_terminal *out,
                               const struct pack_result *result);

void pack_result_print_timing(const struct pack_terminal *out, const struct pack_result *result);

#endif
