/* A hub address, or a page of a hub's listing. */
#include "entry.h"
#include "store/hub/repository.h"

static enum pack_status fuzz(struct pack_arena *arena, struct pack_slice input,
                             struct pack_error *error)
{
    const char *text = pack_strndup(arena, input.data, input.length);
    struct pack_hub_address address;
    if (pack_is_hub_address(text))
        return pack_hub_parse_address(arena, text, &address, error);
    return pack_hub_add_page(pack_store_in_memory(arena), input, error);
}
