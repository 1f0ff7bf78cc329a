#include "render/findings/annotation.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/terminal.h"

/* Cuts an absolute path down to the nearest folder that holds `.git`; "" is the root folder. */
static bool climb_to_repository(struct pack_arena *arena, char *path)
{
    while (access(pack_format(arena, "%s/.git", path), F_OK) != 0) {
        char *slash = strrchr(path, '/');
        if (!slash)
            return false;
        *slash = '\0';
    }
    return true;
}

static const char *below(const char *folder, const char *path)
{
    size_t length = pack_streq(folder, "/") ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

/* Only the folders are resolved: a file that is a link is known to its repository by its name. */
static const char *absolute(struct pack_arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    char folder[PATH_MAX];
    if (!realpath(slash ? pack_strndup(arena, path, (size_t)(name - path)) : ".", folder))
        return path;
    return pack_format(arena, "%s/%s", pack_streq(folder, "/") ? "" : folder, *name ? name : ".");
}

static const char *repository_path(struct pack_arena *arena, const char *given)
{
    char working[PATH_MAX];
    if (!getcwd(working, sizeof working))
        return given;
    const char *path = absolute(arena, given);
    char *root = pack_strdup(arena, working);
    const char *relative = below(climb_to_repository(arena, root) ? root : working, path);
    if (relative)
        return relative;
    root = pack_strdup(arena, path);
    relative = climb_to_repository(arena, root) ? below(root, path) : NULL;
    return relative ? relative : path;
}

struct pack_annotation_place pack_annotation_place_of(struct pack_arena *arena,
                                                      const struct pack_place *place)
{
    struct pack_annotation_place result = {repository_path(arena, place->on_disk), 1, 1, 1};
    if (place->in_place && place->span.line) {
        result.line = place->span.line;
        result.column = place->span.column ? place->span.column : 1;
        result.end_column = result.column + (place->span.length ? place->span.length : 1);
    }
    return result;
}

const char *pack_annotation_text(struct pack_arena *arena, const struct pack_place *place,
                                 const char *text)
{
    if (!place->in_place && !pack_streq(place->path, place->on_disk))
        text = pack_format(arena, "%s: %s", pack_place_name(arena, place), text);
    return pack_inert(arena, text);
}
