/* The files that Transformers keeps beside a tokenizer. */
#ifndef PACK_TEXT_COMPANION_H
#define PACK_TEXT_COMPANION_H

#include "format/hf/config.h"

#define PACK_SPECIAL_TOKENS_MAP "special_tokens_map.json"
#define PACK_CHAT_TEMPLATE_JINJA "chat_template.jinja"

/* A token such as `eos_token`, whether it is written as a string or as an object. */
struct pack_name pack_companion_token(struct pack_file *directory, const char *key);

/* The values of `eos_token_id` in `generation_config.json`, which may hold one or a list. */
struct pack_nodes pack_companion_end_ids(struct pack_arena *arena, struct pack_file *directory);

struct pack_chat_source {
    struct pack_slice text;      /* `data` is NULL when there is no template */
    struct pack_span span;       /* of the JSON string that holds it; else its own file, whole */
    struct pack_problem problem; /* why it is not known whether there is one */
};

/* The files that a loader looks in, in turn; separated by spaces. */
#define PACK_TRANSFORMERS_TEMPLATES                                                                \
    PACK_CHAT_TEMPLATE_JINJA " " PACK_TOKENIZER_CONFIG " " PACK_CHAT_TEMPLATE_JSON
#define PACK_GENAI_TEMPLATES                                                                       \
    PACK_TOKENIZER_CONFIG " " PACK_CHAT_TEMPLATE_JINJA " " PACK_CHAT_TEMPLATE_JSON

/* The first template of those files. A file that cannot be read ends the search. */
struct pack_chat_source pack_chat_source_among(struct pack_arena *arena,
                                               struct pack_file *directory, const char *names);

#endif
