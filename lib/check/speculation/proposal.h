/* What the checks of each way to make guesses share. */
#ifndef PACK_CHECK_SPECULATION_PROPOSAL_H
#define PACK_CHECK_SPECULATION_PROPOSAL_H

#include "check/declarations/declarations.h"

#include "diag/rules/speculative.def"

struct pack_proposal {
    struct pack_check *check;
    const struct pack_node *section, *execution;
    const struct pack_stage *proposer, *target;
    struct pack_map rolled_back; /* the names in `rollback_state` */
};

/* The declared port that `key` of `map` names. NULL if the key is absent, or has been reported. */
const struct pack_port *pack_proposal_port(const struct pack_proposal *proposal,
                                           const struct pack_stage *stage, enum pack_direction side,
                                           const struct pack_node *map, const char *key);

/* Whether the `component` of `reference`, which stands under `key`, is `owner`. */
bool pack_proposal_owns(const struct pack_proposal *proposal, const struct pack_node *reference,
                        const char *key, const struct pack_stage *owner);

/* The output of `owner` that such a reference names, or NULL. */
const struct pack_port *pack_proposal_output(const struct pack_proposal *proposal,
                                             const struct pack_node *reference, const char *key,
                                             const struct pack_stage *owner);

/* Requires the graph of `owner` to have the initializer that `key` of `reference` names. */
void pack_proposal_initializer(const struct pack_proposal *proposal, const struct pack_stage *owner,
                               const struct pack_node *reference, const char *key,
                               const char *user);

void pack_check_flat_block(const struct pack_proposal *proposal);

#endif
