/* Limits on a workflow. */
#ifndef PACK_FORMAT_METADATA_LIMITS_H
#define PACK_FORMAT_METADATA_LIMITS_H

#define PACK_MAX_CONTRACT_RANK 64    /* axes of a tensor contract */
#define PACK_MAX_PHI_SOURCES 1000000 /* branch outputs times branch cases, in one workflow */

#define PACK_MAX_METADATA_KEY 1024     /* bytes of a key in the metadata */
#define PACK_MAX_METADATA_STRING 65536 /* bytes of a string in the metadata */

#endif
