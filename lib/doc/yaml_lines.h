/* Lines as an editor counts them. libyaml also ends one at U+0085, U+2028 and U+2029. */
#ifndef PACK_DOC_YAML_LINES_H
#define PACK_DOC_YAML_LINES_H

#include "base/str.h"
#include "diag/span.h"

struct pack_yaml_lines {
    struct pack_yaml_break {
        uint32_t line;   /* that starts here, as libyaml counts */
        uint32_t column; /* the characters before it on the editor's line */
    } * items;
    size_t count, capacity;
};

struct pack_yaml_lines pack_yaml_lines_find(struct pack_arena *arena, struct pack_slice text);

/* Corrects a place that libyaml gave. */
struct pack_span pack_yaml_lines_correct(const struct pack_yaml_lines *lines,
                                         struct pack_span span);

/* The place of a byte. */
struct pack_span pack_yaml_place_of(const char *name, struct pack_slice text, size_t offset);

/* The text of a line, without its end. */
struct pack_slice pack_yaml_line(struct pack_slice text, uint32_t line);

#endif
