/* Comparing the float outputs of two runs by the cosine of each pair of vectors. */
#ifndef PACK_RUN_AGREEMENT_VECTORS_H
#define PACK_RUN_AGREEMENT_VECTORS_H

#include "run/agreement/agreement.h"

/* Copies the outputs into `arena`. */
struct pack_map pack_vectors_keep(struct pack_arena *arena, const struct pack_result *result);

/* A vector is the last axis of an output. Outputs pair by name, and count if their shapes agree. */
void pack_vectors_compare(const struct pack_map *kept, const struct pack_result *result,
                          struct pack_agreement *agreement);

#endif
