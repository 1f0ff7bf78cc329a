/* The entry point of every target. Each defines fuzz(). */
#ifndef PACK_TESTS_FUZZ_ENTRY_H
#define PACK_TESTS_FUZZ_ENTRY_H

#include <stdlib.h>

#include "base/text.h"
#include "support/memory_store.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Refusing the input is as good as accepting it. */
static enum pack_status fuzz(struct pack_arena *arena, struct pack_slice input,
                             struct pack_error *error);

static enum pack_status run_input(struct pack_arena *arena, void *input, struct pack_error *error)
{
    (void)fuzz(arena, *(const struct pack_slice *)input, error);
    return PACK_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct pack_error error;
    struct pack_slice input = {(const char *)data, size};
    if (pack_arena_run(run_input, &input, &error) != PACK_OK)
        abort(); /* so small an input must not exhaust memory */
    return 0;
}

#endif
