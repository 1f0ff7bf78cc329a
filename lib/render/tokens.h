/* Token ids and their text. */
#ifndef PACK_RENDER_TOKENS_H
#define PACK_RENDER_TOKENS_H

#include "render/rendering.h"
#include "text/tokenizer.h"

struct pack_tokenized {
    const struct pack_tokenizer *tokenizer;
    bool encoded; /* the ids come from a prompt, rather than from the user */
    struct pack_ids ids;
    struct pack_slice text;
};

/* Each takes a `struct pack_tokenized`. The first gives the ids of a prompt, or the text of ids. */
void pack_render_tokens(const struct pack_rendering *rendering, const void *content);
void pack_render_tokens_json(const struct pack_rendering *rendering, const void *content);
void pack_render_tokens_table(const struct pack_rendering *rendering, const void *content);
void pack_render_tokens_remarks(const struct pack_rendering *rendering, const void *content);

#endif
