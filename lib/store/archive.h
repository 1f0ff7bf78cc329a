/* Private to the store: a pack in an archive. One pass lists it and keeps the bytes that readers
 * will ask for. Other bytes are read in place if the archive stores them plainly, and else take a
 * further pass. Once such passes have wasted as much as a whole one, a last pass keeps everything.
 */
#ifndef PACK_STORE_ARCHIVE_H
#define PACK_STORE_ARCHIVE_H

#include "store/spool.h"
#include "store/unpacker.h"

/* The data of one entry, which hard links share. */
struct pack_content {
    size_t index; /* among the archive's entries */
    uint64_t size;
    uint64_t plain_offset; /* as in `struct pack_member` */
    struct pack_spool_pieces kept;
    bool all_kept;         /* so what lies between its pieces is zeros */
    const char *extracted; /* its path, once it is on disk */
};

/* A pass that outlives its reader, since the next one often wants a later entry. */
struct pack_pass {
    struct pack_arena *arena; /* NULL when there is none */
    struct pack_unpacker *unpacker;
};

struct pack_archive {
    const char *path;
    uint64_t size;      /* of its file */
    uint64_t allowance; /* the bytes that it may expand to */
    uint64_t expanded;  /* the bytes of its entries */
    int64_t wasted;     /* the bytes that further passes went over to reach others */
    size_t passes;      /* further ones */
    int descriptor;
    PACK_VEC(struct pack_content *) contents; /* in order */
    struct pack_spool spool;
    struct pack_arena *pass_arena; /* NULL once it has ended, which a stream may outlive */
    struct pack_pass idle;
    struct pack_extraction *extraction;
};

enum pack_status pack_archive_open(struct pack_arena *arena, const char *path,
                                   const struct pack_store_options *options,
                                   struct pack_store **out_store,
                                   struct pack_error *error) PACK_MUST_USE;

/* The length of the name without an ending such as `.tar.gz`; all of it, if it has none. */
size_t pack_archive_stem_length(const char *name);

/* During the first pass: keeps the current entry whole if it is small, else what `skim` reads. */
void pack_content_keep(struct pack_store *store, struct pack_content *content,
                       struct pack_unpacker *unpacker, const char *name,
                       const struct pack_store_options *options);

struct pack_source pack_content_open(struct pack_arena *arena, struct pack_store *store,
                                     struct pack_entry *entry);

/* Writes nothing yet. */
struct pack_extraction *pack_extraction_create(struct pack_arena *arena);

enum pack_status pack_extraction_path(struct pack_file *file, const char **out_path,
                                      struct pack_error *error) PACK_MUST_USE;

#endif
