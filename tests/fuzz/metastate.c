/* The `.state` of a metastate set, through discovery and its checks. */
#include "check/validate.h"
#include "entry.h"

static enum pack_status fuzz(struct pack_arena *arena, struct pack_slice input,
                             struct pack_error *error)
{
    static const struct pack_validate_options options;
    struct pack_store *store = pack_store_in_memory(arena);
    pack_store_add(store, "dd_metastate_a.state", input);
    pack_store_add(store, "dd_metastate_a.fconst", (struct pack_slice){"12345678", 8});
    pack_validate_store(store, "memory", &options);
    (void)error;
    return PACK_OK;
}
