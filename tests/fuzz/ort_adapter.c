/* An `.onnx_adapter` and its numbers. */
#include "checked.h"

static void examine(struct pack_check *check, struct pack_store *store, struct pack_slice input)
{
    pack_require_ort_adapter(check, pack_store_add(store, "a.onnx_adapter", input),
                             (struct pack_span){0}, "the adapter", NULL);
}
