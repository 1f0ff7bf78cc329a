/* A run as the command reports it. */
#ifndef PACK_RENDER_RUN_FORMATS_H
#define PACK_RENDER_RUN_FORMATS_H

#include "render/outcome.h"
#include "render/rendering.h"
#include "run/run.h"

struct pack_run_report {
    struct pack_result result;
    const struct pack_outcome *refusal; /* the errors that kept the pack from running, or NULL */
    const struct pack_strings *written; /* NULL unless the outputs were to be saved */
    const char *failure;                /* or NULL */
};

/* Each takes a `struct pack_run_report`. "outputs" is the text without its generations, for
 * whoever has streamed those. */
extern const struct pack_answer_format pack_run_formats[];
pack_writer pack_render_run_json;

/* What the text and the JSON share. */
double pack_tokens_per_second(const struct pack_timing *timing);
const char *pack_smoke_status_word(const struct pack_smoke_test *test);

#endif
