/* The topological sort of numbered items: nodes, steps or functions. */
#ifndef PACK_INFER_SORT_H
#define PACK_INFER_SORT_H

#include "base/vec.h"

struct pack_dependency {
    size_t item, needed;
};

struct pack_dependencies {
    struct pack_dependency *items;
    size_t count, capacity;
};

struct pack_sorted {
    const size_t *order; /* each item after those that it needs, unless that closes a cycle */
    size_t on_cycle;     /* the first item that was found on one; else the number of items */
};

struct pack_sorted pack_sort_by_need(struct pack_arena *arena, size_t count,
                                     struct pack_dependencies dependencies);

#endif
