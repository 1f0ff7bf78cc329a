/* The stated limits on documents. */
#ifndef PACK_DOC_LIMITS_H
#define PACK_DOC_LIMITS_H

#include "base/number.h"

#define PACK_MAX_YAML_BYTES (16 * PACK_MIB) /* bytes of a YAML file */
#define PACK_MAX_YAML_NODES 1000000         /* values in a YAML file, with aliases expanded */
#define PACK_MAX_YAML_TEXT (64 * PACK_MIB)  /* bytes of YAML text, with aliases expanded */
#define PACK_MAX_YAML_DIRECTIVES 256        /* `%TAG` lines in a YAML file */
#define PACK_MAX_YAML_TAG 1024              /* bytes of a tag in a YAML file */
#define PACK_MAX_YAML_LEVELS                                                                       \
    32000000 /* levels of nesting in a YAML file, summed over its values                           \
              */
#define PACK_MAX_JSON_BYTES (64 * PACK_MIB) /* bytes of a JSON file that is read whole */
#define PACK_MAX_JSON_NODES 2000000         /* values in a JSON file that is read whole */
#define PACK_MAX_JSON_TOKEN (32 * PACK_MIB) /* bytes of one string in a streamed JSON file */
#define PACK_MAX_DOCUMENT_DEPTH 256         /* levels of lists and maps in YAML and JSON */

#endif
