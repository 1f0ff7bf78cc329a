/* The JSON encoding of an adapter: how deeply it is read must not change the verdict. */
#include <stdlib.h>

#include "checked.h"

static void examine(struct pack_check *check, struct pack_store *store, struct pack_slice input)
{
    struct pack_file *file = pack_store_add(store, "adapter.json", input);
    pack_factors_look_whole(pack_stream_open(check->arena, file));
    if (pack_factors_from_json(check->arena, file, PACK_FACTOR_SUMS)->problem.kind !=
        pack_factors_from_json(check->arena, file, PACK_FACTOR_VALUES)->problem.kind)
        abort();
}
