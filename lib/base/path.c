#include "base/path.h"

#include <string.h>

bool pack_path_next(const char **path, struct pack_slice *out_part)
{
    for (;;) {
        *path += strspn(*path, "/");
        *out_part = (struct pack_slice){*path, strcspn(*path, "/")};
        *path += out_part->length;
        if (out_part->length != 1 || out_part->data[0] != '.')
            return out_part->length > 0;
    }
}

bool pack_path_is_parent(struct pack_slice part)
{
    return part.length == 2 && part.data[0] == '.' && part.data[1] == '.';
}

const char *pack_path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool pack_path_is_indirect(const char *path)
{
    if (path[0] == '/')
        return true;
    for (struct pack_slice part; pack_path_next(&path, &part);) {
        if (pack_path_is_parent(part))
            return true;
    }
    return false;
}

bool pack_path_is_normal(const char *path)
{
    for (size_t length;; path += length + 1) {
        length = strcspn(path, "/");
        if (length <= 2 && strspn(path, ".") >= length)
            return false;
        if (!path[length])
            return true;
    }
}

bool pack_path_is_absolute_anywhere(const char *path)
{
    return path[0] == '/' || path[0] == '\\' || (path[0] && path[1] == ':');
}

bool pack_path_climbs_anywhere(const char *path)
{
    for (const char *part = path; *part; part += strspn(part, "/\\")) {
        size_t length = strcspn(part, "/\\");
        if (length == 2 && strncmp(part, "..", 2) == 0)
            return true;
        part += length;
    }
    return false;
}
