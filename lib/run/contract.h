/* Holding a tensor against its contract, and the symbols that this binds. */
#ifndef PACK_RUN_CONTRACT_H
#define PACK_RUN_CONTRACT_H

#include "program/program.h"
#include "run/tensor.h"

/* One scope of symbols: a run's, or one invocation's. */
struct pack_symbols {
    struct pack_arena *arena;
    struct pack_map sizes;
    const struct pack_map *floating; /* never recorded or compared; or NULL */
};

/* The symbols on the axes along which the program's cells may change. */
struct pack_map *pack_symbols_floating(struct pack_arena *arena,
                                       const struct pack_program *program);

/* The extent that a contract calls for on an axis, or PACK_UNKNOWN if nothing has settled it. */
int64_t pack_symbols_extent(const struct pack_symbols *symbols,
                            const struct pack_contract *contract, int axis);

/* How many indices of an axis stand for one of its symbol: the factor of an expanded row axis. */
int64_t pack_contract_factor(const struct pack_contract *contract, int axis);

#define PACK_AXIS_BIT(axis) ((axis) >= 0 && (axis) < PACK_MAX_RANK ? 1U << (axis) : 0U)

struct pack_contract_owner {
    const char *kind, *name; /* "input port", "logits" */
    unsigned free_axes;      /* not checked at all */
    unsigned free_symbols;   /* axes that are checked only if their size is fixed */
};

/* PACK_INVALID, naming the subject and both shapes, unless the tensor fits. */
enum pack_status pack_contract_check(struct pack_symbols *symbols,
                                     const struct pack_contract *contract,
                                     const struct pack_tensor *tensor,
                                     struct pack_contract_owner subject,
                                     struct pack_error *error) PACK_MUST_USE;

/* The contract's shape with 1 for each symbol that is still unbound. Refuses a rank, a dtype or a
 * size that a run cannot make up. */
enum pack_status pack_contract_shape(const struct pack_symbols *symbols,
                                     const struct pack_contract *contract, int64_t *out_dims,
                                     struct pack_error *error) PACK_MUST_USE;

#endif
