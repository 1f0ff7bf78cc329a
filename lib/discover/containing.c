#include "discover/containing.h"

#include <dirent.h>
#include <fnmatch.h>
#include <libgen.h>

#include "base/map.h"
#include "base/path.h"

/* What a folder's entries say of it. */
enum {
    HAS_MANIFEST = 1,
    HAS_CONFIG = 2,
    HAS_MODEL = 4,
    HAS_GRAPH_FOLDER = 8,
};

static unsigned sign_of(const char *name)
{
    static const struct {
        const char *pattern;
        unsigned sign;
    } signs[] = {
        {"inference_metadata.@(yaml|yml|json)", HAS_MANIFEST},
        {"@(genai_config|model_index|STATE_LAYOUT).json", HAS_MANIFEST},
        {"config.json", HAS_CONFIG},
        {"*.@(onnx|ort|fconst|q4nx)", HAS_MODEL},
        {"onnx", HAS_GRAPH_FOLDER},
    };
    for (size_t i = 0; i < PACK_COUNT_OF(signs); i++) {
        if (fnmatch(signs[i].pattern, name, FNM_EXTMATCH) == 0)
            return signs[i].sign;
    }
    return 0;
}

static unsigned signs_in(struct pack_arena *arena, struct pack_map *known, const char *folder)
{
    unsigned *signs = pack_map_get(known, folder);
    if (signs)
        return *signs;
    pack_map_put(arena, known, folder, signs = PACK_NEW(arena, unsigned));
    DIR *listing = opendir(folder);
    if (!listing)
        return 0;
    for (const struct dirent *entry; (entry = readdir(listing));)
        *signs |= sign_of(entry->d_name);
    closedir(listing);
    return *signs;
}

static unsigned claim_of(unsigned signs)
{
    if (signs & HAS_MANIFEST)
        return 3;
    if (signs & HAS_CONFIG && signs & (HAS_MODEL | HAS_GRAPH_FOLDER))
        return 2;
    return signs & HAS_MODEL ? 1 : 0;
}

/* The nearest of the folders with the best claim, or NULL. A graph that has been deleted still
 * makes a pack of the config beside it. */
static const char *pack_around(struct pack_arena *arena, struct pack_map *known, const char *file)
{
    const char *best = NULL;
    unsigned best_claim = 0, own = sign_of(pack_path_name(file)) & HAS_MODEL;
    for (const char *path = file;
         !pack_is_one_of(pack_path_name(path), ". ..") && !pack_streq(path, "/");) {
        path = dirname(pack_strdup(arena, path));
        unsigned signs = signs_in(arena, known, path);
        unsigned claim = claim_of(signs & HAS_CONFIG ? signs | own : signs);
        if (claim > best_claim) {
            best = path;
            best_claim = claim;
        }
        own = pack_streq(pack_path_name(path), "onnx") ? own : 0;
    }
    return best;
}

struct pack_strings pack_find_containing(struct pack_arena *arena, const struct pack_strings *files)
{
    struct pack_map known = {0}, found = {0};
    struct pack_strings packs = {0};
    PACK_EACH (file, *files) {
        const char *pack = pack_around(arena, &known, *file);
        if (pack && pack_map_add(arena, &found, pack))
            PACK_APPEND(arena, packs, pack);
    }
    return packs;
}
