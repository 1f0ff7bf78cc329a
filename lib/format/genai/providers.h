/* The execution providers that `genai_config.json` asks for, and their options. */
#ifndef PACK_FORMAT_GENAI_PROVIDERS_H
#define PACK_FORMAT_GENAI_PROVIDERS_H

#include "format/genai/config.h"

/* A graph's session options: its own, else the decoder's. NULL if there are none. */
const struct pack_node *pack_genai_session_options(const struct pack_genai_config *config,
                                                   const struct pack_genai_graph *graph);

/* The first provider in them that is not the CPU, else the CPU, as the config spells it. NULL if
 * they name none, which means the CPU. */
const char *pack_genai_provider_name(const struct pack_node *session_options);

/* A vendor's option, wherever the section or stage states it: under a provider, in
 * `config_entries`, or among the session options themselves. */
const struct pack_node *pack_genai_option(const struct pack_node *section, const char *key);

/* The options of a provider that the section or stage asks for, or NULL. */
const struct pack_node *pack_genai_provider(const struct pack_node *section, const char *provider);

/* Whether the provider keeps the cache to itself, so that the decoder has no ports for it. */
bool pack_genai_cache_is_in_provider(const struct pack_genai_config *config);

#endif
