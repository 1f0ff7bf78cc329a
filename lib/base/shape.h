/* The size of a tensor whose shape comes from a file. */
#ifndef PACK_BASE_SHAPE_H
#define PACK_BASE_SHAPE_H

#include "base/type.h"

/* False when a size is not fixed, or the result overflows. Bytes also need a dtype of known width.
 */
bool pack_type_elements(const struct pack_type *type, uint64_t *out_count);
bool pack_type_bytes(const struct pack_type *type, uint64_t *out_bytes);

#endif
