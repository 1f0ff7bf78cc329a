/* The entry point of targets that run checks over their input. Each defines examine(). */
#ifndef PACK_TESTS_FUZZ_CHECKED_H
#define PACK_TESTS_FUZZ_CHECKED_H

#include "check/weights/weights.h"
#include "entry.h"

/* `store` is empty, and `check` is deep. */
static void examine(struct pack_check *check, struct pack_store *store, struct pack_slice input);

static enum pack_status fuzz(struct pack_arena *arena, struct pack_slice input,
                             struct pack_error *error)
{
    static const struct pack_validate_options options = {.deep = true};
    struct pack_sink sink = {.arena = arena};
    struct pack_inventory inventory = {.store = pack_store_in_memory(arena)};
    struct pack_check check = {
        .arena = arena, .sink = &sink, .options = &options, .inventory = &inventory};
    examine(&check, inventory.store, input);
    (void)error;
    return PACK_OK;
}

#endif
