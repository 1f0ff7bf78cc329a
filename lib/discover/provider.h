/* The variant of a model package that is meant for an execution provider. */
#ifndef PACK_DISCOVER_PROVIDER_H
#define PACK_DISCOVER_PROVIDER_H

#include "discover/inventory.h"

/* What to pass to pack_choose_unit(); NULL unless exactly one variant names the provider, which may
 * be given in full or without `ExecutionProvider`, in any case. */
const char *pack_variant_for_provider(const struct pack_inventory *inventory, const char *provider);

#endif
