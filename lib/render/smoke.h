/* The tests of a smoke run. */
#ifndef PACK_RENDER_SMOKE_H
#define PACK_RENDER_SMOKE_H

#include "render/json.h"
#include "render/rendering.h"
#include "run/run.h"

/* Adds the key `smoke`. */
void pack_smoke_set_json(const struct pack_rendering *rendering, json_t *root,
                         const struct pack_result *result);

/* A line for each graph, with its first outputs or the reason why it did not pass. */
void pack_smoke_print(const struct pack_rendering *rendering, const struct pack_result *result);

#endif
