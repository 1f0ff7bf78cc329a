/* Discovery and the layout checks. The input is a list of files, each a path, a newline and its
 * content, separated by form feeds. */
#include <string.h>

#include "base/path.h"
#include "check/validate.h"
#include "entry.h"

/* No path may repeat, or be the folder of another. */
static bool is_free(struct pack_arena *arena, struct pack_map *taken, const char *path)
{
    if (!pack_path_is_normal(path) || pack_map_get(taken, path))
        return false;
    for (const char *slash = path; (slash = strchr(slash, '/')); slash++) {
        const char *folder = pack_strndup(arena, path, (size_t)(slash - path));
        if (pack_streq(pack_map_get(taken, folder), "file"))
            return false;
        pack_map_put(arena, taken, folder, "folder");
    }
    pack_map_put(arena, taken, path, "file");
    return true;
}

static enum pack_status fuzz(struct pack_arena *arena, struct pack_slice input,
                             struct pack_error *error)
{
    static const struct pack_validate_options options = {.deep = true};
    struct pack_store *store = pack_store_in_memory(arena);
    struct pack_map taken = {0}, names = {0};
    for (size_t start = 0, end; start < input.length; start = end + 1) {
        const char *text = input.data + start, *feed = memchr(text, '\f', input.length - start);
        end = feed ? (size_t)(feed - input.data) : input.length;
        const char *newline = memchr(text, '\n', end - start);
        const char *path = newline ? pack_strndup(arena, text, (size_t)(newline - text)) : "";
        if (newline && is_free(arena, &taken, path))
            pack_store_add(
                store, path,
                (struct pack_slice){newline + 1, (size_t)(input.data + end - newline) - 1});
    }
    const struct pack_validation *result = pack_validate_store(store, "memory", &options);
    PACK_EACH (part, result->inventory->parts) {
        if (!pack_map_add(arena, &names, (*part)->name) ||
            ((*part)->status != PACK_PART_COMPLETE && !(*part)->reason))
            abort();
    }
    (void)error;
    return PACK_OK;
}
