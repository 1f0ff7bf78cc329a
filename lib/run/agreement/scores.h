/* Comparing two models' logits, position by position. The first model's wait in a temporary file.
 */
#ifndef PACK_RUN_AGREEMENT_SCORES_H
#define PACK_RUN_AGREEMENT_SCORES_H

#include "run/agreement/agreement.h"

struct pack_scores;

/* The logits at a position predict the next of `tokens`, unless `predicts` is false. */
enum pack_status pack_scores_create(struct pack_arena *arena, const struct pack_ids *tokens,
                                    bool predicts, struct pack_scores **out_scores,
                                    struct pack_error *error) PACK_MUST_USE;

enum pack_status pack_scores_keep(struct pack_scores *scores, size_t position, const float *logits,
                                  size_t width, struct pack_error *error) PACK_MUST_USE;

/* Passes over a position that was not kept. */
enum pack_status pack_scores_compare(struct pack_scores *scores, size_t position,
                                     const float *logits, size_t width,
                                     struct pack_error *error) PACK_MUST_USE;

void pack_scores_sum_up(const struct pack_scores *scores, struct pack_agreement *agreement);

#endif
