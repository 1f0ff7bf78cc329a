/* The formats of `validate`, one per file. */
#ifndef PACK_RENDER_FINDINGS_FORMATS_H
#define PACK_RENDER_FINDINGS_FORMATS_H

#include "render/json.h"
#include "render/outcome.h"
#include "render/rendering.h"

#define PACK_VALIDATE_SCHEMA "pack.validate/1"

void pack_render_text(const struct pack_rendering *rendering, struct pack_outcomes outcomes);
void pack_render_json(const struct pack_rendering *rendering, struct pack_outcomes outcomes);
void pack_render_sarif(const struct pack_rendering *rendering, struct pack_outcomes outcomes);
void pack_render_github(const struct pack_rendering *rendering, struct pack_outcomes outcomes);
void pack_render_junit(const struct pack_rendering *rendering, struct pack_outcomes outcomes);

/* Parts of the JSON format, for other commands' JSON. */
void pack_json_set_place(struct pack_arena *arena, json_t *object, struct pack_span span);
void pack_json_set_outcome(struct pack_arena *arena, json_t *object,
                           const struct pack_outcome *outcome);

/* The end of the text format: what was not checked and why, then the verdict on one line. */
void pack_render_verdict(const struct pack_rendering *rendering,
                         const struct pack_outcome *outcome);

/* Only the findings of the text format, for a command that refuses a pack. */
void pack_render_findings(const struct pack_rendering *rendering,
                          const struct pack_outcome *outcome);

#endif
