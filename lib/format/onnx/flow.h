/* How values flow through the main graph, and where a weight is multiplied. */
#ifndef PACK_FORMAT_ONNX_FLOW_H
#define PACK_FORMAT_ONNX_FLOW_H

#include "format/onnx/graph.h"

/* Of the main graph; NULL when absent. The first call builds an index. */
const struct pack_graph_node *pack_graph_node_named(const struct pack_graph *graph,
                                                    const char *name);
const struct pack_graph_node *pack_graph_producer(const struct pack_graph *graph,
                                                  const char *value);

/* Whether the value is taken as a weight, on its way to a product, though nothing defines it. */
bool pack_graph_is_dangling(const struct pack_graph *graph, const char *value);

/* Whether a subgraph or function has a node of that name. */
bool pack_graph_has_inner_node(const struct pack_graph *graph, const char *name);

struct pack_weight_use {
    /* The MatMul, Gemm or MatMulNBits whose second operand is the weight; NULL if there is none.
     * Its first operand is the activation. */
    const struct pack_graph_node *consumer;
    size_t candidates;     /* above 1, the names given do not tell several consumers apart */
    bool through_node;     /* the named node is the consumer, or lies on the way to it */
    bool through_output;   /* the same of the node that makes the named output */
    bool out_by_in;        /* the initializer is stored as [out, in], not [in, out] */
    bool quantized;        /* by MatMulNBits or DequantizeLinear */
    enum pack_dtype dtype; /* of the product; unknown if the graph does not show it */
    int64_t input_features, output_features; /* or PACK_UNKNOWN */
};

/* Follows an initializer of the main graph through Transpose, Cast, Identity and DequantizeLinear.
 * Where it has several consumers, `node_name` and `output_name` choose; either may be NULL. */
struct pack_weight_use pack_graph_follow_weight(const struct pack_graph *graph,
                                                const char *initializer, const char *node_name,
                                                const char *output_name);

#endif
