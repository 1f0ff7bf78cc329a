/* Printing JSON as it is made, indented, with lists of numbers on one line. */
#ifndef PACK_RENDER_JSON_H
#define PACK_RENDER_JSON_H

#include <stdio.h>

#include "base/str.h"

/* `struct pack_json *json = &(struct pack_json){.out = file};`. Write errors stay on the stream. */
struct pack_json {
    FILE *out;
    int depth;
    uint32_t arrays; /* a bit for each open container, the innermost lowest */
    bool has_items;  /* of the innermost, as is the next */
    bool on_one_line;
};

/* Each adds a value to the innermost container. `key` is NULL in an array and for the root. */
void pack_write_object(struct pack_json *json, const char *key);
void pack_write_array(struct pack_json *json, const char *key);

/* Close the innermost container, or all but `depth` of them. A newline follows the root. */
void pack_write_end(struct pack_json *json);
void pack_write_end_to(struct pack_json *json, int depth);

void pack_write_null(struct pack_json *json, const char *key);
void pack_write_bool(struct pack_json *json, const char *key, bool value);
void pack_write_int(struct pack_json *json, const char *key, int64_t value);
void pack_write_count(struct pack_json *json, const char *key, uint64_t count);
void pack_write_real(struct pack_json *json, const char *key,
                     double value); /* null unless finite */

/* NULL gives null. Invalid UTF-8 becomes U+FFFD, as it does in keys. */
void pack_write_text(struct pack_json *json, const char *key, const char *text);
void pack_write_bytes(struct pack_json *json, const char *key, struct pack_slice text);

/* Whole arrays. */
void pack_write_texts(struct pack_json *json, const char *key, const struct pack_strings *texts);
void pack_write_ints(struct pack_json *json, const char *key, const int64_t *values, size_t count);

#endif
