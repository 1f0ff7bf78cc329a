/* Where and how an answer is written. */
#ifndef PACK_RENDER_RENDERING_H
#define PACK_RENDER_RENDERING_H

#include "base/option.h"
#include "base/terminal.h"
#include "render/json.h"

struct pack_rendering {
    struct pack_arena *arena;
    const struct pack_terminal *out;
    bool verbose;              /* text: fold nothing, and show notes in full */
    const char *option_prefix; /* as pack_spell_options() takes it */
};

typedef void pack_writer(const struct pack_rendering *rendering, const void *content);

/* Each kind of answer has a table of these, which ends with a zeroed row. "remarks" is optional. */
struct pack_answer_format {
    const char *name;
    pack_writer *write;
};

/* A message of the library's own, with the options that it names spelt out. */
static inline const char *pack_render_message(const struct pack_rendering *rendering,
                                              const char *message)
{
    return pack_spell_options(rendering->arena, message, rendering->option_prefix);
}

/* Opens the object that is the whole answer. */
static inline struct pack_json *pack_render_document(const struct pack_rendering *rendering,
                                                     const char *schema)
{
    struct pack_json *json = PACK_NEW(rendering->arena, struct pack_json);
    json->out = rendering->out->file;
    pack_write_object(json, NULL);
    pack_write_text(json, "schema", schema);
    return json;
}

#endif
