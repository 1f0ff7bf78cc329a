/* Where the external data of a graph lies. */
#ifndef PACK_FORMAT_ONNX_DATA_H
#define PACK_FORMAT_ONNX_DATA_H

#include "format/onnx/graph.h"

/* The graph's own folder, unless a model package gives it a shared one. */
struct pack_file *pack_graph_data_folder(const struct pack_graph *graph);

struct pack_file *pack_graph_data_file(const struct pack_graph *graph, const char *location);

#endif
