#include "base/suggest.h"

#include <string.h>

enum {
    LONGEST_NAME = 128,
    LONGEST_SLIP = 2,
};

static size_t smaller(size_t left, size_t right)
{
    return left < right ? left : right;
}

static int folded(char letter)
{
    return letter == '-' ? '_' : letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

/* Insertions, deletions, substitutions and swaps of neighbours, ignoring case. Stops with a value
 * above `most` as soon as the distance must exceed it. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length,
                            size_t most)
{
    size_t rows[3][LONGEST_NAME + 1] = {0};
    for (size_t j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *before = rows[(i + 1) % 3];
        size_t lowest = row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            size_t cost = above[j - 1] + (folded(a[i - 1]) != folded(b[j - 1]));
            cost = smaller(cost, smaller(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost = smaller(cost, before[j - 2] + 1);
            row[j] = cost;
            lowest = smaller(lowest, cost);
        }
        if (lowest > most)
            return lowest;
    }
    return rows[a_length % 3][b_length];
}

void pack_suggest_offer(struct pack_suggestion *suggestion, const char *candidate)
{
    suggestion->offered++;
    if (!candidate || !suggestion->wanted || pack_streq(candidate, suggestion->wanted))
        return;
    size_t wanted = strnlen(suggestion->wanted, LONGEST_NAME + 1);
    size_t length = strnlen(candidate, LONGEST_NAME + 1);
    size_t most = smaller(wanted < 3 ? 1 : (wanted > length ? wanted : length) / 3, 6);
    if (wanted > LONGEST_NAME || length > LONGEST_NAME || wanted > length + most ||
        length > wanted + most)
        return;
    size_t distance = edit_distance(suggestion->wanted, wanted, candidate, length, most);
    if (distance > most || distance >= wanted)
        return;
    if (!suggestion->best || distance < suggestion->distance) {
        suggestion->best = candidate;
        suggestion->distance = distance;
        suggestion->tied = false;
    } else if (distance == suggestion->distance && !pack_streq(candidate, suggestion->best)) {
        suggestion->tied = true;
    }
}

bool pack_suggestion_is_sure(const struct pack_suggestion *suggestion)
{
    return suggestion->best && !suggestion->tied && suggestion->distance <= LONGEST_SLIP;
}

enum pack_status pack_refuse_unknown(struct pack_error *error, const char *kind,
                                     const struct pack_suggestion *nearest)
{
    if (nearest->best)
        return pack_fail(error, PACK_FAILED, "unknown %s `%s`; did you mean `%s`?", kind,
                         nearest->wanted, nearest->best);
    return pack_fail(error, PACK_FAILED, "unknown %s `%s`", kind, nearest->wanted);
}
