/* A file with edits applied in memory, and the patch that leads to it. */
#ifndef PACK_EDIT_DRAFT_H
#define PACK_EDIT_DRAFT_H

#include "edit/editor.h"

#define PACK_NEW_LINE SIZE_MAX

struct pack_draft {
    const char *path; /* in the pack */
    struct pack_slice original, text;
    struct pack_offsets origins; /* of each line of `text`: its index in `original`, if any */
};

struct pack_drafts {
    struct pack_draft *items;
    size_t count, capacity;
};

struct pack_draft pack_draft_begin(struct pack_arena *arena, const char *path,
                                   struct pack_slice original);

/* The edits are in order, and do not overlap. */
struct pack_draft pack_draft_apply(struct pack_arena *arena, const struct pack_draft *draft,
                                   struct pack_edits edits);

/* The offset of each line, and then the text's length. As for `patch`, only `\n` ends a line. */
struct pack_offsets pack_draft_lines(struct pack_arena *arena, struct pack_slice text);

/* Appends a unified diff, for `patch -p1`. */
void pack_draft_diff(struct pack_buffer *out, const struct pack_draft *draft);

#endif
