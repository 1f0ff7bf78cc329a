/* Looks characters up in versions.def. */
#include "text/versions.h"

#include <stdlib.h>

#include "base/status.h"

struct range {
    int32_t first, last, stand_in;
};

#define RECENT(first, last, stand_in) {first, last, stand_in},
#define UNNORMALIZED(first, last)
static const struct range recent[] = {
#include "text/versions.def"
};
#undef RECENT
#undef UNNORMALIZED

#define RECENT(first, last, stand_in)
#define UNNORMALIZED(first, last) {first, last, 0},
static const struct range unnormalized[] = {
#include "text/versions.def"
};

static int compare(const void *key, const void *item)
{
    const int32_t character = *(const int32_t *)key;
    const struct range *range = item;
    return (character > range->last) - (character < range->first);
}

static const struct range *find(const struct range *ranges, size_t count, int32_t character)
{
    if (character < ranges->first)
        return NULL;
    return bsearch(&character, ranges, count, sizeof *ranges, compare);
}

int32_t pack_char_stand_in(int32_t character)
{
    const struct range *range = find(recent, PACK_COUNT_OF(recent), character);
    return range ? range->stand_in : character;
}

bool pack_char_escapes_normalization(int32_t character)
{
    return find(recent, PACK_COUNT_OF(recent), character) ||
           find(unnormalized, PACK_COUNT_OF(unnormalized), character);
}
