/* The keys of `genai_config.json` that name graph ports, and the names they default to. */
#ifndef PACK_FORMAT_GENAI_PORTS_H
#define PACK_FORMAT_GENAI_PORTS_H

#include "format/genai/config.h"
#include "format/onnx/port_names.h"

struct pack_genai_port_key {
    const char *sections;  /* that have it, separated by spaces */
    const char *direction; /* `inputs` or `outputs` */
    const char *key;
    const char *fallback; /* NULL when it is the key itself; "" when there is none */
};

/* Each key in turn, and then NULL. */
const struct pack_genai_port_key *pack_genai_port_key_at(size_t index);

/* The section whose key names a port of `section`. That is itself, except that the runtime feeds an
 * embedding graph its tokens under the decoder's name for them. */
const char *pack_genai_naming_section(const struct pack_genai_config *config, const char *section,
                                      const char *key);

/* The port's name, or its template for a key that ends in `_names`; `text` is NULL if it has none.
 * A default is placed at the section's `inputs` or `outputs`, else at the section. */
struct pack_name pack_genai_input(const struct pack_genai_config *config, const char *section,
                                  const char *key);
struct pack_name pack_genai_output(const struct pack_genai_config *config, const char *section,
                                   const char *key);

/* What a decoder carries from one step to the next, as pairs of templates. Not every layer has
 * every one. Where there are caches, they come first. */
struct pack_genai_states {
    struct pack_genai_state {
        const char *input_key, *output_key;
        struct pack_name input, output;
        bool is_cache; /* of attention, so that it has a sequence axis */
    } items[4];
    size_t count;
};

/* Leaves out a pair unless both of its templates are valid. */
struct pack_genai_states pack_genai_states(const struct pack_genai_config *config,
                                           const char *section);

/* Whether a decoder's input is the one that limits how many positions get logits. */
bool pack_genai_is_logits_limit(const char *port);

#endif
