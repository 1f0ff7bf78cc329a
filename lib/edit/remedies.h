/* The edits that mend a validation's findings, where the remedy is beyond doubt. A check states the
 * new text of a scalar; changes of structure are worked out here. */
#ifndef PACK_EDIT_REMEDIES_H
#define PACK_EDIT_REMEDIES_H

#include "check/validate.h"
#include "edit/migration.h"

struct pack_remedy {
    const struct pack_diag *diag;
    struct pack_edits edits; /* all or none; by file and offset, and none overlapping */
    bool migrates;           /* they take a whole document to another dialect */
    struct pack_edit_obstacles obstacles; /* why there are no edits */
};

struct pack_remedy_finder;

struct pack_remedy_finder *pack_remedy_finder_create(struct pack_arena *arena,
                                                     const struct pack_validation *validation);

/* Most findings have no edits. */
struct pack_remedy pack_find_remedy(struct pack_remedy_finder *finder,
                                    const struct pack_diag *diag);

/* Orders edits by file and offset, with insertions first. Insertions at one place keep their order.
 */
void pack_edits_sort(struct pack_arena *arena, struct pack_edits *edits);

#endif
