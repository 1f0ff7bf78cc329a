/* A pack in a directory. Files are read, never mapped: one that shrinks would raise SIGBUS. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "store/entry.h"
#include "store/limits.h"

static const char *disk_path(struct pack_store *store, const struct pack_entry *entry)
{
    return entry == store->top ? "/" : pack_entry_path(store->arena, entry, store->top);
}

static void set_refused(struct pack_store *store, struct pack_entry *entry)
{
    if (errno == ENOMEM)
        pack_arena_exhausted(store->arena);
    if (errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG)
        return;
    entry->type = PACK_ENTRY_UNREADABLE;
    entry->detail = pack_format(store->arena, "cannot be read: %s", strerror(errno));
}

static void read_link(struct pack_store *store, struct pack_entry *entry, const char *path)
{
    char text[PATH_MAX];
    ssize_t length = readlink(path, text, sizeof text);
    if (length < 0) {
        set_refused(store, entry);
        return;
    }
    entry->type = PACK_ENTRY_LINK;
    entry->link = pack_strndup(store->arena, text, (size_t)length);
}

static void inspect(struct pack_store *store, struct pack_entry *entry)
{
    const mode_t readable_by_all = S_IRUSR | S_IRGRP | S_IROTH;
    char *path = pack_entry_path(store->arena, entry, store->top);
    struct stat status;
    if (lstat(path, &status) != 0) {
        set_refused(store, entry);
    } else if (S_ISLNK(status.st_mode)) {
        read_link(store, entry, path);
    } else if (S_ISDIR(status.st_mode)) {
        entry->type = PACK_ENTRY_DIRECTORY;
    } else if (S_ISREG(status.st_mode)) {
        entry->type = PACK_ENTRY_REGULAR;
        entry->size = (uint64_t)status.st_size;
        if ((status.st_mode & readable_by_all) != readable_by_all &&
            faccessat(AT_FDCWD, path, R_OK, AT_EACCESS) != 0)
            set_refused(store, entry);
    } else {
        entry->type = PACK_ENTRY_SPECIAL;
        entry->detail = pack_special_detail(status.st_mode);
    }
    pack_block_free(path);
}

const char *pack_special_detail(unsigned mode)
{
    return S_ISFIFO(mode) ? "is a named pipe" : S_ISSOCK(mode) ? "is a socket" : "is a device";
}

static void close_listing(void *listing)
{
    closedir(listing);
}

static void note_unlisted(struct pack_store *store, const struct pack_entry *directory)
{
    if (errno == ENOMEM)
        pack_arena_exhausted(store->arena);
    const char *reason = strerror(errno);
    bool inside = directory != store->base && pack_entry_is_under(directory, store->base);
    const char *path = inside ? pack_entry_path(store->arena, directory, store->base) + 1 : ".";
    PACK_STORE_PROBLEM(store, PACK_PROBLEM_UNREADABLE, path, "the folder cannot be listed: %s",
                       reason);
}

static void list(struct pack_store *store, struct pack_entry *directory)
{
    if (store->listed_entries > PACK_MAX_ENTRIES)
        return;
    DIR *listing = opendir(disk_path(store, directory));
    if (!listing) {
        note_unlisted(store, directory);
        return;
    }
    struct pack_cleanup *cleanup = pack_arena_defer(store->arena, close_listing, listing);
    for (;;) {
        errno = 0;
        const struct dirent *item = readdir(listing);
        if (!item) {
            directory->complete = errno == 0;
            if (errno)
                note_unlisted(store, directory);
            break;
        }
        if (pack_is_one_of(item->d_name, ". .."))
            continue;
        if (!pack_store_count_entry(store))
            break;
        pack_entry_child(store, directory, item->d_name, strlen(item->d_name));
    }
    pack_cleanup_run(cleanup);
}

static void close_descriptor(void *descriptor)
{
    if (*(int *)descriptor >= 0)
        close(*(int *)descriptor);
}

int *pack_disk_descriptor(struct pack_arena *arena, const char *path, int flags)
{
    int *descriptor = PACK_NEW(arena, int);
    *descriptor = -1;
    pack_arena_defer(arena, close_descriptor, descriptor);
    *descriptor = open(path, flags | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    return descriptor;
}

size_t pack_disk_read(void *descriptor, uint64_t offset, void *buffer, size_t count,
                      const char **out_failure)
{
    ssize_t got;
    do
        got = pread(*(int *)descriptor, buffer, count, (off_t)offset);
    while (got < 0 && errno == EINTR);
    if (got <= 0)
        *out_failure = got ? strerror(errno) : "the file shrank while it was being read";
    return got > 0 ? (size_t)got : 0;
}

bool pack_disk_write(int descriptor, uint64_t offset, struct pack_slice bytes)
{
    for (size_t done = 0; done < bytes.length;) {
        ssize_t written =
            pwrite(descriptor, bytes.data + done, bytes.length - done, (off_t)(offset + done));
        if (written < 0 && errno != EINTR)
            return false;
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

static struct pack_source open_entry(struct pack_arena *arena, struct pack_store *store,
                                     struct pack_entry *entry)
{
    const char *path = pack_entry_path(arena, entry, store->top);
    int *descriptor = pack_disk_descriptor(arena, path, O_RDONLY | O_NOFOLLOW);
    struct stat status;
    if (*descriptor < 0 || fstat(*descriptor, &status) != 0)
        return (struct pack_source){.failure = strerror(errno)};
    if (!S_ISREG(status.st_mode))
        return (struct pack_source){.failure = "the file was replaced while it was being read"};
    return (struct pack_source){.read = pack_disk_read, .context = descriptor};
}

static enum pack_status real_path(struct pack_file *file, const char **out_path,
                                  struct pack_error *error)
{
    (void)error;
    *out_path = disk_path(file->store, pack_file_entry(file));
    return PACK_OK;
}

enum pack_status pack_disk_open(struct pack_arena *arena, const char *directory,
                                struct pack_store **out_store, struct pack_error *error)
{
    static const struct pack_store_kind backend = {inspect, list, open_entry, real_path};
    char resolved[PATH_MAX];
    if (!realpath(directory, resolved) || faccessat(AT_FDCWD, resolved, X_OK, AT_EACCESS) != 0)
        return pack_fail(error, PACK_FAILED, "%s: %s", directory, strerror(errno));
    struct pack_store *store = pack_store_create(arena, &backend);
    struct pack_entry *base = pack_entry_walk(store, store->top, resolved);
    if (base->type != PACK_ENTRY_DIRECTORY)
        return pack_fail(error, PACK_FAILED, "%s: not a directory that can be read", directory);
    pack_store_set_base(store, base, base->parent ? base->name : "/");
    *out_store = store;
    return PACK_OK;
}
