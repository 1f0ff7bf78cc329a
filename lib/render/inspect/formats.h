/* What `inspect` knows of a pack, for people and for scripts. */
#ifndef PACK_RENDER_INSPECT_FORMATS_H
#define PACK_RENDER_INSPECT_FORMATS_H

#include "inspect/facts.h"
#include "render/rendering.h"

/* Each takes a `struct pack_facts`. */
extern const struct pack_answer_format pack_facts_formats[];
pack_writer pack_render_facts_json, pack_render_dot, pack_render_mermaid;

#endif
