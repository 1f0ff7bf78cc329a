/* The target `pack-run`, beyond what its file states. */
#ifndef PACK_CHECK_RUNNER_H
#define PACK_CHECK_RUNNER_H

#include "check/check.h"

/* Reports each model that a run would refuse as unsupported. Call it last: a pack that has an error
 * already is left alone, since that may be the reason. */
void pack_check_runner(struct pack_check *check);

#endif
