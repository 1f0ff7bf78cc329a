#include "render/excerpt.h"

#include <string.h>

#include "base/number.h"
#include "base/terminal.h"
#include "base/text.h"
#include "doc/document.h"

#define PACK_MAX_EXCERPT_FILE (64 * PACK_MIB) /* bytes of a file whose lines are quoted */

/* In characters. */
enum {
    LONGEST_LEAD = 80,   /* before the span, while the line is shown from its start */
    CUT_LEAD = 30,       /* before the span, when it is not */
    LONGEST_SHOWN = 120, /* in all */
};

/* Only moves forward, so that many findings on one huge line cost one pass. */
struct cursor {
    struct pack_slice text;
    size_t offset;
    uint32_t line, column;
};

static bool at_line_end(const struct cursor *cursor)
{
    return cursor->offset == cursor->text.length || cursor->text.data[cursor->offset] == '\n' ||
           cursor->text.data[cursor->offset] == '\r';
}

static bool seek_line(struct cursor *cursor, uint32_t line)
{
    for (; cursor->line < line; cursor->line++) {
        while (!at_line_end(cursor))
            cursor->offset++;
        if (cursor->offset == cursor->text.length)
            return false;
        cursor->offset += pack_starts_with(cursor->text.data + cursor->offset, "\r\n") ? 2 : 1;
        cursor->column = 1;
    }
    return true;
}

static void seek_column(struct cursor *cursor, uint64_t column)
{
    for (; cursor->column < column && !at_line_end(cursor); cursor->column++)
        cursor->offset += pack_character_at(cursor->text, cursor->offset).length;
}

/* Adds the line up to `column`, and returns the width of all the text so far. */
static size_t show_until(struct pack_buffer *shown, struct cursor *cursor, uint64_t column)
{
    size_t start = cursor->offset;
    seek_column(cursor, column);
    while (start < cursor->offset) {
        const char *piece = cursor->text.data + start;
        const char *tab = memchr(piece, '\t', cursor->offset - start);
        size_t length = tab ? (size_t)(tab - piece) : cursor->offset - start;
        pack_buffer_puts(shown, pack_inert_bytes(shown->arena, (struct pack_slice){piece, length}));
        pack_buffer_puts(shown, tab ? "    " : "");
        start += length + (tab != NULL);
    }
    return pack_text_width(pack_buffer_text(shown));
}

static struct pack_excerpt excerpt_at(struct pack_arena *arena, struct cursor *from,
                                      struct pack_span span)
{
    if (!seek_line(from, span.line))
        return (struct pack_excerpt){0};
    uint64_t column = span.column ? span.column : 1;
    uint64_t first = column > LONGEST_LEAD ? column - CUT_LEAD : 1;
    uint64_t last = first + LONGEST_SHOWN, end = column + (span.length ? span.length : 1);
    seek_column(from, first);

    struct cursor cursor = *from;
    struct pack_buffer shown = {.arena = arena};
    pack_buffer_puts(&shown, cursor.column > 1 ? "..." : "");
    size_t lead = show_until(&shown, &cursor, column);
    size_t width = show_until(&shown, &cursor, end < last ? end : last) - lead;
    show_until(&shown, &cursor, last);
    pack_buffer_puts(&shown, at_line_end(&cursor) ? "" : "...");
    return (struct pack_excerpt){pack_buffer_text(&shown), lead, width ? width : 1};
}

/* The text is NULL when the file cannot be quoted, as when it is in UTF-16. */
static struct cursor open_source(struct pack_arena *arena, struct pack_store *store,
                                 const char *path)
{
    struct pack_file *file = pack_file_find(pack_store_root(store), path);
    struct cursor cursor = {.line = 1, .column = 1};
    struct pack_problem problem = {0};
    if (pack_document_if_read(file))
        cursor.text = pack_document_if_read(file)->text;
    if ((!cursor.text.data &&
         !pack_file_read(arena, file, PACK_MAX_EXCERPT_FILE, &cursor.text, &problem)) ||
        memchr(cursor.text.data, '\0', cursor.text.length < 4 ? cursor.text.length : 4))
        return (struct cursor){0};
    cursor.offset = pack_text_byte_order_mark(cursor.text);
    return cursor;
}

static int compare_requests(const void *left, const void *right)
{
    const struct pack_span *a = &((const struct pack_excerpt_request *)left)->span;
    const struct pack_span *b = &((const struct pack_excerpt_request *)right)->span;
    int order = strcmp(a->file, b->file);
    if (order)
        return order;
    if (a->line != b->line)
        return a->line < b->line ? -1 : 1;
    return (a->column > b->column) - (a->column < b->column);
}

void pack_excerpts_read(struct pack_arena *arena, struct pack_store *store,
                        struct pack_excerpt_requests *requests)
{
    PACK_SORT(*requests, compare_requests);
    struct pack_arena *scratch = NULL;
    struct cursor cursor = {0};
    const char *path = NULL;
    PACK_EACH (request, *requests) {
        if (!pack_streq(path, request->span.file)) {
            path = request->span.file;
            pack_arena_destroy(scratch);
            scratch = pack_arena_child(arena);
            cursor = open_source(scratch, store, path);
        }
        if (cursor.text.data)
            *request->out = excerpt_at(arena, &cursor, request->span);
    }
    pack_arena_destroy(scratch);
}
