/* Opening a pack for discovery. */
#include "discover/inventory.h"

enum pack_status pack_open(struct pack_arena *arena, const char *path,
                           struct pack_store **out_store, struct pack_error *error)
{
    return pack_store_open(arena, path, NULL, out_store, error);
}
