#include "base/table.h"

#include <string.h>

enum {
    GAP = 2,
    WIDEST_COLUMN = 64, /* a longer cell sticks out, instead of pushing every other row aside */
};

void pack_table_row(struct pack_table *table)
{
    table->next_column = 0;
}

void pack_table_cell(struct pack_table *table, enum pack_style style, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *text = pack_inert(table->arena, pack_vformat(table->arena, format, args));
    va_end(args);
    PACK_APPEND(table->arena, table->cells,
                (struct pack_table_cell){text, style, table->next_column++});
}

static size_t *column_widths(const struct pack_table *table)
{
    size_t *widths = PACK_NEW_ARRAY(table->arena, size_t, table->cells.count);
    PACK_EACH (cell, table->cells) {
        size_t width = pack_text_width(cell->text);
        if (width > widths[cell->column] && width <= WIDEST_COLUMN)
            widths[cell->column] = width;
    }
    return widths;
}

void pack_table_print(const struct pack_table *table, const struct pack_terminal *terminal)
{
    const size_t *widths = column_widths(table);
    size_t aligned = table->align ? strlen(table->align) : 0, owed = 0;
    PACK_EACH (cell, table->cells) {
        if (cell->column == 0) {
            fputs(cell == table->cells.items ? "" : "\n", terminal->file);
            owed = (size_t)table->indent;
        }
        size_t width = pack_text_width(cell->text), room = widths[cell->column];
        size_t spare = room > width ? room - width : 0;
        bool right = cell->column < aligned && table->align[cell->column] == 'r';
        if (*cell->text) {
            fprintf(terminal->file, "%*s", (int)(owed + (right ? spare : 0)), "");
            pack_print(terminal, cell->style, "%s", cell->text);
            owed = (right ? 0 : spare) + GAP;
        } else if (room) {
            owed += room + GAP;
        }
    }
    if (table->cells.count)
        fputc('\n', terminal->file);
}

const char *pack_bar(struct pack_arena *arena, uint64_t part, uint64_t whole, unsigned width)
{
    static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    if (!part || !whole)
        return "";
    double share = part < whole ? (double)part / (double)whole : 1;
    unsigned length = (unsigned)(share * width * 8);
    length = length ? length : 1;
    struct pack_buffer bar = {.arena = arena};
    for (unsigned i = 0; i < length / 8; i++)
        pack_buffer_puts(&bar, "█");
    pack_buffer_puts(&bar, eighths[length % 8]);
    return pack_buffer_text(&bar);
}
