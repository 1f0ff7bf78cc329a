/* The checksums of an archive that a pass over its headers does not compare. */
#include <zlib.h>

#include "base/dynlib.h"
#include "base/number.h"
#include "store/archive.h"

#define FUNCTIONS(X) X(gzopen) X(gzread) X(gzerror) X(gzclose)

struct gzip {
    struct {
        FUNCTIONS(PACK_DYNLIB_FIELD)
    } api;
    gzFile file;
};

static void close_gzip(void *resource)
{
    struct gzip *gzip = resource;
    if (gzip->file)
        gzip->api.gzclose(gzip->file);
}

/* libarchive skips a gzip stream's trailer, so zlib reads the stream once more. */
static enum pack_status verify_gzip(struct pack_arena *arena, const struct pack_archive *archive,
                                    struct pack_error *error)
{
    static const char *const names[] = {FUNCTIONS(PACK_DYNLIB_NAME)};
    const unsigned block = 256 * PACK_KIB;
    struct gzip *gzip = PACK_NEW(arena, struct gzip);
    char *buffer = PACK_NEW_ARRAY(arena, char, block);
    PACK_TRY(pack_dynlib_load("libz.so.1", names, PACK_COUNT_OF(names), &gzip->api, error));
    pack_arena_defer(arena, close_gzip, gzip);
    gzip->file = gzip->api.gzopen(archive->path, "rbe");
    if (!gzip->file)
        return pack_fail(error, PACK_FAILED, "it cannot be opened again");
    uint64_t total = 0;
    for (int count; (count = gzip->api.gzread(gzip->file, buffer, block)) > 0;) {
        total += (uint64_t)count;
        if (total > archive->allowance)
            return pack_fail(error, PACK_INVALID, "it expands without end after its last entry");
    }
    int code;
    gzip->api.gzerror(gzip->file, &code);
    if (code == Z_MEM_ERROR)
        pack_arena_exhausted(arena);
    if (code != Z_OK)
        return pack_fail(error, PACK_INVALID, "its data does not match its gzip checksum");
    return PACK_OK;
}

/* Each entry of a zip has a checksum, which is compared at the entry's end. */
static enum pack_status verify_entries(struct pack_unpacker *unpacker, struct pack_error *error)
{
    uint64_t offset;
    struct pack_slice bytes;
    for (const struct pack_member *member; (member = pack_unpacker_next(unpacker));) {
        while (pack_unpacker_block(unpacker, &offset, &bytes))
            continue;
        enum pack_status status = pack_unpacker_status(unpacker, error);
        if (status != PACK_OK) {
            pack_error_prefix(error, "`%s`", member->name);
            return status;
        }
    }
    return PACK_OK;
}

enum pack_status pack_store_verify(struct pack_store *store, struct pack_error *error)
{
    const struct pack_archive *archive = store->archive;
    if (!archive || pack_store_is_beyond_limit(store))
        return PACK_OK;
    struct pack_arena *scratch = pack_arena_child(store->arena);
    struct pack_unpacker *unpacker;
    enum pack_status status = pack_unpacker_open(scratch, archive->path, &unpacker, error);
    if (status == PACK_OK && pack_unpacker_container(unpacker) == PACK_CONTAINER_GZIP)
        status = verify_gzip(scratch, archive, error);
    else if (status == PACK_OK && pack_unpacker_container(unpacker) == PACK_CONTAINER_ZIP)
        status = verify_entries(unpacker, error);
    pack_arena_destroy(scratch);
    if (status != PACK_OK)
        pack_error_prefix(error, "cannot read the archive %s", archive->path);
    return status;
}
