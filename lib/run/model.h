/* A pack's graph as the backend is to load it. The pack itself is never changed. */
#ifndef PACK_RUN_MODEL_H
#define PACK_RUN_MODEL_H

#include "format/onnx/graph.h"
#include "run/backend.h"

/* A zeroed edit changes nothing. */
struct pack_model_edit {
    struct pack_map renamed;          /* outputs of the main graph's nodes, old name to new */
    struct pack_slice additions;      /* a model to merge in */
    struct pack_strings tensor_names; /* external tensors of the additions */
    struct pack_tensors tensors;
};

/* The file itself where that will do. After an edit, or where links lead the data away from the
 * graph, a copy in memory without the large tensors, which refers to their real files. */
enum pack_status pack_model_prepare(struct pack_arena *arena, const struct pack_graph *graph,
                                    const struct pack_model_edit *edit,
                                    struct pack_model *out_model,
                                    struct pack_error *error) PACK_MUST_USE;

#endif
