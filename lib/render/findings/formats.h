/* The formats of `validate`, one per file. */
#ifndef PACK_RENDER_FINDINGS_FORMATS_H
#define PACK_RENDER_FINDINGS_FORMATS_H

#include "render/outcome.h"
#include "render/rendering.h"

/* Each takes a `struct pack_outcomes`. */
extern const struct pack_answer_format pack_outcomes_formats[];
pack_writer pack_render_text, pack_render_json, pack_render_sarif, pack_render_github,
    pack_render_junit;

/* Keys of the JSON format, for other commands' JSON. */
void pack_write_place(struct pack_json *json, struct pack_span span);
void pack_write_outcome(struct pack_arena *arena, struct pack_json *json,
                        const struct pack_outcome *outcome);

/* The end of the text format: what was not checked and why, then the verdict on one line. */
void pack_render_verdict(const struct pack_rendering *rendering,
                         const struct pack_outcome *outcome);

/* Only the findings of the text format, for a command that refuses a pack. */
void pack_render_findings(const struct pack_rendering *rendering,
                          const struct pack_outcome *outcome);

#endif
