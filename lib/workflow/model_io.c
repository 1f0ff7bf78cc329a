/* What the checks and the lowering of `model.io` agree on. */
#include "workflow/model_io.h"

static const struct pack_io_lists lists[] = {
    {"kv_inputs", "kv_outputs", PACK_IO_CACHE},
    {"static_cache.key_cache_inputs", "static_cache.key_cache_outputs", PACK_IO_STATIC_CACHE},
    {"static_cache.value_cache_inputs", "static_cache.value_cache_outputs", PACK_IO_STATIC_CACHE},
    {"cross_kv_inputs", "cross_kv_outputs", PACK_IO_CROSS_CACHE},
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

struct pack_files pack_model_io_graphs(const struct pack_metadata *metadata)
{
    struct pack_arena *arena = pack_store_arena(metadata->file->store);
    struct pack_file *usual = pack_file_find(metadata->file->parent, "model.onnx");
    struct pack_files graphs = {0};
    if (usual->kind == PACK_FILE_MISSING) {
        struct pack_files entries = pack_file_list(metadata->file->parent);
        PACK_EACH (entry, entries) {
            if (pack_ends_with((*entry)->name, ".onnx") ||
                pack_ends_with((*entry)->name, ".textproto"))
                PACK_APPEND(arena, graphs, *entry);
        }
    }
    if (!graphs.count)
        PACK_APPEND(arena, graphs, usual);
    return graphs;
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
