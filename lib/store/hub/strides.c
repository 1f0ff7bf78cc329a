#include "store/hub/strides.h"

#include <stdbool.h>
#include <string.h>

#include "base/status.h"

void pack_strides_note(struct pack_strides *strides, uint64_t landing)
{
    if (strides->count < PACK_COUNT_OF(strides->latest))
        strides->count++;
    memmove(strides->latest + 1, strides->latest, (strides->count - 1) * sizeof *strides->latest);
    strides->latest[0] = landing - strides->landing;
    strides->landing = landing;
}

static bool are_alike(uint64_t left, uint64_t right)
{
    return (left > right ? left - right : right - left) <= PACK_STRIDE_SLACK;
}

/* How many of the latest jumps repeat those that came `period` jumps before them. */
static size_t repeated(const struct pack_strides *strides, size_t period)
{
    size_t length = 0;
    while (length + period < strides->count &&
           are_alike(strides->latest[length], strides->latest[length + period]))
        length++;
    return length;
}

size_t pack_strides_predict(const struct pack_strides *strides, uint64_t *out_landings, size_t most)
{
    size_t period = 0, longest = 0;
    for (size_t candidate = 1; candidate < strides->count; candidate++) {
        size_t length = repeated(strides, candidate);
        if (length > longest) {
            longest = length;
            period = candidate;
        }
    }
    size_t count = longest < most ? longest : most;
    uint64_t landing = strides->landing;
    for (size_t i = 0; i < count; i++) {
        landing += strides->latest[period - 1 - i % period];
        out_landings[i] = landing;
    }
    return count;
}
