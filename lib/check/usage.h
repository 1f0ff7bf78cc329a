/* What one program uses of its pack, so that it is judged by the findings about that alone. */
#ifndef PACK_CHECK_USAGE_H
#define PACK_CHECK_USAGE_H

#include "check/region.h"
#include "lower/load.h"

struct pack_usage {
    const struct pack_loaded *loaded;
    const struct pack_unit *unit;
    const struct pack_program *program;
    struct pack_region used;        /* the graphs that it calls, with their data */
    struct pack_region idle;        /* the unit's other components, and what describes them */
    struct pack_strings idle_parts; /* those of them that the program does not have */
};

struct pack_usage pack_usage_of(struct pack_arena *arena, const struct pack_loaded *loaded,
                                const struct pack_unit *unit, const struct pack_program *program);

/* Whether the finding is about what the program uses: a graph that it calls, anything else in its
 * unit that is not idle, or the archive around it. */
bool pack_usage_includes(const struct pack_usage *usage, const struct pack_diag *diag);

/* Whether the finding points into the unit, and not into another one below it. */
bool pack_finding_is_in_unit(const struct pack_loaded *loaded, const struct pack_unit *unit,
                             const struct pack_diag *diag);

#endif
