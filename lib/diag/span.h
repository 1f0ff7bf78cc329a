/* Places in a pack. */
#ifndef PACK_DIAG_SPAN_H
#define PACK_DIAG_SPAN_H

#include <stdint.h>

struct pack_span {
    const char *file; /* relative to the pack; NULL for the pack as a whole */
    uint32_t line;    /* from 1; 0 for a binary file or a whole file */
    uint32_t column;  /* in characters, from 1 */
    uint32_t length;  /* in characters on that line; 0 when unknown */
    uint32_t offset;  /* in bytes, from the start of the file */
    uint32_t size;    /* in bytes, as written, quotes included; 0 when unknown */
};

static inline uint32_t pack_span_end(struct pack_span span)
{
    return span.offset + span.size;
}

#define PACK_FILE_SPAN(path) ((struct pack_span){.file = (path)})

/* A string from a document, with its place. `text` is NULL when the field is absent. */
struct pack_name {
    const char *text;
    struct pack_span span;
};

#endif
