/* A pack's chat template, applied as Transformers applies it. */
#ifndef PACK_TEXT_CHAT_H
#define PACK_TEXT_CHAT_H

#include "text/companion.h"
#include "text/template/template.h"

struct pack_chat {
    struct pack_arena *arena;
    struct pack_file *directory;
    struct pack_chat_source source;
    const struct pack_template *template; /* NULL when there is none, or a problem */
    struct pack_problem problem;          /* of finding, parsing or rendering it */
};

struct pack_chat pack_chat_read(struct pack_arena *arena, struct pack_file *directory);

/* Renders a user's turn, followed by the assistant's `answer`; or, if that is NULL, by what invites
 * one. Both are valid UTF-8. */
bool pack_chat_render(struct pack_chat *chat, struct pack_slice question, const char *answer,
                      struct pack_slice *out_text) PACK_MUST_USE;

#endif
