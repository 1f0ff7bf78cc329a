/* A graph's nodes, as a release of ONNX Runtime reads them. */
#ifndef PACK_RUNTIME_NODE_H
#define PACK_RUNTIME_NODE_H

#include "format/onnx/graph.h"
#include "runtime/ort.h"

/* The version of a domain that holds in a body. Without an import the runtime takes the newest that
 * it has; 0 if it has none. */
int64_t pack_domain_opset(const struct pack_graph *graph, const struct pack_graph_body *body,
                          const char *domain, int32_t release);

/* NULL for a call of one of the file's functions, and for an operator that the release lacks in the
 * node's opset. */
const struct pack_signature *pack_node_signature(const struct pack_graph *graph,
                                                 const struct pack_graph_body *body,
                                                 const struct pack_graph_node *node,
                                                 int32_t release);

/* The first way in which a node departs from a signature. */
struct pack_misfit {
    enum {
        PACK_MISFIT_NONE,
        PACK_MISFIT_UNKNOWN_ATTRIBUTE,
        PACK_MISFIT_REPEATED_ATTRIBUTE,
        PACK_MISFIT_ATTRIBUTE_TYPE,
        PACK_MISFIT_MISSING_ATTRIBUTE,
        PACK_MISFIT_OPERAND_COUNT,
        PACK_MISFIT_EMPTY_OPERAND,
    } kind;
    const char *name; /* of the attribute or the formal operand */
    bool is_output;
};

struct pack_misfit pack_node_misfit(const struct pack_graph_node *node,
                                    const struct pack_signature *signature);

/* The first known release from `release` on whose signature the node fits, and which has a CPU
 * kernel for the operator if the newest has; 0 if there is none. */
int32_t pack_node_first_release(const struct pack_graph *graph, const struct pack_graph_body *body,
                                const struct pack_graph_node *node, int32_t release);

/* The first known release that loads the graph's IR version and opsets; 0 if there is none. */
int32_t pack_graph_first_release(const struct pack_graph *graph);

#endif
