/* Growable arrays in an arena. A zeroed vector is empty. Growing moves the items. */
#ifndef PACK_BASE_VEC_H
#define PACK_BASE_VEC_H

#include "base/arena.h"

#define PACK_VEC(type)                                                                             \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type */                              \
        size_t count, capacity;                                                                    \
    }

/* Makes room for `extra` more items. */
#define PACK_RESERVE(arena, vec, extra)                                                            \
    ((vec).items = pack_vec_reserve(arena, (vec).items, (vec).count + (extra), &(vec).capacity,    \
                                    sizeof *(vec).items))

/* Adds a zeroed item and evaluates to its address. */
#define PACK_PUSH(arena, vec) (PACK_RESERVE(arena, vec, 1), &(vec).items[(vec).count++])

/* Adds an item. Its expression must not touch the vector. */
#define PACK_APPEND(arena, vec, ...) ((void)(*PACK_PUSH(arena, vec) = (__VA_ARGS__)))

/* Loops with `item` pointing at each element in turn. */
#define PACK_EACH(item, vec)                                                                       \
    /* NOLINTNEXTLINE(bugprone-macro-parentheses): a declarator */                                 \
    for (__typeof__((vec).items + 0) item = (vec).items; item && item < (vec).items + (vec).count; \
         (item)++)

#define PACK_SORT(vec, compare) pack_sort((vec).items, (vec).count, sizeof *(vec).items, compare)

void *pack_vec_grow(struct pack_arena *arena, void *items, size_t needed, size_t *capacity,
                    size_t item_size) PACK_ALLOCATES;

static inline void *pack_vec_reserve(struct pack_arena *arena, void *items, size_t needed,
                                     size_t *capacity, size_t item_size)
{
    return items && needed <= *capacity ? items
                                        : pack_vec_grow(arena, items, needed, capacity, item_size);
}

/* qsort that accepts an empty, null array. */
void pack_sort(void *items, size_t count, size_t item_size,
               int (*compare)(const void *, const void *));

struct pack_strings {
    const char **items;
    size_t count, capacity;
};

/* Orders the items of a `struct pack_strings` by their bytes. */
int pack_strings_compare(const void *left, const void *right);

int pack_uint64_compare(const void *left, const void *right);

#endif
