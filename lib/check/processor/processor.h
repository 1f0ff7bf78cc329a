/* Image and audio processors. */
#ifndef PACK_CHECK_PROCESSOR_PROCESSOR_H
#define PACK_CHECK_PROCESSOR_PROCESSOR_H

#include "check/check.h"
#include "format/genai/config.h"

/* For every unit, once its graphs have been checked. */
void pack_check_processors(struct pack_check *check);

/* The part of it for a config that has no problem. */
void pack_check_genai_processors(struct pack_check *check, const struct pack_genai_config *config);

#endif
