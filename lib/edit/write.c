/* Putting drafts in the place of a pack's files. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"
#include "edit/fix.h"
#include "store/hub/hub.h"
#include "store/overlay.h"

struct replacement {
    const char *path;
    char *temporary; /* NULL unless it exists */
};

enum pack_status pack_require_writable(struct pack_arena *arena, const char *path,
                                       struct pack_error *error)
{
    if (pack_is_hub_address(path))
        return pack_fail(error, PACK_FAILED,
                         "%s is a hub repository, which is never written; download it with `hf "
                         "download --local-dir`, and mend that folder",
                         path);
    if (pack_is_archive(arena, path))
        return pack_fail(error, PACK_FAILED,
                         "%s is an archive, which is never written; unpack it, and mend the folder",
                         path);
    return PACK_OK;
}

static void discard(void *resource)
{
    struct replacement *replacement = resource;
    if (replacement->temporary)
        unlink(replacement->temporary);
}

static bool fill(int descriptor, struct pack_slice text, const struct stat *old)
{
    FILE *file = fdopen(descriptor, "w");
    if (!file) {
        close(descriptor);
        return false;
    }
    (void)!fchown(descriptor, old->st_uid, old->st_gid); /* only some users may */
    bool written = fchmod(descriptor, old->st_mode & ALLPERMS) == 0 &&
                   fwrite(text.data, 1, text.length, file) == text.length && fflush(file) == 0 &&
                   fsync(descriptor) == 0;
    return fclose(file) == 0 && written;
}

static enum pack_status require_unchanged(struct pack_arena *arena, struct pack_file *file,
                                          const struct pack_draft *draft, const char *path,
                                          struct stat *out_status, struct pack_error *error)
{
    struct pack_problem problem = {0};
    struct pack_slice now;
    if (lstat(path, out_status) != 0 || (uint64_t)out_status->st_size != draft->original.length ||
        !pack_file_read(arena, file, file->size, &now, &problem) ||
        !pack_text_equal(now, draft->original))
        return pack_fail(error, PACK_FAILED, "`%s` has changed since it was read", file->path);
    return PACK_OK;
}

/* Writes the draft beside its file. */
static enum pack_status prepare(struct pack_arena *arena, struct pack_file *file,
                                const struct pack_draft *draft, struct replacement *replacement,
                                struct pack_error *error)
{
    if (!pack_file_own_target(file))
        return pack_fail(error, PACK_FAILED,
                         "`%s` is a link into a Hugging Face cache, whose files are shared; copy "
                         "the pack with `cp -RL`, and mend the copy",
                         file->path);
    struct stat status;
    PACK_TRY(pack_file_real_path(file, &replacement->path, error));
    PACK_TRY(require_unchanged(arena, file, draft, replacement->path, &status, error));
    int folder = (int)(pack_path_name(replacement->path) - replacement->path);
    char *temporary = pack_format(arena, "%.*s.pack-XXXXXX", folder, replacement->path);
    pack_arena_defer(arena, discard, replacement);
    int descriptor = mkostemp(temporary, O_CLOEXEC);
    if (descriptor >= 0)
        replacement->temporary = temporary;
    if (descriptor < 0 || !fill(descriptor, draft->text, &status))
        return pack_fail(error, PACK_FAILED, "cannot write `%s`: %s", file->path, strerror(errno));
    return PACK_OK;
}

static enum pack_status write_all(struct pack_arena *arena, struct pack_store *store,
                                  struct pack_drafts drafts, struct pack_error *error)
{
    struct replacement *replacements = PACK_NEW_ARRAY(arena, struct replacement, drafts.count);
    for (size_t i = 0; i < drafts.count; i++)
        PACK_TRY(prepare(arena, pack_file_find(pack_store_root(store), drafts.items[i].path),
                         &drafts.items[i], &replacements[i], error));
    for (size_t i = 0; i < drafts.count; i++) {
        if (rename(replacements[i].temporary, replacements[i].path) != 0)
            return pack_fail(error, PACK_FAILED, "cannot replace `%s`: %s", drafts.items[i].path,
                             strerror(errno));
        replacements[i].temporary = NULL;
    }
    return PACK_OK;
}

enum pack_status pack_write_drafts(struct pack_store *store, struct pack_drafts drafts,
                                   struct pack_error *error)
{
    struct pack_arena *scratch = pack_arena_child(pack_store_arena(store));
    enum pack_status status = write_all(scratch, store, drafts, error);
    pack_arena_destroy(scratch);
    return status;
}
