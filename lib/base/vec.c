#include "base/vec.h"

#include <stdlib.h>
#include <string.h>

void *pack_vec_grow(struct pack_arena *arena, void *items, size_t needed, size_t *capacity,
                    size_t item_size)
{
    size_t grown = *capacity * 2 > needed ? *capacity * 2 : needed;
    void *moved = pack_alloc(arena, grown, item_size);
    if (items)
        memcpy(moved, items, *capacity * item_size);
    *capacity = grown;
    return moved;
}

void pack_sort(void *items, size_t count, size_t item_size,
               int (*compare)(const void *, const void *))
{
    if (count > 1)
        qsort(items, count, item_size, compare);
}

int pack_strings_compare(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

int pack_uint64_compare(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}
