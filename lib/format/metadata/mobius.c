/* Documents that the exporter Mobius 0.1.0 wrote. They have `model.io`, and some keys of their own,
 * which onnx-genai 0.1.0.dev4 skips and later releases refuse. */
#include "format/metadata/history.h"

static const struct {
    const char *map, *keys;
} own_keys[] = {
    {NULL, "kv_cache"},
    {"model", "architecture"},
    {"model.io", "inputs outputs kv_update"},
};

static bool lists_ports(const struct pack_node *io)
{
    return pack_node_key(pack_node_at(pack_node_get(io, "inputs"), 0), "rank") &&
           pack_node_list_size(pack_node_get(io, "outputs"));
}

const struct pack_node *pack_mobius_sign(const struct pack_node *root)
{
    const struct pack_node *io = pack_node_path(root, "model.io");
    const struct pack_node *models = pack_node_path(root, "pipeline.models");
    for (size_t i = 0; !io && i < pack_node_map_size(models); i++)
        io = pack_node_get(models->items[i], "io");
    if (lists_ports(io))
        return pack_node_key(io, "inputs");
    bool has_own_keys = pack_node_path(root, "kv_cache.native_dtype") &&
                        pack_node_path(root, "model.architecture") &&
                        pack_node_get(root, "required_capabilities");
    return has_own_keys && !pack_node_path(root, "pipeline.workflow")
               ? pack_node_key(root, "kv_cache")
               : NULL;
}

const struct pack_node *pack_mobius_strip(struct pack_arena *arena, const struct pack_node *root)
{
    for (size_t i = 0; i < PACK_COUNT_OF(own_keys); i++)
        root = pack_node_without(arena, root, own_keys[i].map, own_keys[i].keys);
    return root;
}
