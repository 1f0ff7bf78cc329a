/* What SARIF and GitHub annotations share: both hang a finding on a file of a repository. */
#ifndef PACK_RENDER_FINDINGS_ANNOTATION_H
#define PACK_RENDER_FINDINGS_ANNOTATION_H

#include "render/outcome.h"

struct pack_annotation_place {
    const char *path;                  /* relative to the repository; absolute if outside any */
    uint32_t line, column, end_column; /* the start of the file, for a finding without a line */
};

/* The repository is the nearest folder with a `.git` at or above the working directory; else that
 * directory; and for a file outside it, the nearest such folder above the file. */
struct pack_annotation_place pack_annotation_place_of(struct pack_arena *arena,
                                                      const struct pack_place *place);

/* Inert. It starts with the true place where the finding hangs on another file. */
const char *pack_annotation_text(struct pack_arena *arena, const struct pack_place *place,
                                 const char *text);

#endif
