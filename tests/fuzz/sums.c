/* A list of digests. */
#include "format/sums/sums.h"
#include "entry.h"

static enum pack_status fuzz(struct pack_arena *arena, struct pack_slice input,
                             struct pack_error *error)
{
    struct pack_file *file = pack_store_add(pack_store_in_memory(arena), PACK_SUMS_FILE, input);
    struct pack_sums sums = pack_sums_read(arena, file);
    return pack_problem_status(&sums.problem, error);
}
