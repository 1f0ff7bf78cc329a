/* A pack's files against the digests in its `SHA256SUMS` lists. */
#ifndef PACK_CHECK_DIGESTS_H
#define PACK_CHECK_DIGESTS_H

#include "check/check.h"

/* Call it last, so that a missing file is reported where a manifest names it. */
void pack_check_digests(struct pack_check *check);

#endif
