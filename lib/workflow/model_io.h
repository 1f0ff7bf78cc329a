/* `model.io`: the ports of one decoder graph, which the metadata does not name. */
#ifndef PACK_WORKFLOW_MODEL_IO_H
#define PACK_WORKFLOW_MODEL_IO_H

#include "workflow/metadata.h"

/* Two lists that are paired by position, as paths from `model.io`. */
struct pack_io_lists {
    const char *inputs, *outputs;
    enum {
        PACK_IO_CACHE,
        PACK_IO_STATIC_CACHE,
        PACK_IO_CROSS_CACHE
    } kind;
};

/* Each pair of lists in turn, and then NULL. */
const struct pack_io_lists *pack_io_lists_at(size_t index);

/* NULL when the document has none. Accepts NULL. */
const struct pack_node *pack_model_io(const struct pack_metadata *metadata);

/* The graphs that it may describe: `model.onnx` if that is there or nothing else is, and otherwise
 * every graph beside the document. */
struct pack_files pack_model_io_graphs(const struct pack_metadata *metadata);

/* The field that a port of this usual name belongs in, such as `token_input`; else NULL. */
const char *pack_model_io_usual_field(const char *port);

#endif
