/* Prefix search over sorted keys. */
#include "text/pipeline/prefix.h"

static int compare_keys(const void *left, const void *right)
{
    const struct pack_prefix_key *first = left, *second = right;
    int order = pack_text_compare(first->text, second->text);
    return order ? order : (first->value > second->value) - (first->value < second->value);
}

void pack_prefix_sort(struct pack_prefix_set *set)
{
    PACK_SORT(set->keys, compare_keys);
    uint32_t at = 0;
    for (unsigned byte = 0; byte < PACK_COUNT_OF(set->starts); byte++) {
        while (at < set->keys.count && (!set->keys.items[at].text.length ||
                                        (uint8_t)set->keys.items[at].text.data[0] < byte))
            at++;
        set->starts[byte] = at;
    }
}

struct pack_prefix_search pack_prefix_search(const struct pack_prefix_set *set,
                                             struct pack_slice text)
{
    if (!set->keys.count)
        return (struct pack_prefix_search){0};
    const uint32_t *starts = &set->starts[(uint8_t)text.data[0]];
    return (struct pack_prefix_search){set->keys.items + starts[0], set->keys.items + starts[1],
                                       text, 0};
}

/* The first remaining key whose byte at the current depth is at least `byte`. */
static const struct pack_prefix_key *first_from(const struct pack_prefix_search *search,
                                                unsigned byte)
{
    const struct pack_prefix_key *low = search->low, *high = search->high;
    while (low < high) {
        const struct pack_prefix_key *middle = low + (high - low) / 2;
        if (middle->text.length <= search->depth ||
            (uint8_t)middle->text.data[search->depth] < byte)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const struct pack_prefix_key *pack_prefix_next(struct pack_prefix_search *search)
{
    while (search->low != search->high && search->depth < search->text.length) {
        unsigned byte = (uint8_t)search->text.data[search->depth];
        search->low = first_from(search, byte);
        search->high = first_from(search, byte + 1);
        search->depth++;
        if (search->low != search->high && search->low->text.length == search->depth)
            return search->low;
    }
    return NULL;
}
