/* The files that a run reads: as a request, and as a saved result. */
#include "run/files/read.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static enum pack_status parse(struct pack_arena *arena, void *context, struct pack_error *error)
{
    const struct pack_slice *text = context;
    struct pack_request request = PACK_REQUEST_INIT;
    struct pack_expectation expectation;
    if (pack_request_parse(arena, "file", *text, &request, error) == PACK_OK)
        return PACK_OK;
    return pack_expectation_parse(arena, "file", *text, &expectation, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct pack_slice text = {(const char *)data, size};
    struct pack_error error;
    enum pack_status status = pack_arena_run(parse, &text, &error);
    (void)status; /* only a crash counts */
    return 0;
}
