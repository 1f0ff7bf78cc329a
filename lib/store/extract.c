/* Unpacking an archive for a library that opens files itself. Names come from the store's tree,
 * which holds no `..` and nothing beneath a link, so nothing can be written outside. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/temporary.h"
#include "store/archive.h"

struct pack_extraction {
    /* Held while a name is created or removed, since another thread may do the removing. */
    pthread_mutex_t lock;
    char directory[PATH_MAX]; /* "" until it exists */
    bool removed, complete;
};

struct job {
    struct pack_store *store;
    struct pack_extraction *extraction;
    struct pack_arena *scratch;
    struct pack_error *error;
    PACK_VEC(struct pack_entry *) files, links;
};

static void remove_all(void *resource)
{
    struct pack_extraction *extraction = resource;
    pthread_mutex_lock(&extraction->lock);
    if (extraction->directory[0] && !extraction->removed)
        pack_remove_tree(extraction->directory);
    extraction->removed = true;
    pthread_mutex_unlock(&extraction->lock);
}

struct pack_extraction *pack_extraction_create(struct pack_arena *arena)
{
    struct pack_extraction *extraction = PACK_NEW(arena, struct pack_extraction);
    extraction->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    pack_arena_defer(arena, remove_all, extraction);
    return extraction;
}

void pack_store_remove_temporary(struct pack_store *store)
{
    if (store->archive)
        remove_all(store->archive->extraction);
}

enum creation {
    MAKE_TOP,
    MAKE_FOLDER,
    MAKE_FILE,
    MAKE_HARD_LINK,
    MAKE_SYMBOLIC_LINK
};

static int make_top(struct pack_extraction *extraction, const char *parent)
{
    char path[PATH_MAX];
    if (!realpath(parent, path))
        return -1;
    size_t length = strlen(path);
    snprintf(path + length, sizeof path - length, "/pack-XXXXXX");
    if (!mkdtemp(path))
        return -1;
    memcpy(extraction->directory, path, strlen(path) + 1);
    return 0;
}

static int make_file(const char *path)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    return descriptor < 0 ? -1 : close(descriptor);
}

static int create_unlocked(struct pack_extraction *extraction, enum creation what, const char *path,
                           const char *target)
{
    switch (what) {
    case MAKE_TOP:
        return make_top(extraction, path);
    case MAKE_FOLDER:
        return mkdir(path, S_IRWXU);
    case MAKE_FILE:
        return make_file(path);
    case MAKE_HARD_LINK:
        return link(target, path);
    default:
        return symlink(target, path);
    }
}

static enum pack_status fail_at(struct job *job, const char *path, int reason)
{
    return pack_fail(job->error, PACK_FAILED,
                     "cannot unpack the archive into %s: %s; TMPDIR chooses the place", path,
                     strerror(reason));
}

static enum pack_status create(struct job *job, enum creation what, const char *path,
                               const char *target)
{
    struct pack_extraction *extraction = job->extraction;
    int reason = ECANCELED;
    pthread_mutex_lock(&extraction->lock);
    if (!extraction->removed)
        reason = create_unlocked(extraction, what, path, target) == 0 ? 0 : errno;
    pthread_mutex_unlock(&extraction->lock);
    return reason ? fail_at(job, path, reason) : PACK_OK;
}

static const char *path_of(struct pack_store *store, const struct pack_entry *entry)
{
    return pack_format(store->arena, "%s%s", store->archive->extraction->directory,
                       pack_entry_path(store->arena, entry, store->base));
}

/* The first pass has bounded the depth. */
static enum pack_status create_folders(struct job *job, const struct pack_entry *directory)
{
    PACK_EACH (item, directory->children) {
        struct pack_entry *entry = *item;
        if (pack_streq(entry->name, ".git"))
            continue; /* it holds every large file a second time */
        if (entry->type == PACK_ENTRY_REGULAR) {
            PACK_APPEND(job->scratch, job->files, entry);
        } else if (entry->type == PACK_ENTRY_LINK) {
            PACK_APPEND(job->scratch, job->links, entry);
        } else if (entry->type == PACK_ENTRY_DIRECTORY) {
            PACK_TRY(create(job, MAKE_FOLDER, path_of(job->store, entry), NULL));
            PACK_TRY(create_folders(job, entry));
        }
    }
    return PACK_OK;
}

static enum pack_status write_file(struct job *job, struct pack_unpacker *unpacker,
                                   const struct pack_content *content, const char *path)
{
    PACK_TRY(create(job, MAKE_FILE, path, NULL));
    struct pack_arena *open_file = pack_arena_child(job->scratch);
    int descriptor = *pack_disk_descriptor(open_file, path, O_WRONLY | O_NOFOLLOW);
    if (descriptor < 0 || ftruncate(descriptor, (off_t)content->size) != 0)
        return fail_at(job, path, errno);
    if (pack_unpacker_reach(unpacker, content->index)) {
        uint64_t offset;
        for (struct pack_slice bytes; pack_unpacker_block(unpacker, &offset, &bytes);) {
            /* Zeros are left as holes, so a sparse pack stays sparse. */
            if (!pack_is_zeros(bytes) && !pack_disk_write(descriptor, offset, bytes))
                return fail_at(job, path, errno);
        }
    }
    pack_arena_destroy(open_file);
    if (pack_unpacker_failure(unpacker))
        return pack_fail(job->error, PACK_INVALID, "cannot read the archive %s: %s",
                         job->store->archive->path, pack_unpacker_failure(unpacker));
    return PACK_OK;
}

static int compare_positions(const void *left, const void *right)
{
    const struct pack_content *a = (*(struct pack_entry *const *)left)->content;
    const struct pack_content *b = (*(struct pack_entry *const *)right)->content;
    return (a->index > b->index) - (a->index < b->index);
}

static enum pack_status write_files(struct job *job, struct pack_unpacker *unpacker)
{
    PACK_SORT(job->files, compare_positions);
    PACK_EACH (entry, job->files) {
        struct pack_content *content = (*entry)->content;
        const char *path = path_of(job->store, *entry);
        PACK_TRY(content->extracted ? create(job, MAKE_HARD_LINK, path, content->extracted)
                                    : write_file(job, unpacker, content, path));
        content->extracted = path;
    }
    return PACK_OK;
}

/* A link to a file becomes a hard link, which keeps a graph and its data in one real folder. */
static enum pack_status write_links(struct job *job)
{
    struct pack_store *store = job->store;
    PACK_EACH (link, job->links) {
        const struct pack_entry *target = pack_entry_follow(store, *link);
        const struct pack_content *content = target->content;
        if (!pack_entry_is_under(target, store->base))
            continue;
        if (target->type == PACK_ENTRY_DIRECTORY)
            PACK_TRY(
                create(job, MAKE_SYMBOLIC_LINK, path_of(store, *link), path_of(store, target)));
        else if (target->type == PACK_ENTRY_REGULAR && content->extracted)
            PACK_TRY(create(job, MAKE_HARD_LINK, path_of(store, *link), content->extracted));
    }
    return PACK_OK;
}

static enum pack_status extract(struct job *job)
{
    if (job->extraction->directory[0])
        return pack_fail(job->error, PACK_FAILED, "the archive could not be unpacked");
    PACK_TRY(pack_store_require_whole(job->store, job->error));
    struct pack_unpacker *unpacker;
    PACK_TRY(pack_unpacker_open(job->scratch, job->store->archive->path, &unpacker, job->error));
    /* The other containers compare their checksums as they are unpacked. */
    if (pack_unpacker_container(unpacker) == PACK_CONTAINER_GZIP)
        PACK_TRY(pack_store_verify(job->store, job->error));
    PACK_TRY(create(job, MAKE_TOP, pack_temporary_root(), NULL));
    PACK_TRY(create_folders(job, job->store->base));
    PACK_TRY(write_files(job, unpacker));
    PACK_TRY(write_links(job));
    job->extraction->complete = true;
    return PACK_OK;
}

enum pack_status pack_extraction_path(struct pack_file *file, const char **out_path,
                                      struct pack_error *error)
{
    struct pack_store *store = file->store;
    struct job job = {.store = store, .extraction = store->archive->extraction, .error = error};
    if (!job.extraction->complete) {
        job.scratch = pack_arena_child(store->arena);
        enum pack_status status = extract(&job);
        pack_arena_destroy(job.scratch);
        PACK_TRY(status);
    }
    if (file->kind == PACK_FILE_DIRECTORY)
        *out_path = path_of(store, pack_file_entry(file));
    else
        *out_path = pack_format(store->arena, "%s/%s",
                                path_of(store, pack_file_entry(file->parent)), file->name);
    return PACK_OK;
}
