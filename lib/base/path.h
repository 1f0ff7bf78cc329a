/* What the spelling of a path says. Nothing here looks at a file. */
#ifndef PACK_BASE_PATH_H
#define PACK_BASE_PATH_H

#include "base/str.h"

/* Takes the next part of a path off `*path`, stepping over empty parts and `.`. */
bool pack_path_next(const char **path, struct pack_slice *out_part);
bool pack_path_is_parent(struct pack_slice part);

/* What follows the last slash. */
const char *pack_path_name(const char *path);

/* Whether it is absolute or has a `..` part, even one that would stay inside. */
bool pack_path_is_indirect(const char *path);

/* Whether no part of it is empty, `.` or `..`. */
bool pack_path_is_normal(const char *path);

/* For names that a runtime may also open on Windows: these know of backslashes and drives. */
bool pack_path_is_absolute_anywhere(const char *path);
bool pack_path_climbs_anywhere(const char *path); /* by a `..` part */

#endif
