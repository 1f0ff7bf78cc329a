/* What an ONNX file says of itself, read without its tensor payloads. */
#ifndef PACK_ONNX_GRAPH_H
#define PACK_ONNX_GRAPH_H

#include "base/type.h"
#include "store/stream.h"

/* Bytes of the graph file. */
struct pack_extent {
    uint64_t offset, length;
};

struct pack_graph_port {
    const char *name;
    struct pack_type type; /* unknown when it is no tensor */
    bool is_tensor;
    bool has_initializer; /* an input that need not be fed */
};

struct pack_graph_ports {
    struct pack_graph_port *items;
    size_t count, capacity;
};

struct pack_graph_tensor {
    const char *name;
    struct pack_type type;
    const char *location;      /* of external data, relative to the graph's directory; else NULL */
    struct pack_extent extent; /* of the payload, in the graph file or the external one */
};

struct pack_graph_attribute {
    const char *name;
    int64_t integer;
    const char *text;
    struct pack_graph_tensor *tensor;
    PACK_VEC(struct pack_graph_body *) bodies;
};

struct pack_graph_node {
    const char *name, *op;
    const char *domain; /* "" for the default one */
    struct pack_strings inputs, outputs;
    PACK_VEC(struct pack_graph_attribute) attributes;
    struct pack_extent extent; /* of the node's message */
};

/* The main graph, a subgraph or a function. */
struct pack_graph_body {
    const char *name;
    struct pack_graph_body *parent; /* of a subgraph */
    struct pack_graph_ports inputs, outputs;
    PACK_VEC(struct pack_graph_node) nodes;
    PACK_VEC(struct pack_graph_tensor) initializers;
    struct pack_map input_index, output_index, initializer_index;
};

struct pack_opset {
    const char *domain; /* "" for the default one */
    int64_t version;
};

struct pack_graph {
    struct pack_file *file;
    struct pack_problem problem; /* when there is one, nothing below is to be trusted */
    int64_t ir_version;
    const char *producer;
    PACK_VEC(struct pack_opset) opsets;
    struct pack_graph_body *main;
    PACK_VEC(struct pack_graph_body *) bodies;    /* all of them, the main graph first */
    PACK_VEC(struct pack_graph_tensor *) tensors; /* all of them, attributes' included */
    struct pack_strings data_files; /* distinct external locations and EPContext binaries */
    struct pack_strings needs;      /* domains and providers that stock ONNX Runtime lacks */
};

/* Read once per file, into the store's arena; never NULL. */
const struct pack_graph *pack_graph_read(struct pack_file *file);

/* Reads the bytes that pack_graph_read() will, for `pack_store_options.skim`. */
void pack_graph_skim(struct pack_arena *scratch, struct pack_stream *stream);

/* Of the main graph; NULL when absent. */
const struct pack_graph_port *pack_graph_input(const struct pack_graph *graph, const char *name);
const struct pack_graph_port *pack_graph_output(const struct pack_graph *graph, const char *name);
const struct pack_graph_tensor *pack_graph_initializer(const struct pack_graph *graph,
                                                       const char *name);

const struct pack_graph_attribute *pack_graph_attribute(const struct pack_graph_node *node,
                                                        const char *name);

#endif
