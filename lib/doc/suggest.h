/* "Did you mean" among the keys of a map. */
#ifndef PACK_DOC_SUGGEST_H
#define PACK_DOC_SUGGEST_H

#include "diag/suggest.h"
#include "doc/node.h"

void pack_diag_suggest_key(struct pack_sink *sink, struct pack_diag *diag, const char *wanted,
                           const struct pack_node *map);

#endif
