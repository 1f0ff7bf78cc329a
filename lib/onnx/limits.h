/* Limits on ONNX files. */
#ifndef PACK_ONNX_LIMITS_H
#define PACK_ONNX_LIMITS_H

#define PACK_MAX_GRAPH_DEPTH 32       /* subgraphs nested in one another */
#define PACK_MAX_GRAPH_NODES 500000   /* nodes of one ONNX file */
#define PACK_MAX_GRAPH_TENSORS 250000 /* tensors of one ONNX file */
#define PACK_MAX_GRAPH_OPSETS 256     /* opset imports of a model or function */
#define PACK_MAX_GRAPH_RANK 64        /* axes of a tensor or port */
#define PACK_MAX_GRAPH_NAME 65536     /* bytes of a name, or of a port with its type */
#define PACK_MAX_GRAPH_MEMORY_MIB 256 /* memory for the structure of one ONNX file */

#endif
