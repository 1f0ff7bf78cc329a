#include "base/temporary.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/str.h"

enum {
    OPEN_FOLDERS = 16
};

const char *pack_temporary_root(void)
{
    const char *folder = getenv("TMPDIR");
    return pack_is_blank(folder) ? "/tmp" : folder;
}

static void release_file(void *descriptor)
{
    close(*(int *)descriptor);
}

int pack_temporary_file(struct pack_arena *arena)
{
    char *path = pack_format(arena, "%s/pack-XXXXXX", pack_temporary_root());
    int *descriptor = PACK_NEW(arena, int);
    *descriptor = mkostemp(path, O_CLOEXEC);
    if (*descriptor >= 0) {
        unlink(path);
        pack_arena_defer(arena, release_file, descriptor);
    }
    return *descriptor;
}

static void release_folder(void *path)
{
    pack_remove_tree(path);
}

const char *pack_temporary_folder(struct pack_arena *arena)
{
    char *path = mkdtemp(pack_format(arena, "%s/pack-XXXXXX", pack_temporary_root()));
    if (path)
        pack_arena_defer(arena, release_folder, path);
    return path;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

void pack_remove_tree(const char *path)
{
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}
