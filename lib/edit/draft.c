#include "edit/draft.h"

#include "base/text.h"

struct pack_offsets pack_draft_lines(struct pack_arena *arena, struct pack_slice text)
{
    struct pack_offsets starts = {0};
    for (size_t at = 0; at < text.length; at++) {
        if (!at || text.data[at - 1] == '\n')
            PACK_APPEND(arena, starts, at);
    }
    PACK_APPEND(arena, starts, text.length);
    return starts;
}

struct pack_draft pack_draft_begin(struct pack_arena *arena, const char *path,
                                   struct pack_slice original)
{
    struct pack_draft draft = {path, original, original, pack_draft_lines(arena, original)};
    draft.origins.count--;
    for (size_t i = 0; i < draft.origins.count; i++)
        draft.origins.items[i] = i;
    return draft;
}

static struct pack_slice apply(struct pack_arena *arena, struct pack_slice text,
                               struct pack_edits edits)
{
    struct pack_buffer out = {.arena = arena};
    size_t at = 0;
    PACK_EACH (edit, edits) {
        pack_buffer_add(&out, text.data + at, edit->span.offset - at);
        pack_buffer_puts(&out, edit->text);
        at = pack_span_end(edit->span);
    }
    pack_buffer_add(&out, text.data + at, text.length - at);
    return (struct pack_slice){pack_buffer_text(&out), out.length};
}

struct pack_draft pack_draft_apply(struct pack_arena *arena, const struct pack_draft *draft,
                                   struct pack_edits edits)
{
    struct pack_draft next = {draft->path, draft->original,
                              .text = apply(arena, draft->text, edits)};
    struct pack_offsets before = pack_draft_lines(arena, draft->text);
    struct pack_offsets after = pack_draft_lines(arena, next.text);
    for (size_t i = 1; i < after.count; i++)
        PACK_APPEND(arena, next.origins, PACK_NEW_LINE);

    /* A line is kept if, moved by the edits before it, it is a whole line of the new text. */
    size_t done = 0, added = 0, removed = 0, line = 0;
    for (size_t i = 0; i + 1 < before.count; i++) {
        size_t start = before.items[i];
        for (; done < edits.count && pack_span_end(edits.items[done].span) <= start; done++) {
            added += strlen(edits.items[done].text);
            removed += edits.items[done].span.size;
        }
        if (done < edits.count && edits.items[done].span.offset < before.items[i + 1])
            continue;
        while (after.items[line] < start + added - removed)
            line++;
        if (line < next.origins.count && after.items[line] == start + added - removed &&
            after.items[line + 1] - after.items[line] == before.items[i + 1] - start)
            next.origins.items[line] = draft->origins.items[i];
    }
    return next;
}
