/* The formats of `diff`, one per file. */
#ifndef PACK_RENDER_DIFF_FORMATS_H
#define PACK_RENDER_DIFF_FORMATS_H

#include "inspect/diff/changes.h"
#include "render/rendering.h"
#include "run/agreement/agreement.h"

/* Pairs are of the old pack and the new one. */
struct pack_diff {
    const char *paths[2];
    size_t errors[2]; /* that validation finds */
    struct pack_changes changes;
    size_t breaking;
    PACK_VEC(struct pack_unchecked) skipped;
    const struct pack_agreement *agreement; /* or NULL */
    const char *failure;                    /* of the run, or of the agreement; or NULL */
};

/* Each takes a `struct pack_diff`. */
extern const struct pack_answer_format pack_diff_formats[];
pack_writer pack_render_diff_json, pack_render_diff_markdown;

/* What the text and Markdown share. None of it is escaped yet. */
struct pack_diff_figure {
    const char *label, *text;
};

struct pack_diff_figures {
    struct pack_diff_figure *items;
    size_t count, capacity;
};

struct pack_diff_figures pack_diff_figures(struct pack_arena *arena,
                                           const struct pack_agreement *found);
const char *pack_diff_summary(struct pack_arena *arena, const struct pack_diff *diff);

/* Short enough for a table. Of two long values, it shows where they start to differ. */
const char *pack_diff_value(struct pack_arena *arena, const char *value, const char *other);

#endif
