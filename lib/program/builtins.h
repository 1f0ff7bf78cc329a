/* The components that the host performs itself: the built-ins that a workflow may name, and the
 * host steps that lowerings use. The interpreter and the dry run each implement this one list. */
#ifndef PACK_PROGRAM_BUILTINS_H
#define PACK_PROGRAM_BUILTINS_H

#include <stdbool.h>

#define PACK_IMAGE_INPUT "request.image" /* of a lowered program that takes an image file */

/* P positions are in the cache (`past`, int64[1]), and S `tokens` (int64[1, S]) are new. */
enum pack_builtin_kind {
    PACK_BUILTIN_NONE,
    PACK_BUILTIN_OVERLAY,
    PACK_BUILTIN_GRAMMAR,
    PACK_BUILTIN_TELEMETRY,
    PACK_BUILTIN_IMAGE,
    PACK_BUILTIN_AUDIO,

    /* The prompt as an encoder reads it, with P = 0. The second puts the end id after it. */
    PACK_HOST_SOURCE,
    PACK_HOST_CLOSED_SOURCE,
    PACK_HOST_START, /* the token that a decoder starts from after an encoder: int64[1, 1] */
    PACK_HOST_BEGIN, /* the trips and cache positions that a request needs: int64[1]; bool[1] */

    /* Each gives `value` in the declared type. An axis that is not fixed is as long as needed. */
    PACK_HOST_ZEROS,         /* `capacity` long, or as pack_state_capacity() says */
    PACK_HOST_TOKENS,        /* the new tokens */
    PACK_HOST_SEGMENTS,      /* S zeros */
    PACK_HOST_MASK,          /* P + S ones, then any zeros */
    PACK_HOST_POSITIONS,     /* P .. P + S - 1 */
    PACK_HOST_PAST_LENGTH,   /* P; as a bool, whether there is a cache */
    PACK_HOST_TOTAL_LENGTH,  /* P + S */
    PACK_HOST_LAST_POSITION, /* P + S - 1 */
    PACK_HOST_CAST,          /* `input`, of the same shape in another element type */
    PACK_HOST_LOG_MEL,       /* of an audio file; the artifact is the processor's config */

    /* An image file as the vision graph takes it: its float32 pixels, and int64[1, 2] of its size
     * or int64[1, 3] of its patches. And int64[3, 1, N], the positions of the prompt around it. */
    PACK_HOST_PIXELS,
    PACK_HOST_FEATURES,       /* `input` on the first trip, and then none of its rows */
    PACK_HOST_GRID_POSITIONS, /* `input` on the first trip, and then the position that is next */

    PACK_HOST_SAMPLE,   /* int64[1, 1], from the last position, within the program's token rules */
    PACK_HOST_END_TEST, /* bool[1]: the token is no end id */
    PACK_HOST_ADVANCE,  /* moves the tokens into the cache, and makes `token` the new one */
    PACK_HOST_EXTEND,   /* the same without a cache: appends `token`, and P stays 0 */
    PACK_BUILTIN_COUNT
};

struct pack_builtin_spec {
    const char *abi;
    /* Of a host step, separated by spaces. NULL where a workflow declares them. */
    const char *inputs, *outputs;
    const char *role; /* of a graph's port that takes its value, or NULL */
};

const struct pack_builtin_spec *pack_builtin_spec(enum pack_builtin_kind kind);

/* The built-in that a workflow means, or PACK_BUILTIN_NONE. Never a host step. Accepts NULL. */
enum pack_builtin_kind pack_builtin_named(const char *abi, const char *version);

bool pack_builtin_is_host_step(enum pack_builtin_kind kind);

#endif
