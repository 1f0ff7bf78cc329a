/* The formats of `validate`, one per file. */
#ifndef PACK_REPORT_FINDINGS_FORMATS_H
#define PACK_REPORT_FINDINGS_FORMATS_H

#include "report/outcome.h"
#include "report/terminal.h"

#define PACK_VALIDATE_SCHEMA "pack.validate/1"

struct pack_rendering {
    struct pack_arena *arena;
    const struct pack_terminal *out;
    bool verbose;          /* text: fold nothing, and show notes in full */
    const char *directory; /* SARIF and GitHub: the absolute path of the working directory */
    const char *root;      /* and of the repository, which their paths are relative to */
};

void pack_render_text(const struct pack_rendering *rendering, struct pack_outcomes outcomes);
void pack_render_json(const struct pack_rendering *rendering, struct pack_outcomes outcomes);

/* Only the findings of the text format, for a command that refuses a pack. */
void pack_render_findings(const struct pack_rendering *rendering,
                          const struct pack_outcome *outcome);

#endif
