/* Text in aligned columns. */
#ifndef PACK_BASE_TABLE_H
#define PACK_BASE_TABLE_H

#include "base/terminal.h"

struct pack_table_cell {
    const char *text;
    enum pack_style style;
    size_t column;
};

/* `struct pack_table table = {.arena = arena, .align = "llr"};`, then rows and their cells. */
struct pack_table {
    struct pack_arena *arena;
    const char *align; /* `l` or `r` for each column; left for the rest, or if NULL */
    int indent;
    PACK_VEC(struct pack_table_cell) cells;
    size_t next_column;
};

/* Starts a row. Rows may differ in length. */
void pack_table_row(struct pack_table *table);

/* The text is made inert. */
void pack_table_cell(struct pack_table *table, enum pack_style style, const char *format, ...)
    PACK_PRINTF(3, 4);

/* A column with no text takes no room, and no line ends in spaces. */
void pack_table_print(const struct pack_table *table, const struct pack_terminal *terminal);

/* A bar of at most `width` columns for `part` of `whole`; a sliver if the part is tiny. */
const char *pack_bar(struct pack_arena *arena, uint64_t part, uint64_t whole, unsigned width);

#endif
