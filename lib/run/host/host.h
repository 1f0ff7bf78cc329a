/* The host steps; program/builtins.h says what each takes and gives. */
#ifndef PACK_RUN_HOST_HOST_H
#define PACK_RUN_HOST_HOST_H

#include "run/builtin.h"

/* Any value that follows from the new tokens and the length of the cache. */
pack_builtin pack_host_sequence;

pack_builtin pack_host_source, pack_host_start, pack_host_begin, pack_host_zeros, pack_host_cast,
    pack_host_log_mel, pack_host_pixels, pack_host_features, pack_host_grid_positions,
    pack_host_sample, pack_host_end_test, pack_host_advance, pack_host_extend;

/* The declared type of its one output. */
static inline const struct pack_type *pack_host_type(const struct pack_call *call)
{
    return &call->invoke->component->outputs.items[0].contract.type;
}

/* The first element of an input. */
int64_t pack_host_int(const struct pack_call *call, const char *port);

/* Gives an output of `rank` axes that holds one element. */
void pack_host_give(struct pack_call *call, const char *port, enum pack_dtype dtype, int rank,
                    int64_t value);

#endif
