#include "format/genai/providers.h"

#include <string.h>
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
    PACK_EACH_ITEM (entry, entries) {
        PACK_EACH_ENTRY (key, value, entry) {
            name = key->text;
            if (strncasecmp(name, "cpu", 3) != 0)
                return name;
        }
    }
    return name;
}

const struct pack_node *pack_genai_option(const struct pack_node *section, const char *key)
{
    const struct pack_node *options = pack_node_get(section, "session_options");
    PACK_EACH_ITEM (provider, pack_node_get(options, "provider_options")) {
        PACK_EACH_ENTRY (name, item, provider) {
            const struct pack_node *value = pack_node_get(item, key);
            if (value)
                return value;
        }
    }
    const struct pack_node *entry = pack_node_get(pack_node_get(options, "config_entries"), key);
    return entry ? entry : pack_node_get(options, key);
}

const struct pack_node *pack_genai_provider(const struct pack_node *section, const char *provider)
{
    const struct pack_node *providers = pack_node_path(section, "session_options.provider_options");
    size_t length = strlen(provider);
    PACK_EACH_ITEM (item, providers) {
        PACK_EACH_ENTRY (key, value, item) {
            const char *name = key->text;
            if (strncasecmp(name, provider, length) == 0 &&
                (!name[length] || strcasecmp(name + length, "ExecutionProvider") == 0))
                return value;
        }
    }
    return NULL;
}

static bool is_switched_on(const struct pack_node *section, const char *provider, const char *key)
{
    const char *value = pack_node_text(pack_node_get(pack_genai_provider(section, provider), key));
    return value && strcasecmp(value, "true") == 0;
}

bool pack_genai_cache_is_in_provider(const struct pack_genai_config *config)
{
    return is_switched_on(config->decoder, "OpenVINO", "enable_causallm") ||
           is_switched_on(config->decoder, "QNN", "genie_model");
}
