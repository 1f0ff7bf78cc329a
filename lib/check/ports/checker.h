/* What the parts of pack_check_ports() share. */
#ifndef PACK_CHECK_PORTS_CHECKER_H
#define PACK_CHECK_PORTS_CHECKER_H

#include "check/ports/ports.h"
#include "check/ports/side.h"

/* Of one graph. */
struct pack_port_checker {
    struct pack_check *check;
    const struct pack_port_rules *rules;
    const struct pack_port_claims *claims;
    struct pack_side sides[2]; /* by `is_input` */
};

bool pack_claim_in_doubt(const struct pack_port_checker *checker,
                         const struct pack_port_claim *claim);

/* Reports that the graph lacks the claim's port, or every port of its template. */
struct pack_diag *pack_claim_report_missing(struct pack_port_checker *checker,
                                            const struct pack_port_claim *claim);

/* Accounts for the ports of the templates. Gives whether each set names whole layers. */
bool pack_check_port_layers(struct pack_port_checker *checker);

/* Gives whether each state's output can be fed back to its input. */
bool pack_check_port_states(struct pack_check *check, const struct pack_geometry *geometry,
                            const struct pack_rule *rule);

#endif
