/* How alike two models answer the same tokens. They are run one after the other, so that only one
 * need be in memory. */
#ifndef PACK_RUN_AGREEMENT_AGREEMENT_H
#define PACK_RUN_AGREEMENT_AGREEMENT_H

#include "run/run.h"

/* A figure that does not apply is NAN. Pairs are of the old model and the new one. */
struct pack_agreement {
    size_t positions;
    double top1, mean_kl, perplexity[2];
    double cosine, least_cosine; /* over the vectors of every float output */

    bool generated;
    size_t alike;                          /* leading tokens that both generate greedily */
    bool parted;                           /* after those */
    const char *common, *continuations[2]; /* as text, or else as ids */
};

struct pack_trial;

/* Chooses the tokens: those of the request, else those of a built-in text. `unit` is the old
 * pack's. It and the programs that will be run may be NULL for a request of tensors. */
enum pack_status pack_trial_begin(struct pack_arena *arena, const struct pack_request *given,
                                  const struct pack_unit *unit,
                                  const struct pack_program *const programs[2],
                                  struct pack_trial **out_trial,
                                  struct pack_error *error) PACK_MUST_USE;

/* For the old model, and then for the new one. It keeps nothing of the executor. */
enum pack_status pack_trial_run(struct pack_trial *trial, struct pack_executor *executor,
                                const struct pack_run_observer *observer,
                                struct pack_error *error) PACK_MUST_USE;

struct pack_agreement pack_trial_result(const struct pack_trial *trial);

/* Sentences, each ending in a line feed. */
extern const char pack_sample_text[];

#endif
