/* A run as the command reports it. */
#ifndef PACK_RENDER_RUN_H
#define PACK_RENDER_RUN_H

#include "render/outcome.h"
#include "render/rendering.h"
#include "run/run.h"

struct pack_run_report {
    struct pack_result result;
    const struct pack_outcome *refusal; /* the errors that kept the pack from running, or NULL */
    const struct pack_strings *written; /* NULL unless the outputs were to be saved */
    const char *failure;                /* or NULL */
};

/* Each takes a `struct pack_run_report`. The outputs are the text without its generations, for
 * whoever has streamed those. */
void pack_render_run(const struct pack_rendering *rendering, const void *content);
void pack_render_run_outputs(const struct pack_rendering *rendering, const void *content);
void pack_render_run_json(const struct pack_rendering *rendering, const void *content);
void pack_render_run_remarks(const struct pack_rendering *rendering, const void *content);

#endif
