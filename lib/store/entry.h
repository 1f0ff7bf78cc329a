/* Private to the store: the tree as it is stored, beneath the paths that users see. Links are
 * resolved here by hand, so that a directory and its archive follow one set of rules. */
#ifndef PACK_STORE_ENTRY_H
#define PACK_STORE_ENTRY_H

#include "store/store.h"

enum pack_entry_type {
    PACK_ENTRY_MISSING,
    PACK_ENTRY_REGULAR,
    PACK_ENTRY_DIRECTORY,
    PACK_ENTRY_LINK,
    PACK_ENTRY_SPECIAL,
    PACK_ENTRY_UNREADABLE,
    PACK_ENTRY_LOOP,    /* only as the target of a link */
    PACK_ENTRY_FOREIGN, /* the same: beyond the top of an archive */
};

/* A place with no link on the way to it. */
struct pack_entry {
    struct pack_entry *parent;
    const char *name;
    enum pack_entry_type type;
    uint64_t size;
    const char *link, *detail;
    const char *sha256;        /* in hex, where a listing states it */
    void *content;             /* the backend's own */
    struct pack_entry *target; /* of a link, once resolved */
    bool resolving, listed;
    bool complete; /* a directory whose every name is among its children */
    struct pack_map child_index;
    PACK_VEC(struct pack_entry *) children;
};

/* The bytes of one file. */
struct pack_source {
    /* Returns up to `count` bytes; or 0, with the reason in `*out_failure`. Offsets never go back.
     */
    size_t (*read)(void *context, uint64_t offset, void *buffer, size_t count,
                   const char **out_failure);
    void *context;
    const char *failure; /* set instead, when the file cannot be opened */
};

struct pack_store_kind {
    /* Both are NULL when the whole tree is known from the start. */
    void (*inspect)(struct pack_store *store, struct pack_entry *entry);
    void (*list)(struct pack_store *store, struct pack_entry *directory);

    /* What it acquires belongs to `arena`. */
    struct pack_source (*open)(struct pack_arena *arena, struct pack_store *store,
                               struct pack_entry *entry);
    enum pack_status (*real_path)(struct pack_file *file, const char **out_path,
                                  struct pack_error *error);
};

struct pack_store {
    struct pack_arena *arena;
    const struct pack_store_kind *backend;
    struct pack_archive *archive; /* or NULL */
    struct pack_hub *hub;         /* or NULL */
    struct pack_entry *top;       /* of the file system or the archive */
    struct pack_entry *base;      /* the pack's own directory */
    struct pack_entry *cache;     /* the Hugging Face cache entry that holds the pack, or NULL */
    struct pack_file *root, *named;
    struct pack_map refused;  /* paths that lead to no place in the pack */
    struct pack_map overlays; /* other bytes for some entries, by their address */
    size_t listed_entries;
    size_t paths_below_missing;
    struct pack_problems problems;
};

/* A store with nothing but its top. */
struct pack_store *pack_store_create(struct pack_arena *arena,
                                     const struct pack_store_kind *backend);

/* Adds one of the store's problems. Returns false. */
#define PACK_STORE_PROBLEM(store, kind, path, ...)                                                 \
    pack_problem_set((store)->arena, PACK_PUSH((store)->arena, (store)->problems), kind,           \
                     PACK_FILE_SPAN(path), __VA_ARGS__)

/* False once the store holds too many entries, which is then one of its problems. */
bool pack_store_count_entry(struct pack_store *store);

/* Empties the tree after a limit: half of one would only add missing files to that finding. */
void pack_store_forget_entries(struct pack_store *store);

/* Makes `base` the pack. `name` stands for it in listings. */
void pack_store_set_base(struct pack_store *store, struct pack_entry *base, const char *name);

/* Makes the pack that which a file of `folder` stands for. `top_name` is its name if it is the top.
 */
void pack_store_set_around(struct pack_store *store, struct pack_entry *folder, const char *name,
                           const char *top_name);

/* Never NULL: a name that is new is inspected, or else missing. */
struct pack_entry *pack_entry_child(struct pack_store *store, struct pack_entry *directory,
                                    const char *name, size_t length);

/* The entry at `path` in a tree that is being built from a list of paths, with the folders above
 * it; NULL if a link or a file is in the way. */
struct pack_entry *pack_entry_place(struct pack_store *store, const char *path);

/* False for a path that is too long or too deep, which is then one of the store's problems. */
bool pack_store_admits_path(struct pack_store *store, const char *path);

/* What the entry leads to; itself, unless it is a link. */
struct pack_entry *pack_entry_follow(struct pack_store *store, struct pack_entry *entry);

/* Follows a path as the system would. */
struct pack_entry *pack_entry_walk(struct pack_store *store, struct pack_entry *directory,
                                   const char *path);

/* The bytes that stand in for the entry's own, or NULL. */
const struct pack_slice *pack_entry_overlay(const struct pack_store *store,
                                            const struct pack_entry *entry);

/* Reads from memory, which must last. */
struct pack_source pack_memory_source(const char *bytes);

bool pack_entry_is_under(const struct pack_entry *entry, const struct pack_entry *ancestor);

/* "/a/b", from `ancestor` down; "" for the ancestor itself. It is a block. */
char *pack_entry_path(struct pack_arena *arena, const struct pack_entry *entry,
                      const struct pack_entry *ancestor);

/* Whether a name is left by a file manager or by Git, and so is no part of a pack. */
bool pack_name_is_clutter(const char *name);

/* What the file leads to; NULL if it is outside the pack. */
struct pack_entry *pack_file_entry(const struct pack_file *file);

struct pack_stream *pack_stream_from_source(struct pack_arena *arena, struct pack_source source,
                                            uint64_t size);

enum pack_status pack_disk_open(struct pack_arena *arena, const char *directory,
                                struct pack_store **out_store,
                                struct pack_error *error) PACK_MUST_USE;

/* Opens a file until `arena` ends, without blocking on a pipe. On failure the descriptor is -1. */
int *pack_disk_descriptor(struct pack_arena *arena, const char *path, int flags);

/* Reads as a `struct pack_source` does; `descriptor` points at an int. */
size_t pack_disk_read(void *descriptor, uint64_t offset, void *buffer, size_t count,
                      const char **out_failure);

/* Writes all the bytes, or returns false with `errno` set. */
bool pack_disk_write(int descriptor, uint64_t offset, struct pack_slice bytes);

/* "is a named pipe", and so on, for a `st_mode`. */
const char *pack_special_detail(unsigned mode);

#endif
