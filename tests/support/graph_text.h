/* Graphs written as listings, a line to a port, tensor or node:
 *
 *     opset 21
 *     input ids int64[batch, length]
 *     stored axes int64[1] 1          (the elements of an integer or float32 tensor, else zeros)
 *     Gather table,ids hidden axis=0  (the operator, its inputs, its outputs, its attributes)
 *     value hidden float32[batch, length, 8]   (an entry of `value_info`)
 *     output hidden float32[batch, length, 8]
 *
 * A node has the name of its first output. An operator that starts with `:` is of `com.microsoft`.
 * The lines from `graph NAME` to `end` are a subgraph, in that attribute of the node before them.
 */
#ifndef PACK_TESTS_GRAPH_TEXT_H
#define PACK_TESTS_GRAPH_TEXT_H

#include "support/test.h"

struct pack_slice test_graph_from_text(const char *listing);

#endif
