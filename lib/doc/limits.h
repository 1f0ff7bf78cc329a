/* The stated limits on documents. */
#ifndef PACK_DOC_LIMITS_H
#define PACK_DOC_LIMITS_H

#include "base/number.h"

#define PACK_MAX_YAML_BYTES (16 * PACK_MIB) /* a YAML document */
#define PACK_MAX_YAML_NODES 1000000         /* values in a YAML document, with aliases expanded */
#define PACK_MAX_YAML_TEXT (64 * PACK_MIB)  /* text in a YAML document, with aliases expanded */
#define PACK_MAX_YAML_DIRECTIVES 256        /* `%TAG` lines in a YAML document */
#define PACK_MAX_JSON_BYTES (64 * PACK_MIB) /* a JSON document that is read whole */
#define PACK_MAX_JSON_NODES 2000000         /* values in a JSON document that is read whole */
#define PACK_MAX_JSON_TOKEN (32 * PACK_MIB) /* one string or number in any JSON file */
#define PACK_MAX_DOCUMENT_DEPTH 256         /* nested lists and maps in YAML and JSON */

#endif
