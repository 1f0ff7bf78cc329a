/* Which execution provider is to run a graph. */
#ifndef PACK_CHECK_PROVIDER_H
#define PACK_CHECK_PROVIDER_H

#include "check/check.h"
#include "runtime/ort.h"

/* The target's, else the one that the unit's GenAI config gives the file, which is the CPU unless
 * it names another; else none. */
enum pack_provider pack_check_provider(const struct pack_check *check,
                                       const struct pack_file *graph);

/* Whether a GenAI config asks for a provider or an operator library that may bring a vendor's
 * operators along. */
bool pack_check_expects_vendor(const struct pack_check *check);

#endif
