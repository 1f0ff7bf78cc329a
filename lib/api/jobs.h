/* Validating many packs at once. */
#ifndef PACK_API_JOBS_H
#define PACK_API_JOBS_H

#include "api/answer.h"

/* One outcome for each path, in their order, whatever the number of jobs. A path that cannot be
 * examined gives an outcome with a failure, and does not stop the others. */
struct pack_outcomes pack_validate_batch(struct pack_api_call *call,
                                         const struct pack_strings *paths,
                                         const struct pack_validate_options *depth);

#endif
