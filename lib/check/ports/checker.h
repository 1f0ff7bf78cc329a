/* What the parts of pack_check_ports() share. */
#ifndef PACK_CHECK_PORTS_CHECKER_H
#define PACK_CHECK_PORTS_CHECKER_H

#include "check/ports/ports.h"
#include "check/ports/side.h"

struct pack_port_checker {
    struct pack_check *check;
    const struct pack_program *program;
    const struct pack_port_rules *rules;
    struct pack_map expected; /* see pack_side_of() */

    /* Of the claims being checked. */
    const struct pack_port_claims *claims;
    struct pack_side sides[PACK_DIRECTIONS];
};

bool pack_claim_in_doubt(const struct pack_port_checker *checker,
                         const struct pack_port_claim *claim);

/* Whether a declared port is not in the graph, or the component could not be read. */
bool pack_declarations_in_doubt(const struct pack_port_checker *checker, enum pack_direction side);

/* Reports that the claim's port is absent, or every port of its template, with what was meant. */
struct pack_diag *pack_claim_report_absent(struct pack_port_checker *checker,
                                           const struct pack_port_claim *claim);

/* Gives false if a claim is in doubt, so that the port which it meant may be left over. */
bool pack_check_port_names(struct pack_port_checker *checker);
void pack_report_port_mismatch(const struct pack_port_checker *checker);

/* Accounts for the ports of the templates. Gives whether each set names whole layers. */
bool pack_check_port_layers(struct pack_port_checker *checker);

void pack_check_unfed_ports(const struct pack_port_checker *checker);
void pack_check_port_contents(const struct pack_port_checker *checker);
void pack_check_declared_types(const struct pack_port_checker *checker);

/* Gives whether each state's output can be fed back to its input. */
bool pack_check_port_states(const struct pack_port_checker *checker);

/* The nodes of a graph fail on a port that is gone, or has the wrong type or rank. These fold such
 * findings into the one about the port. */
void pack_fold_absent_port(struct pack_sink *sink, struct pack_diag *diag,
                           const struct pack_graph *graph, enum pack_direction side,
                           const char *port);
void pack_fold_mistyped_port(struct pack_sink *sink, struct pack_diag *diag,
                             const struct pack_graph *graph);

#endif
