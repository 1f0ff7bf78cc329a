/* Picks a token from logits. */
#ifndef PACK_RUN_HOST_SAMPLER_H
#define PACK_RUN_HOST_SAMPLER_H

#include <stdint.h>

#include "base/arena.h"

struct pack_sampling {
    double temperature;  /* 0 is greedy */
    int64_t top_k;       /* 0 is off, and 1 is greedy */
    double top_p;        /* 1 is off */
    double min_p;        /* 0 is off */
    uint64_t seed, step; /* together they fix the draw */
};

/* The filters apply in the order of the fields. The lowest id wins a tie for the best logit. Gives
 * -1 if some logit is not a number. `count` is not 0. */
int64_t pack_sample(struct pack_arena *scratch, const float *logits, size_t count,
                    const struct pack_sampling *sampling);

#endif
