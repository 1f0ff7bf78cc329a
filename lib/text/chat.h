/* A pack's chat template, applied as Transformers applies it. */
#ifndef PACK_TEXT_CHAT_H
#define PACK_TEXT_CHAT_H

#include "text/companion.h"
#include "text/template/template.h"

struct pack_chat {
    struct pack_arena *arena;
    struct pack_file *directory;
    struct pack_chat_source source;
    const struct pack_template_dialect *dialect;
    const struct pack_template *template; /* NULL when there is none, or a problem */
    struct pack_problem problem;          /* of finding, parsing or rendering it */
    struct tm now;                        /* one for all renders, so that they can be compared */
    bool in_parts;     /* it writes a message's text only if that is given as a list of parts */
    bool drops_prompt; /* the problem is that it renders, but without the user's text */
};

/* The template that the pack's own runtime takes. */
struct pack_chat pack_chat_read(struct pack_arena *arena, struct pack_file *directory);

/* `dialect` may be NULL. */
struct pack_chat pack_chat_parse(struct pack_arena *arena, struct pack_file *directory,
                                 struct pack_chat_source source,
                                 const struct pack_template_dialect *dialect);

/* The texts are valid UTF-8. Those that are NULL are left out. */
struct pack_conversation {
    const char *system;
    struct pack_slice question;
    const char *answer, *next_question;
};

/* A conversation that ends with the user is followed by what invites an answer. */
bool pack_chat_render(struct pack_chat *chat, struct pack_conversation conversation,
                      struct pack_slice *out_text) PACK_MUST_USE;

#endif
