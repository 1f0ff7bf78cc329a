/* What the checks of packed and padded tensors share. A companion is a tensor that another names as
 * its offsets, owner or valid lengths. */
#ifndef PACK_CHECK_DECLARATIONS_BATCHING_H
#define PACK_CHECK_DECLARATIONS_BATCHING_H

#include "check/declarations/origins.h"

/* Something that has a contract. */
struct pack_contract_use {
    struct pack_name name;
    const struct pack_contract *contract; /* NULL for a result whose port is not declared */
    const struct pack_stage *stage;       /* of a port */
    bool is_output_port;
    const struct pack_input *input;
};

struct pack_batching {
    struct pack_check *check;
    struct pack_map sites;        /* every name of the workflow; filled on first use */
    struct pack_map pairings;     /* the first level seen with each `offsets` */
    struct pack_map input_levels; /* of the component being checked, by `offsets` */
};

/* Resolves a companion of `site`: a sibling port, else any name. The name is absent on failure. */
struct pack_contract_use pack_batching_find(struct pack_batching *batching,
                                            const struct pack_contract_use *site, const char *name);

/* The same, reporting a name that is unknown or is the site's own. */
struct pack_contract_use pack_batching_require(struct pack_batching *batching,
                                               const struct pack_contract_use *site,
                                               struct pack_name name, const char *field);

/* The symbol on an axis, or NULL. Accepts NULL. */
const char *pack_batching_symbol(const struct pack_contract *contract, int64_t axis);

void pack_batching_check_packed(struct pack_batching *batching,
                                const struct pack_contract_use *site);
void pack_batching_check_padded(struct pack_batching *batching,
                                const struct pack_contract_use *site);
void pack_batching_check_lengths(struct pack_tracer *tracer, const struct pack_invoke *invoke);
void pack_batching_check_capacity(struct pack_batching *batching, const struct pack_stage *stage);

#endif
