/* Where and how an answer is written. */
#ifndef PACK_RENDER_RENDERING_H
#define PACK_RENDER_RENDERING_H

#include "base/option.h"
#include "base/terminal.h"

struct pack_rendering {
    struct pack_arena *arena;
    const struct pack_terminal *out;
    bool verbose;              /* text: fold nothing, and show notes in full */
    const char *option_prefix; /* as pack_spell_options() takes it */
};

/* A message of the library's own, with the options that it names spelt out. */
static inline const char *pack_render_message(const struct pack_rendering *rendering,
                                              const char *message)
{
    return pack_spell_options(rendering->arena, message, rendering->option_prefix);
}

#endif
