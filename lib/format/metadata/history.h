/* What the schema of the metadata leaves open because it depends on the version or the dialect. */
#ifndef PACK_FORMAT_METADATA_HISTORY_H
#define PACK_FORMAT_METADATA_HISTORY_H

#include "doc/schema.h"
#include "format/metadata/metadata.h"

/* Reports features that are newer than the declared version. */
void pack_metadata_check_floors(struct pack_sink *sink, const struct pack_metadata *metadata,
                                const struct pack_schema_marks *marks);

/* Sets the dialect, and reports what is foreign to it or retired. */
void pack_metadata_check_dialect(struct pack_sink *sink, struct pack_metadata *metadata,
                                 const struct pack_schema_marks *marks);

/* A key which shows that Mobius 0.1.0 wrote the document, or NULL. */
const struct pack_node *pack_mobius_sign(const struct pack_node *root);

/* The document without the keys that only that exporter writes. */
const struct pack_node *pack_mobius_strip(struct pack_arena *arena, const struct pack_node *root);

/* The minor of a version in the schema, such as "1.5"; 0 for NULL. */
unsigned pack_metadata_minor_of(const struct pack_node *version);

/* The name of a marked value, for messages, and where it is. */
const char *pack_mark_name(const struct pack_schema_mark *mark);
struct pack_span pack_mark_span(const struct pack_schema_mark *mark);

#endif
