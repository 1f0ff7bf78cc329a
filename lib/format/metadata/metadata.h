/* An `inference_metadata` document: its version, its dialect, and its structure checked. */
#ifndef PACK_FORMAT_METADATA_METADATA_H
#define PACK_FORMAT_METADATA_METADATA_H

#include "doc/document.h"

/* The format changed without raising its version, so the dialect comes from the document's shape.
 */
enum pack_dialect {
    PACK_DIALECT_ANY, /* nothing tells the dialects apart */
    PACK_DIALECT_L,   /* `model.io`, a bare decoder */
    PACK_DIALECT_A,   /* contracts have `rank` */
    PACK_DIALECT_B,   /* no `rank`, but a capability list */
    PACK_DIALECT_C,   /* neither */
};

struct pack_metadata {
    struct pack_file *file;
    const struct pack_node *root; /* nodes that break the schema are marked `rejected` */
    enum pack_dialect dialect;
    struct pack_span dialect_span;   /* where an older dialect first shows */
    const struct pack_node *retired; /* a key that only its older dialect allows */
    const struct pack_node *mobius;  /* a key which shows that Mobius 0.1.0 wrote it, or NULL */
    unsigned minor;                  /* of the declared version, 1.minor */
};

#define PACK_NEWEST_MINOR 19
#define PACK_DIRECT_AUDIO_MINOR 16 /* from which an audio program may fill a `media` input */
/* The last that a released reader takes. Later ones may have fields and rules that are not known.
 */
#define PACK_FULLY_KNOWN_MINOR 8

/* Reports what is wrong with the syntax, version and structure. NULL when nothing more can be
 * checked; a newer version also leaves the sink undetermined. In `root`, misspelt and repeated keys
 * are put right; the file's own tree stays as it was read. */
const struct pack_metadata *pack_metadata_read(struct pack_sink *sink, struct pack_file *file);

/* What tells an older dialect from the current one, as a phrase; NULL if it is not older. */
const char *pack_dialect_trait(enum pack_dialect dialect);

/* A finding that only the format's later readers refuse: an error in dialect C, else a warning. */
enum pack_severity pack_metadata_late_severity(const struct pack_metadata *metadata);

#endif
