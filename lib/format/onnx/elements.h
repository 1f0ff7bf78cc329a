/* The values of the small tensors that shapes depend on: integers and booleans up to
 * PACK_MAX_FOLDED_ELEMENTS, and the few floats of a scale or a bound. */
#ifndef PACK_FORMAT_ONNX_ELEMENTS_H
#define PACK_FORMAT_ONNX_ELEMENTS_H

#include "format/onnx/graph.h"

/* Whether a tensor of this type is one of those. If so, gives its number of elements. */
bool pack_elements_are_kept(const struct pack_type *type, size_t *out_count);

/* Both take such a tensor. `bytes` has the length of its extent, and gives NULL if that is not the
 * length of its shape. `list` has an integer, or the bits of a float, for each element. */
const union pack_graph_element *pack_elements_from_bytes(struct pack_arena *arena,
                                                         const struct pack_graph_tensor *tensor,
                                                         const char *bytes);
const union pack_graph_element *pack_elements_from_list(struct pack_arena *arena,
                                                        const struct pack_graph_tensor *tensor,
                                                        const uint64_t *list);

/* Reading a graph gives the elements that are stored in its own file. This adds those of external
 * indices and conditions, in one forward pass over each data file that holds any. What cannot be
 * read stays without elements. */
void pack_graph_load_elements(const struct pack_graph *graph);

#endif
