/* A metadata document through reading, lowering and every check that needs no other file. */
#include "check/validate.h"
#include "entry.h"

static enum pack_status fuzz(struct pack_arena *arena, struct pack_slice input,
                             struct pack_error *error)
{
    static const struct pack_validate_options options = {.metadata_only = true};
    struct pack_store *store = pack_store_in_memory(arena);
    pack_store_add(store, "inference_metadata.yaml", input);
    pack_validate_store(store, ".", &options);
    (void)error;
    return PACK_OK;
}
