/* The files that a run reads: as a request, and as a saved result. */
#include "entry.h"
#include "run/files/read.h"

static enum pack_status fuzz(struct pack_arena *arena, struct pack_slice input,
                             struct pack_error *error)
{
    struct pack_request request = PACK_REQUEST_INIT;
    struct pack_expectation expectation;
    if (pack_request_parse(arena, "file", input, &request, error) == PACK_OK)
        return PACK_OK;
    return pack_expectation_parse(arena, "file", input, &expectation, error);
}
