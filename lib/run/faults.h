/* The errors that stand in the way of a run. It is refused for what it uses, and for nothing else.
 */
#ifndef PACK_RUN_FAULTS_H
#define PACK_RUN_FAULTS_H

#include "check/region.h"

/* Whether the finding is an error that stops a run of what it concerns. One that only says that no
 * known release of a runtime accepts something does not, since the backend may be newer. */
bool pack_finding_stops_run(const struct pack_diag *diag);

/* PACK_OK if there are none. Else sets `*out_refusals` and describes the first. */
enum pack_status pack_faults_refuse(struct pack_faults faults, const char *what,
                                    struct pack_faults *out_refusals,
                                    struct pack_error *error) PACK_MUST_USE;

#endif
