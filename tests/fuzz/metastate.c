/* The `.state` of a metastate set, through discovery and its checks. */
#include "check/validate.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static enum pack_status validate(struct pack_arena *arena, void *context, struct pack_error *error)
{
    static const struct pack_validate_options options;
    struct pack_store *store = pack_store_in_memory(arena);
    pack_store_add(store, "dd_metastate_a.state", *(const struct pack_slice *)context);
    pack_store_add(store, "dd_metastate_a.fconst", (struct pack_slice){"12345678", 8});
    pack_validate_store(store, "memory", &options);
    (void)error;
    return PACK_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct pack_error error;
    struct pack_slice bytes = {(const char *)data, size};
    return pack_arena_run(validate, &bytes, &error) == PACK_OK ? 0 : -1;
}
