/* The execution provider that `genai_config.json` asks for. */
#ifndef PACK_FORMAT_GENAI_PROVIDERS_H
#define PACK_FORMAT_GENAI_PROVIDERS_H

#include "format/genai/config.h"

/* A graph's session options: its own, else the decoder's. NULL if there are none. */
const struct pack_node *pack_genai_session_options(const struct pack_genai_config *config,
                                                   const struct pack_genai_graph *graph);

/* The first provider in them that is not the CPU, else the CPU, as the config spells it. NULL if
 * they name none, which means the CPU. */
const char *pack_genai_provider_name(const struct pack_node *session_options);

#endif
