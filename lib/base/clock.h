/* The time, for measuring intervals. */
#ifndef PACK_BASE_CLOCK_H
#define PACK_BASE_CLOCK_H

#include <stdint.h>
#include <time.h>

static inline int64_t pack_clock_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static inline double pack_clock_seconds(void)
{
    return (double)pack_clock_nanoseconds() / 1e9;
}

#endif
