/* Making an input's tensor from a default or from the value of a role. */
#ifndef PACK_RUN_REQUEST_FILL_H
#define PACK_RUN_REQUEST_FILL_H

#include "run/contract.h"

/* A `default` as a tensor of rank 0 or 1. */
enum pack_status pack_fill_source(struct pack_arena *arena, const struct pack_literal *literal,
                                  struct pack_tensor **out_source,
                                  struct pack_error *error) PACK_MUST_USE;

/* Repeats a source of rank 0 over the contract's shape, or lays out a list in it. With `each_row`
 * the list is one row's, and every row gets it. */
enum pack_status pack_fill(const struct pack_symbols *symbols, const struct pack_contract *contract,
                           const struct pack_tensor *source, bool each_row,
                           struct pack_tensor **out_tensor, struct pack_error *error) PACK_MUST_USE;

#endif
