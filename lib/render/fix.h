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

extern const struct pack_answer_format pack_fix_formats[];

#endif
