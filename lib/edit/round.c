#include "edit/round.h"

#include <string.h>

#include "store/overlay.h"

static char *claims_of(struct pack_round *round, const struct pack_file *file)
{
    void **claims = pack_map_slot(round->arena, &round->claims, file->path, strlen(file->path));
    if (!*claims)
        *claims = pack_alloc(round->arena, (size_t)file->size + 1, 1);
    return *claims;
}

static struct pack_file *target_of(const struct pack_round *round, const struct pack_edit *edit)
{
    struct pack_file *file = pack_file_find(pack_store_root(round->store), edit->span.file);
    struct pack_file *target = pack_file_own_target(file);
    return target ? target : file;
}

/* An edit claims its bytes and the one after them. So edits that touch collide, as do insertions at
 * one place. */
static bool is_free(struct pack_round *round, const struct pack_edit *edit)
{
    const struct pack_file *file = target_of(round, edit);
    return !pack_map_get(round->frozen, file->path) &&
           !memchr(claims_of(round, file) + edit->span.offset, true, edit->span.size + 1);
}

bool pack_round_take(struct pack_round *round, struct pack_edits edits)
{
    PACK_EACH (edit, edits) {
        if (!is_free(round, edit))
            return false;
    }
    PACK_EACH (edit, edits) {
        const struct pack_file *file = target_of(round, edit);
        memset(claims_of(round, file) + edit->span.offset, true, edit->span.size + 1);
        struct pack_edit taken = *edit;
        taken.span.file = file->path;
        PACK_APPEND(round->arena, round->edits, taken);
    }
    return edits.count > 0;
}
