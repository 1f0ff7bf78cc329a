/* Sorting a validation's errors by the part of the pack that they concern, so that a run is refused
 * for what it uses and for nothing else. */
#ifndef PACK_RUN_FAULTS_H
#define PACK_RUN_FAULTS_H

#include "doc/node.h"
#include "store/store.h"

struct pack_faults {
    const struct pack_diag **items;
    size_t count, capacity;
};

/* Some files, and some places in documents. `{.arena = arena}` is empty. */
struct pack_territory {
    struct pack_arena *arena;
    struct pack_map files, places;
};

/* Each accepts what is absent. */
void pack_territory_add_file(struct pack_territory *territory, const struct pack_file *file);
void pack_territory_add_node(struct pack_territory *territory, const struct pack_node *node);
void pack_territory_add_place(struct pack_territory *territory, struct pack_span span);

/* Whether the finding points into the territory, or names one of its files. */
bool pack_territory_covers(const struct pack_territory *territory, const struct pack_diag *diag);

/* The faults that the territory covers, or with `covered` false the others. */
struct pack_faults pack_faults_filter(struct pack_faults faults,
                                      const struct pack_territory *territory, bool covered);

/* PACK_OK if there are none. Else sets `*out_refusals` and describes the first. */
enum pack_status pack_faults_refuse(struct pack_faults faults, const char *what,
                                    struct pack_faults *out_refusals,
                                    struct pack_error *error) PACK_MUST_USE;

#endif
