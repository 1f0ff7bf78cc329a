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

extern const struct pack_answer_format pack_tokenized_formats[];

#endif
