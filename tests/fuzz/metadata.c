/* A metadata document through reading, lowering and every check that needs no other file. */
#include "check/validate.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static enum pack_status validate(struct pack_arena *arena, void *text, struct pack_error *error)
{
    static const struct pack_validate_options options = {.metadata_only = true};
    struct pack_store *store = pack_store_in_memory(arena);
    pack_store_add(store, "inference_metadata.yaml", *(struct pack_slice *)text);
    pack_validate_store(store, ".", &options);
    (void)error;
    return PACK_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct pack_error error;
    return pack_arena_run(validate, &(struct pack_slice){(const char *)data, size}, &error) ==
                   PACK_OK
               ? 0
               : -1;
}
