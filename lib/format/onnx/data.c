#include "format/onnx/data.h"

#include "format/package/manifest.h"

struct pack_file *pack_graph_data_folder(const struct pack_graph *graph)
{
    static const char key;
    if (!*pack_file_memo(graph->file, &key)) {
        const struct pack_package_variant *variant = pack_package_variant_of(graph->file);
        *pack_file_memo(graph->file, &key) =
            variant && variant->data_folder ? variant->data_folder : graph->file->parent;
    }
    return *pack_file_memo(graph->file, &key);
}

struct pack_file *pack_graph_data_file(const struct pack_graph *graph, const char *location)
{
    return pack_file_find(pack_graph_data_folder(graph), location);
}
