/* Release numbers, and the releases in which a fact about a runtime holds. */
#ifndef PACK_RUNTIME_RELEASE_H
#define PACK_RUNTIME_RELEASE_H

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"

/* A release as a number that orders it; 0 is none. */
#define PACK_RELEASE(major, minor, patch) ((major)*1000000 + (minor)*1000 + (patch))

struct pack_lifetime {
    int32_t arrived; /* 0 if the oldest release that was asked has the fact */
    int32_t left;    /* the first release without it; 0 if the newest has it */
};

bool pack_lifetime_has(struct pack_lifetime lifetime, int32_t release);

/* Reads "1.24" or "0.11.3"; 0 for any other text. */
int32_t pack_release_parse(const char *text);

/* 1.24.0 for 1.24.2. */
int32_t pack_release_series(int32_t release);

/* "1.24", or "0.11.3" if the last number is not 0. */
const char *pack_release_format(struct pack_arena *arena, int32_t release);

#endif
