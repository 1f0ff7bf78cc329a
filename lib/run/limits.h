/* The stated limits of a run. */
#ifndef PACK_RUN_LIMITS_H
#define PACK_RUN_LIMITS_H

#include "base/number.h"

#define PACK_MAX_RUN_ROWS 4096                  /* rows of a request file */
#define PACK_MAX_DEFAULT_BYTES (256 * PACK_MIB) /* bytes that a run fills from defaults */
#define PACK_MAX_REQUEST_BYTES PACK_GIB         /* bytes of a request, result or media file */
#define PACK_MAX_ADAPTER_BYTES (4 * PACK_GIB)   /* bytes of LoRA factors added to one graph */
#define PACK_MAX_SMOKE_BYTES (8 * PACK_GIB)     /* bytes of the made-up inputs of one graph */

#endif
