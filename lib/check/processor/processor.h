/* Image and audio processors. */
#ifndef PACK_CHECK_PROCESSOR_PROCESSOR_H
#define PACK_CHECK_PROCESSOR_PROCESSOR_H

#include "check/check.h"

/* For every unit, once its graphs have been checked. */
void pack_check_processors(struct pack_check *check);

#endif
