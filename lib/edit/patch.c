/* A draft as a unified diff. */
#include "base/text.h"
#include "edit/draft.h"

enum {
    CONTEXT_LINES = 3
};

struct line {
    char sign; /* ' ', '-' or '+' */
    struct pack_slice text;
};

struct lines {
    struct line *items;
    size_t count, capacity;
};

/* The lines of both versions, in the order of a diff. */
static struct lines merge(struct pack_arena *arena, const struct pack_draft *draft)
{
    struct pack_offsets old = pack_draft_lines(arena, draft->original);
    struct pack_offsets new = pack_draft_lines(arena, draft->text);
    const struct pack_offsets *origins = &draft->origins;
    struct lines lines = {0};
    for (size_t from = 0, to = 0; from + 1 < old.count || to < origins->count; from++, to++) {
        size_t kept = to;
        while (kept < origins->count && origins->items[kept] == PACK_NEW_LINE)
            kept++;
        for (; from < (kept < origins->count ? origins->items[kept] : old.count - 1); from++)
            PACK_APPEND(arena, lines,
                        (struct line){'-', pack_text_part(draft->original, old.items[from],
                                                          old.items[from + 1])});
        for (size_t i = to; i <= kept && i < origins->count; i++)
            PACK_APPEND(arena, lines,
                        (struct line){i < kept ? '+' : ' ',
                                      pack_text_part(draft->text, new.items[i], new.items[i + 1])});
        to = kept;
    }
    return lines;
}

/* A name with anything but letters, digits and the like is quoted, as `patch` and Git read it. */
static void add_name(struct pack_buffer *out, const char *mark, char side, const char *path)
{
    struct pack_buffer name = {.arena = out->arena};
    bool is_plain = true;
    for (const unsigned char *at = (const unsigned char *)path; *at; at++) {
        bool is_escaped = *at < ' ' || *at > '~' || strchr("\"\\#", *at);
        pack_buffer_printf(&name, is_escaped ? "\\%03o" : "%c", *at);
        is_plain &= !is_escaped && *at != ' ';
    }
    pack_buffer_printf(out, is_plain ? "%s %c/%s\n" : "%s \"%c/%s\"\n", mark, side, name.data);
}

/* The end of the hunk whose first change is at `index`. */
static size_t hunk_end(struct lines lines, size_t index)
{
    size_t after_change = index;
    for (; index < lines.count && index <= after_change + (size_t)2 * CONTEXT_LINES; index++) {
        if (lines.items[index].sign != ' ')
            after_change = index + 1;
    }
    return after_change + CONTEXT_LINES < lines.count ? after_change + CONTEXT_LINES : lines.count;
}

struct counts {
    size_t old, new;
};

static struct counts count_lines(struct lines lines, size_t start, size_t end, struct counts counts)
{
    for (size_t i = start; i < end; i++) {
        counts.old += lines.items[i].sign != '+';
        counts.new += lines.items[i].sign != '-';
    }
    return counts;
}

static void add_hunk(struct pack_buffer *out, struct lines lines, size_t start, size_t end,
                     struct counts before)
{
    struct counts size = count_lines(lines, start, end, (struct counts){0});
    pack_buffer_printf(out, "@@ -%zu,%zu +%zu,%zu @@\n", before.old + (size.old > 0), size.old,
                       before.new + (size.new > 0), size.new);
    for (size_t i = start; i < end; i++) {
        struct pack_slice text = lines.items[i].text;
        pack_buffer_putc(out, lines.items[i].sign);
        pack_buffer_add(out, text.data, text.length);
        if (text.data[text.length - 1] != '\n')
            pack_buffer_puts(out, "\n\\ No newline at end of file\n");
    }
}

void pack_draft_diff(struct pack_buffer *out, const struct pack_draft *draft)
{
    struct lines lines = merge(out->arena, draft);
    add_name(out, "---", 'a', draft->path);
    add_name(out, "+++", 'b', draft->path);
    struct counts before = {0};
    for (size_t i = 0, counted = 0; i < lines.count; i++) {
        if (lines.items[i].sign == ' ')
            continue;
        size_t start = i > CONTEXT_LINES ? i - CONTEXT_LINES : 0, end = hunk_end(lines, i);
        before = count_lines(lines, counted, start, before);
        counted = start;
        add_hunk(out, lines, start, end, before);
        i = end - 1;
    }
}
