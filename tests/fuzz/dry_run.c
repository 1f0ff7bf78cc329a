/* The dry run of a GenAI decoder, and its estimate of memory. The input is the config, a form feed,
 * and the graph. */
#include <string.h>

#include "entry.h"
#include "inspect/facts.h"

static enum pack_status fuzz(struct pack_arena *arena, struct pack_slice input,
                             struct pack_error *error)
{
    static const struct pack_validate_options options = {0};
    const char *feed = memchr(input.data, '\f', input.length);
    if (!feed)
        return PACK_OK;
    size_t length = (size_t)(feed - input.data);
    struct pack_store *store = pack_store_in_memory(arena);
    pack_store_add(store, "genai_config.json", (struct pack_slice){input.data, length});
    pack_store_add(store, "model.onnx", (struct pack_slice){feed + 1, input.length - length - 1});
    struct pack_facts facts;
    PACK_TRY(pack_facts_gather(arena, pack_validate_store(store, "memory", &options), NULL, &facts,
                               error));
    PACK_EACH (model, facts.models)
        pack_gather_memory(arena, model, 1000);
    return PACK_OK;
}
