/* Limits on ONNX files. */
#ifndef PACK_FORMAT_ONNX_LIMITS_H
#define PACK_FORMAT_ONNX_LIMITS_H

#define PACK_MAX_GRAPH_DEPTH 32       /* levels of subgraphs in an ONNX file */
#define PACK_MAX_GRAPH_NODES 500000   /* nodes of an ONNX file */
#define PACK_MAX_GRAPH_TENSORS 250000 /* tensors of an ONNX file */
#define PACK_MAX_GRAPH_PORTS 100000   /* inputs and outputs of an ONNX graph */
#define PACK_MAX_GRAPH_OPSETS 256     /* opset imports of an ONNX model or function */
#define PACK_MAX_NODE_ATTRIBUTES 1024 /* attributes of an ONNX node */
#define PACK_MAX_GRAPH_RANK 64        /* axes of an ONNX tensor or port */
#define PACK_MAX_FOLDED_ELEMENTS 64   /* elements of a tensor whose values the dry run follows */
#define PACK_MAX_DECLARED_SHAPES                                                                   \
    4096                          /* distinct shapes in `value_info` whose buffers are followed */
#define PACK_MAX_GRAPH_NAME 65536 /* bytes of an ONNX name, or of a port with its type */
#define PACK_MAX_GRAPH_MEMORY_MIB 384 /* MiB of memory for the structure of an ONNX file */

#endif
