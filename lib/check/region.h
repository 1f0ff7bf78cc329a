/* A part of a pack, for choosing the findings that concern it. */
#ifndef PACK_CHECK_REGION_H
#define PACK_CHECK_REGION_H

#include "doc/node.h"
#include "store/store.h"

struct pack_faults {
    const struct pack_diag **items;
    size_t count, capacity;
};

/* Some files, and some places in documents. `{.arena = arena}` is empty. */
struct pack_region {
    struct pack_arena *arena;
    struct pack_map files, places;
};

/* Each accepts what is absent. */
void pack_region_add_file(struct pack_region *region, const struct pack_file *file);
void pack_region_add_files(struct pack_region *region, const struct pack_files *files);
void pack_region_add_node(struct pack_region *region, const struct pack_node *node);
void pack_region_add_place(struct pack_region *region, struct pack_span span);

/* Whether the finding's subject is one of the region's files, or it points into the region. */
bool pack_region_covers(const struct pack_region *region, const struct pack_diag *diag);

/* The faults that the region covers, or with `covered` false the others. */
struct pack_faults pack_faults_filter(struct pack_faults faults, const struct pack_region *region,
                                      bool covered);

#endif
