#include "check/provider.h"

#include "format/genai/providers.h"
#include "runtime/target.h"

static const struct pack_genai_config *config_of(const struct pack_unit *unit)
{
    return unit && pack_file_is_usable(unit->genai_config) ? pack_genai_read(unit->genai_config)
                                                           : NULL;
}

static enum pack_provider provider_in(const struct pack_node *session_options)
{
    const char *name = pack_genai_provider_name(session_options);
    return name ? pack_provider_from_name(name) : PACK_PROVIDER_CPU;
}

enum pack_provider pack_check_provider(const struct pack_check *check,
                                       const struct pack_file *graph)
{
    const struct pack_target *target = check->options->target;
    if (target && target->provider)
        return target->provider;
    const struct pack_genai_config *config = config_of(check->unit);
    for (size_t i = 0; config && i < config->graphs.count; i++) {
        const struct pack_genai_graph *entry = &config->graphs.items[i];
        if (pack_file_find(config->directory, entry->filename.text) == graph)
            return provider_in(pack_genai_session_options(config, entry));
    }
    return PACK_PROVIDER_NONE;
}

static bool asks_for_vendor(const struct pack_genai_config *config)
{
    for (size_t i = 0; config && i < config->graphs.count; i++) {
        const struct pack_node *options =
            pack_genai_session_options(config, &config->graphs.items[i]);
        if (pack_node_get(options, "custom_ops_library") ||
            provider_in(options) == PACK_PROVIDER_OTHER)
            return true;
    }
    return false;
}

bool pack_check_expects_vendor(const struct pack_check *check)
{
    if (check->unit)
        return asks_for_vendor(config_of(check->unit));
    PACK_EACH (unit, check->inventory->units)
        if (asks_for_vendor(config_of(*unit)))
            return true;
    return false;
}
