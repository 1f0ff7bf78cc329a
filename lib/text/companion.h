/* The files that Transformers keeps beside a tokenizer. */
#ifndef PACK_TEXT_COMPANION_H
#define PACK_TEXT_COMPANION_H

#include "format/hf/config.h"

#define PACK_SPECIAL_TOKENS_MAP "special_tokens_map.json"
#define PACK_CHAT_TEMPLATE_JSON "chat_template.json"
#define PACK_CHAT_TEMPLATE_JINJA "chat_template.jinja"

/* A JSON object as Python writes it, so with `Infinity`. Parsed once per file; never NULL. A
 * missing file has neither a root nor a problem. */
const struct pack_document *pack_companion_read(struct pack_file *directory, const char *name);

/* A token such as `eos_token`, whether it is written as a string or as an object. */
struct pack_name pack_companion_token(struct pack_file *directory, const char *key);

/* The ids of a key of `generation_config.json`, which may hold one or a list. */
struct pack_companion_ids {
    const struct pack_node *const *items;
    size_t count;
};

struct pack_companion_ids pack_companion_ids(struct pack_file *directory, const char *key);

struct pack_chat_source {
    struct pack_slice text;      /* `data` is NULL when there is no template */
    struct pack_span span;       /* of the JSON string that holds it; else its own file, whole */
    struct pack_problem problem; /* why it is not known whether there is one */
};

struct pack_chat_source pack_companion_chat_source(struct pack_arena *arena,
                                                   struct pack_file *directory);

#endif
