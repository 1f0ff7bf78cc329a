/* What the checks and the lowering of `model.io` agree on. */
#include "lower/model_io.h"

static const struct pack_io_lists lists[] = {
    {"kv_inputs", "kv_outputs", PACK_STATE_CACHE},
    {"static_cache.key_cache_inputs", "static_cache.key_cache_outputs", PACK_STATE_STATIC_CACHE},
    {"static_cache.value_cache_inputs", "static_cache.value_cache_outputs",
     PACK_STATE_STATIC_CACHE},
    {"cross_kv_inputs", "cross_kv_outputs", PACK_STATE_CROSS_CACHE},
};

const struct pack_io_lists *pack_io_lists_at(size_t index)
{
    return index < PACK_COUNT_OF(lists) ? &lists[index] : NULL;
}

const struct pack_node *pack_model_io(const struct pack_metadata *metadata)
{
    const struct pack_node *io = metadata ? pack_node_path(metadata->root, "model.io") : NULL;
    return io && io->kind == PACK_NODE_MAP ? io : NULL;
}

struct pack_strings pack_model_io_rivals(const struct pack_inventory *inventory,
                                         const struct pack_unit *unit)
{
    struct pack_strings names = {0};
    if (pack_bare_decoder(unit)->kind != PACK_FILE_MISSING)
        return names;
    PACK_EACH (part, inventory->parts) {
        const struct pack_file *graph = (*part)->graph;
        if ((*part)->unit == unit && graph && graph->kind != PACK_FILE_MISSING)
            PACK_APPEND(pack_store_arena(inventory->store), names, (*part)->name);
    }
    return names;
}

const char *pack_model_io_usual_field(const char *port)
{
    if (pack_streq(port, "input_ids"))
        return "token_input";
    if (pack_streq(port, "attention_mask"))
        return "attention_mask_input";
    if (pack_streq(port, "position_ids"))
        return "position_ids_input";
    return NULL;
}
