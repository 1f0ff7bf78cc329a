/* Files and folders under TMPDIR that go with an arena. */
#ifndef PACK_BASE_TEMPORARY_H
#define PACK_BASE_TEMPORARY_H

#include "base/arena.h"

/* TMPDIR, or the system's usual one. */
const char *pack_temporary_root(void);

/* The descriptor of a new file that has no name; or -1, with errno set. */
int pack_temporary_file(struct pack_arena *arena);

/* The path of a new folder; or NULL, with errno set. */
const char *pack_temporary_folder(struct pack_arena *arena);

/* Removes a folder and all that is in it, following no link. */
void pack_remove_tree(const char *path);

#endif
