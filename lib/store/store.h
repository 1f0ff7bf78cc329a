/* A pack's files, on disk, in an archive or on a hub, for reading. Every file of a pack is reached
 * through it, so confinement to the pack is decided here and nowhere else. Everything lives in the
 * store's arena.
 */
#ifndef PACK_STORE_STORE_H
#define PACK_STORE_STORE_H

#include "diag/problem.h"

/* An archive's entry up to this size costs no pass to read. */
#define PACK_KEPT_WHOLE (256u << 10)

/* The names of workflow metadata, in order of precedence. */
#define PACK_METADATA_NAMES "inference_metadata.yaml inference_metadata.yml inference_metadata.json"

struct pack_store;
struct pack_stream;

/* What a path leads to, once links that stay inside the pack (or its Hugging Face cache) have been
 * followed. */
enum pack_file_kind {
    PACK_FILE_REGULAR,
    PACK_FILE_DIRECTORY,
    PACK_FILE_MISSING,
    PACK_FILE_DANGLING,   /* a link to nothing, or a loop of links */
    PACK_FILE_OUTSIDE,    /* absolute, or leading out by `..` or a link; never opened */
    PACK_FILE_SPECIAL,    /* a pipe, socket or device; never opened */
    PACK_FILE_UNREADABLE, /* the system refused; see `detail` */
};

/* There is one of these per path, so pointers can be compared. */
struct pack_file {
    struct pack_store *store;
    struct pack_file *parent; /* NULL for the root */
    const char *path;         /* relative to the pack, normalised; "." for the root */
    const char *name;         /* its last part; the root has the name of its directory */
    enum pack_file_kind kind;
    uint64_t size;
    const char *link;   /* the link's text, if the path is a symbolic link */
    const char *detail; /* why it is no regular file or directory: "does not exist" */
};

struct pack_files {
    struct pack_file **items;
    size_t count, capacity;
};

struct pack_lfs_pointer {
    uint64_t size;
    char sha256[65];
};

/* Where a file of a Hugging Face snapshot is kept. */
struct pack_blob {
    const char *name; /* NULL unless the file is a link into `blobs/` */
    bool shared;      /* the blob is itself a link, into the store that cache entries share */
};

struct pack_problems {
    struct pack_problem *items;
    size_t count, capacity;
};

struct pack_store_options {
    /* An archive is passed over once. For each entry too large to keep, `skim` reads what a later
     * reader will, and the store remembers those bytes. Other bytes cost another pass. */
    void (*skim)(struct pack_arena *scratch, const char *path, struct pack_stream *stream);
};

/* `path` is a directory, an archive, a hub address, or a metadata file that stands for the
 * directory around it. `options` may be NULL. PACK_FAILED if there is no such path; PACK_INVALID
 * for a broken archive; PACK_UNSUPPORTED for one that cannot be decoded here. A hub that fails
 * later, while a file is read, abandons the arena. */
enum pack_status pack_store_open(struct pack_arena *arena, const char *path,
                                 const struct pack_store_options *options,
                                 struct pack_store **out_store,
                                 struct pack_error *error) PACK_MUST_USE;

/* Whether pack_store_open() would take the path for an archive. */
bool pack_is_archive(struct pack_arena *arena, const char *path);

struct pack_arena *pack_store_arena(const struct pack_store *store);
struct pack_file *pack_store_root(struct pack_store *store);
bool pack_store_is_archive(const struct pack_store *store);

/* The file that the store was opened through, or NULL for a directory or archive. */
struct pack_file *pack_store_named_file(struct pack_store *store);

/* What kept parts of the pack out of sight so far: limits, folders that cannot be listed, and (as
 * malformed) archive entries that lead outside. */
struct pack_problems pack_store_problems(const struct pack_store *store);

bool pack_store_is_beyond_limit(const struct pack_store *store);

/* PACK_INVALID if a limit was passed or an entry leads outside. */
enum pack_status pack_store_require_whole(const struct pack_store *store,
                                          struct pack_error *error) PACK_MUST_USE;

/* Reads a gzip or zip archive whole, for its checksums. PACK_INVALID if one is wrong. */
enum pack_status pack_store_verify(struct pack_store *store,
                                   struct pack_error *error) PACK_MUST_USE;

/* Resolves any untrusted text against a directory. Never NULL: look at `kind`. */
struct pack_file *pack_file_find(struct pack_file *directory, const char *relative);

/* The same, but NULL for what is missing. */
struct pack_file *pack_file_if_present(struct pack_file *directory, const char *name);

/* Whether any of the space-separated `names` is present. */
bool pack_file_has_any(struct pack_file *directory, const char *names);

/* A directory's entries in byte order, without clutter such as `.DS_Store`, `._*` and `.git`. */
struct pack_files pack_file_list(struct pack_file *directory);

/* NULL unless the file is a Git LFS pointer. */
const struct pack_lfs_pointer *pack_file_lfs(struct pack_file *file);

/* Whether it is a regular file, and no pointer. Accepts NULL. */
bool pack_file_is_usable(struct pack_file *file);

struct pack_blob pack_file_blob(struct pack_file *file);

/* Equal for two paths that lead to one place. */
const void *pack_file_identity(const struct pack_file *file);

/* The path of `file` as seen from `directory`. */
const char *pack_file_relative(const struct pack_file *directory, const struct pack_file *file);

/* The whole file, followed by a NUL. */
bool pack_file_read(struct pack_arena *arena, struct pack_file *file, uint64_t limit,
                    struct pack_slice *out_bytes, struct pack_problem *problem) PACK_MUST_USE;

/* What a reader made of a file stays with it, so that discovery, checks and runs parse it once.
 * `key` is the address of a static object of the reader. The slot starts as NULL and never moves.
 */
void **pack_file_memo(struct pack_file *file, const void *key);

/* The absolute, link-free path of a file or directory, for a library that opens files itself. The
 * first call unpacks an archive, whole, into a directory under TMPDIR that goes with the arena. */
enum pack_status pack_file_real_path(struct pack_file *file, const char **out_path,
                                     struct pack_error *error) PACK_MUST_USE;

/* Removes that directory now, and for good. Unlike the rest, any thread may call it at any time. */
void pack_store_remove_temporary(struct pack_store *store);

#endif
