/* An error of ONNX Runtime, which quotes the names that a pack gives its nodes. */
#include "entry.h"
#include "run/ort/message.h"

static enum pack_status fuzz(struct pack_arena *arena, struct pack_slice input,
                             struct pack_error *error)
{
    pack_ort_explain(pack_strndup(arena, input.data, input.length), error);
    return PACK_OK;
}
