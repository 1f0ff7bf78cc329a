/* The time, for measuring intervals. */
#ifndef PACK_RUN_CLOCK_H
#define PACK_RUN_CLOCK_H

#include <time.h>

static inline double pack_clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

#endif
