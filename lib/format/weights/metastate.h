/* The `.state` of a Ryzen AI metastate set: which files belong to the set, and how large each is.
 */
#ifndef PACK_FORMAT_WEIGHTS_METASTATE_H
#define PACK_FORMAT_WEIGHTS_METASTATE_H

#include "store/stream.h"

#define PACK_MAX_METASTATE_BYTES (256u << 20) /* bytes of a metastate set's `.state` */

enum pack_metastate_kind {
    PACK_METASTATE_CONSTANTS,
    PACK_METASTATE_SUPER,
    PACK_METASTATE_INPUT,
    PACK_METASTATE_CONTROL,
    PACK_METASTATE_KINDS
};

struct pack_metastate_buffer {
    const char *file_name; /* NULL when the state names none */
    uint64_t size;
    uint64_t span_count;
    uint64_t span_end;   /* the furthest that any span reaches */
    char *span_operator; /* whose span that is */
};

struct pack_metastate {
    struct pack_problem problem; /* when there is one, nothing below is to be trusted */
    struct pack_metastate_buffer buffers[PACK_METASTATE_KINDS];
};

/* Read once per file, into the store's arena; never NULL. */
const struct pack_metastate *pack_metastate_read(struct pack_file *file);

/* Reads the bytes that pack_metastate_read() will, for `pack_store_options.skim`. */
void pack_metastate_skim(struct pack_arena *scratch, struct pack_stream *stream);

#endif
