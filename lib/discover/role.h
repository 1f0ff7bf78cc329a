/* What a component does, where no manifest says. Each gives "unknown" rather than guess. */
#ifndef PACK_DISCOVER_ROLE_H
#define PACK_DISCOVER_ROLE_H

#include "format/onnx/graph.h"
#include "format/weights/safetensors.h"

const char *pack_role_from_ports(const struct pack_graph *graph);
const char *pack_role_from_tensors(const struct pack_safetensors *header);

/* The last resort: the words of its name, a strategy file beside it, then its directory's name,
 * unless that is the pack itself. */
const char *pack_role_from_names(const char *name, struct pack_file *directory);

#endif
