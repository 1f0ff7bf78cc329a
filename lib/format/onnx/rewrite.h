/* A graph with changes, as a runtime is to load it. The pack itself is never changed. */
#ifndef PACK_FORMAT_ONNX_REWRITE_H
#define PACK_FORMAT_ONNX_REWRITE_H

#include "format/onnx/build.h"
#include "format/onnx/graph.h"

/* Changes to the main graph. Both maps lead from a value's name to another name. */
struct pack_graph_edit {
    struct pack_arena *arena;
    const struct pack_graph *graph;
    struct pack_map renamed;  /* the node that wrote the value writes the other instead */
    struct pack_map rerouted; /* the nodes that read the value read the other instead */
    struct pack_onnx_builder *declarations; /* new inputs and initializers */
    struct pack_buffer nodes;
    size_t names;
};

/* An edit that changes nothing yet. */
struct pack_graph_edit pack_graph_edit_begin(struct pack_arena *arena,
                                             const struct pack_graph *graph);

/* A name for a new value. */
const char *pack_graph_edit_name(struct pack_graph_edit *edit, const char *kind);

/* Adds a node of the default domain. `inputs` ends in NULL, and follows what has been rerouted so
 * far. Returns its output, which is a new name if `output` is NULL. */
const char *pack_graph_edit_node(struct pack_graph_edit *edit, const char *op,
                                 const char *const *inputs, const char *output);

/* A model on disk, or one in memory with the folder that its data files are relative to. */
struct pack_graph_source {
    const char *path;
    struct pack_slice bytes;
    const char *data_folder;
};

/* The file itself where that will do. After an edit, or where links lead the data away from the
 * graph, a copy in the edit's arena without the large tensors, which refers to their real files. */
enum pack_status pack_graph_rewrite(const struct pack_graph_edit *edit,
                                    struct pack_graph_source *out_source,
                                    struct pack_error *error) PACK_MUST_USE;

#endif
