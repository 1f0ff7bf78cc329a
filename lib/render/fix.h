/* What `fix` has done, or would do. */
#ifndef PACK_RENDER_FIX_H
#define PACK_RENDER_FIX_H

#include "edit/fix.h"
#include "render/outcome.h"
#include "render/rendering.h"

struct pack_fix_report {
    struct pack_fix fix;
    struct pack_outcome outcome; /* of the mended pack */
    bool written;
};

void pack_render_patch(const struct pack_rendering *rendering,
                       const struct pack_fix_report *report);
void pack_render_fix_json(const struct pack_rendering *rendering,
                          const struct pack_fix_report *report);

/* The findings that remain, what could not be migrated, and a summary. */
void pack_render_fix_remarks(const struct pack_rendering *rendering,
                             const struct pack_fix_report *report);

#endif
