/* Mending a pack: edits are applied in memory and the pack is validated again, until no finding has
 * any. A file that they would make worse is left as it is. */
#ifndef PACK_EDIT_FIX_H
#define PACK_EDIT_FIX_H

#include "edit/draft.h"
#include "edit/remedies.h"

struct pack_fix_options {
    const struct pack_validate_options *validate;
    bool (*is_wanted)(const void *context, const struct pack_rule *rule);
    const void *context;
};

struct pack_fix {
    const struct pack_validation *validation; /* of the pack with the drafts in place */
    struct pack_drafts drafts;
    PACK_VEC(const struct pack_diag *) mended; /* each placed in the text that it was found in */
    struct pack_edit_obstacles obstacles;
};

/* Changes nothing on disk. The result lives in the arena of the validation. */
struct pack_fix pack_plan_fix(const struct pack_validation *validation,
                              const struct pack_fix_options *options);

/* Fails for an archive or a hub repository. */
enum pack_status pack_require_writable(struct pack_arena *arena, const char *path,
                                       struct pack_error *error) PACK_MUST_USE;

/* Replaces each file atomically, once all the new ones are on disk. Refuses a file that lies
 * outside the pack, or has changed since it was read. */
enum pack_status pack_write_drafts(struct pack_store *store, struct pack_drafts drafts,
                                   struct pack_error *error) PACK_MUST_USE;

#endif
