/* Validation of one pack, from its path to its findings. */
#ifndef PACK_CHECK_VALIDATE_H
#define PACK_CHECK_VALIDATE_H

#include <stdatomic.h>

#include "lower/load.h"

struct pack_target;

struct pack_validate_options {
    bool metadata_only;               /* open nothing that the documents name */
    bool deep;                        /* read payloads too */
    const struct pack_target *target; /* or NULL */
    const char *component;            /* the one variant to judge; or NULL */
    /* Once another thread sets it, the validation abandons its arena at the next file or check. */
    const atomic_bool *cancelled; /* or NULL */
};

struct pack_validation {
    const char *path; /* as given */
    struct pack_sink sink;
    /* Both are NULL when the pack is a broken archive. */
    struct pack_inventory *inventory;
    struct pack_loaded *loaded;
};

/* Fails only for a wrong call or trouble with the machine. What is wrong with the pack is in the
 * sink, in the order found. */
enum pack_status pack_validate(struct pack_arena *arena, const char *path,
                               const struct pack_validate_options *options,
                               struct pack_validation **out_validation,
                               struct pack_error *error) PACK_MUST_USE;

/* The same for a store that is already open. */
struct pack_validation *pack_validate_store(struct pack_store *store, const char *path,
                                            const struct pack_validate_options *options);

#endif
