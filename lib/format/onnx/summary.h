/* Counts that describe a graph, its subgraphs and functions included. */
#ifndef PACK_FORMAT_ONNX_SUMMARY_H
#define PACK_FORMAT_ONNX_SUMMARY_H

#include "format/onnx/graph.h"

struct pack_operator_count {
    const char *domain, *op;
    uint64_t count;
};

/* The MatMulNBits nodes of one kind. */
struct pack_quantized_count {
    int64_t bits, block_size;
    uint64_t nodes, weights; /* `weights` is the sum of K * N */
};

/* By bits, then block size. */
struct pack_quantized_counts {
    struct pack_quantized_count *items;
    size_t count, capacity;
};

struct pack_quantized_counts pack_graph_count_quantized(struct pack_arena *arena,
                                                        const struct pack_graph *graph);

struct pack_graph_summary {
    uint64_t nodes;
    PACK_VEC(struct pack_operator_count) operators; /* the most frequent first */
    struct pack_quantized_counts quantized;
    struct pack_parameter_count {
        uint64_t tensors, elements, bytes;
    } parameters[PACK_DTYPE_COUNT], total; /* of initializers and constants, as stored */
};

struct pack_graph_summary pack_graph_summarize(struct pack_arena *arena,
                                               const struct pack_graph *graph);

#endif
