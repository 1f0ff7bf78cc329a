/* Private to the store: guessing where a reader will land next. One that steps over the weights
 * inside a graph jumps by the sizes of the tensors, and those repeat layer by layer. */
#ifndef PACK_STORE_HUB_STRIDES_H
#define PACK_STORE_HUB_STRIDES_H

#include <stddef.h>
#include <stdint.h>

/* Tensors of one size differ by up to this many bytes in their names. */
#define PACK_STRIDE_SLACK 256

/* Zeroed before the first jump. */
struct pack_strides {
    uint64_t landing;    /* of the last jump */
    uint64_t latest[64]; /* the lengths of jumps, the last one first */
    size_t count;
};

void pack_strides_note(struct pack_strides *strides, uint64_t landing);

/* Gives up to `most` further landings, and more of them the longer a pattern has held. */
size_t pack_strides_predict(const struct pack_strides *strides, uint64_t *out_landings,
                            size_t most);

#endif
