#include "runtime/release.h"

#include <stdlib.h>
#include <string.h>

#include "base/str.h"

enum {
    PART = 1000 /* each number of a release is below it */
};

bool pack_lifetime_has(struct pack_lifetime lifetime, int32_t release)
{
    return lifetime.arrived <= release && (!lifetime.left || release < lifetime.left);
}

int32_t pack_release_parse(const char *text)
{
    int32_t parts[3] = {0};
    for (size_t i = 0; i < PACK_COUNT_OF(parts); i++) {
        size_t digits = strspn(text, PACK_DIGITS);
        if (!digits)
            return 0;
        /* A larger number is as good as the largest: both are later than any table. */
        unsigned long number = strtoul(text, NULL, 10);
        parts[i] = number < PART ? (int32_t)number : PART - 1;
        if (text[digits] != '.')
            return i && !text[digits] ? PACK_RELEASE(parts[0], parts[1], parts[2]) : 0;
        text += digits + 1;
    }
    return 0;
}

int32_t pack_release_series(int32_t release)
{
    return release - release % PART;
}

const char *pack_release_format(struct pack_arena *arena, int32_t release)
{
    const char *series = pack_format(arena, "%d.%d", release / PART / PART, release / PART % PART);
    return release % PART ? pack_format(arena, "%s.%d", series, release % PART) : series;
}
