/* Opening a pack, whatever holds it. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"
#include "store/archive.h"
#include "store/hub/hub.h"
#include "store/limits.h"

struct pack_store *pack_store_create(struct pack_arena *arena,
                                     const struct pack_store_kind *backend)
{
    struct pack_store *store = PACK_NEW(arena, struct pack_store);
    store->arena = arena;
    store->backend = backend;
    store->top = PACK_NEW(arena, struct pack_entry);
    store->top->name = "";
    store->top->type = PACK_ENTRY_DIRECTORY;
    return store;
}

bool pack_store_count_entry(struct pack_store *store)
{
    if (++store->listed_entries == PACK_MAX_ENTRIES + 1)
        PACK_STORE_PROBLEM(store, PACK_PROBLEM_LIMIT, ".",
                           "the pack holds more than the limit of %d files and folders",
                           PACK_MAX_ENTRIES);
    return store->listed_entries <= PACK_MAX_ENTRIES;
}

void pack_store_forget_entries(struct pack_store *store)
{
    store->top->children.count = 0;
    store->top->child_index = (struct pack_map){0};
}

bool pack_store_admits_path(struct pack_store *store, const char *path)
{
    size_t depth = 0;
    const char *rest = path;
    for (struct pack_slice part; pack_path_next(&rest, &part);)
        depth++;
    if (depth <= PACK_MAX_PATH_DEPTH && strlen(path) <= PACK_MAX_PATH_BYTES)
        return true;
    return PACK_STORE_PROBLEM(store, PACK_PROBLEM_LIMIT, ".",
                              "the path `%.60s...` is beyond the limit of %d folders or %d bytes",
                              path, PACK_MAX_PATH_DEPTH, PACK_MAX_PATH_BYTES);
}

/* Metadata may go by any name, but under an unusual one it must at least begin as text. */
static bool may_be_document(struct pack_arena *arena, const char *path)
{
    const char *dot = strrchr(path, '.');
    if (dot && pack_is_one_of(dot + 1, "yaml yml json"))
        return true;
    if (dot && pack_is_one_of(dot + 1, "data safetensors md"))
        return false;
    unsigned char head[256];
    struct pack_arena *scratch = pack_arena_child(arena);
    ssize_t length = read(*pack_disk_descriptor(scratch, path, O_RDONLY), head, sizeof head);
    pack_arena_destroy(scratch);
    for (ssize_t i = 0; i < length; i++) {
        if (head[i] < '\t')
            return false;
    }
    return length > 0;
}

static enum pack_status open_around(struct pack_arena *arena, const char *path,
                                    struct pack_store **out_store, struct pack_error *error)
{
    const char *name = pack_path_name(path);
    const char *directory = name > path ? pack_strndup(arena, path, (size_t)(name - path)) : ".";
    PACK_TRY(pack_disk_open(arena, directory, out_store, error));
    pack_store_set_around(*out_store, (*out_store)->base, name, "/");
    return PACK_OK;
}

bool pack_is_archive(struct pack_arena *arena, const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           (pack_archive_stem_length(path) < strlen(path) || pack_unpacker_recognises(arena, path));
}

enum pack_status pack_store_open(struct pack_arena *arena, const char *path,
                                 const struct pack_store_options *options,
                                 struct pack_store **out_store, struct pack_error *error)
{
    if (pack_is_hub_address(path))
        return pack_hub_open(arena, path, out_store, error);
    struct stat status;
    if (stat(path, &status) != 0)
        return pack_fail(error, PACK_FAILED, "%s: %s", path, strerror(errno));
    if (S_ISDIR(status.st_mode))
        return pack_disk_open(arena, path, out_store, error);
    if (!S_ISREG(status.st_mode))
        return pack_fail(error, PACK_FAILED,
                         "%s %s; expected a directory, an archive, a graph or a metadata file",
                         path, pack_special_detail(status.st_mode));
    if (pack_is_archive(arena, path))
        return pack_archive_open(arena, path, options, out_store, error);
    if (pack_ends_with(path, ".onnx") || may_be_document(arena, path))
        return open_around(arena, path, out_store, error);
    return pack_fail(
        error, PACK_FAILED,
        "%s is not a directory, an archive, a graph or a metadata file; name the directory "
        "that holds it",
        path);
}

struct pack_arena *pack_store_arena(const struct pack_store *store)
{
    return store->arena;
}

struct pack_file *pack_store_root(struct pack_store *store)
{
    return store->root;
}

bool pack_store_is_archive(const struct pack_store *store)
{
    return store->archive != NULL;
}

struct pack_file *pack_store_named_file(struct pack_store *store)
{
    return store->named;
}

struct pack_problems pack_store_problems(const struct pack_store *store)
{
    return store->problems;
}

bool pack_store_is_beyond_limit(const struct pack_store *store)
{
    PACK_EACH (problem, store->problems) {
        if (problem->kind == PACK_PROBLEM_LIMIT)
            return true;
    }
    return false;
}

enum pack_status pack_store_require_whole(const struct pack_store *store, struct pack_error *error)
{
    PACK_EACH (problem, store->problems) {
        if (problem->kind == PACK_PROBLEM_UNREADABLE)
            continue;
        if (pack_streq(problem->span.file, "."))
            return pack_fail(error, PACK_INVALID, "%s", problem->message);
        return pack_problem_status(problem, error);
    }
    return PACK_OK;
}

enum pack_status pack_file_real_path(struct pack_file *file, const char **out_path,
                                     struct pack_error *error)
{
    if (file->kind != PACK_FILE_REGULAR && file->kind != PACK_FILE_DIRECTORY)
        return pack_fail(error, PACK_INVALID, "%s %s", file->path, file->detail);
    return file->store->backend->real_path(file, out_path, error);
}
