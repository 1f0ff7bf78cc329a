#include "format/genai/providers.h"

#include <strings.h>

const struct pack_node *pack_genai_session_options(const struct pack_genai_config *config,
                                                   const struct pack_genai_graph *graph)
{
    const struct pack_node *own = pack_node_get(graph->node, "session_options");
    return own ? own : pack_node_get(config->decoder, "session_options");
}

const char *pack_genai_provider_name(const struct pack_node *session_options)
{
    const struct pack_node *entries = pack_node_get(session_options, "provider_options");
    const char *name = NULL;
    for (size_t i = 0; i < pack_node_list_size(entries); i++) {
        for (size_t j = 0; j < pack_node_map_size(entries->items[i]); j++) {
            name = entries->items[i]->keys[j]->text;
            if (strncasecmp(name, "cpu", 3) != 0)
                return name;
        }
    }
    return name;
}
