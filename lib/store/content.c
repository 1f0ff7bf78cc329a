/* The bytes of an archive's entries: those that are kept, and further passes for the rest. */
#include <string.h>

#include "base/number.h"
#include "store/archive.h"
#include "store/stream.h"

#define SKIMMED_AT_MOST (2 * PACK_GIB) /* so that unread text cannot fill a disk */

struct recorder {
    struct pack_spool *spool;
    struct pack_content *content;
    struct pack_unpacker *unpacker;
};

static size_t read_and_keep(void *context, uint64_t offset, void *buffer, size_t count,
                            const char **out_failure)
{
    struct recorder *recorder = context;
    if (recorder->spool->in_file > SKIMMED_AT_MOST) {
        *out_failure = "no more is kept";
        return 0;
    }
    size_t got = pack_unpacker_read(recorder->unpacker, offset, buffer, count);
    *out_failure = pack_unpacker_failure(recorder->unpacker);
    if (got)
        pack_spool_add(recorder->spool, &recorder->content->kept, offset,
                       (struct pack_slice){buffer, got});
    return got;
}

void pack_content_keep(struct pack_store *store, struct pack_content *content,
                       struct pack_unpacker *unpacker, const char *name,
                       const struct pack_store_options *options)
{
    /* A zip's entries are read even if they are plain, for their checksums. */
    if (content->plain_offset && pack_unpacker_container(unpacker) == PACK_CONTAINER_TAR)
        return;
    struct pack_arena *scratch = pack_arena_child(store->arena);
    struct recorder recorder = {&store->archive->spool, content, unpacker};
    struct pack_source source = {.read = read_and_keep, .context = &recorder};
    struct pack_stream *stream = pack_stream_from_source(scratch, source, content->size);
    if (content->size <= PACK_KEPT_WHOLE)
        pack_stream_skim_whole(stream);
    else if (options && options->skim)
        options->skim(scratch, name, stream);
    pack_arena_destroy(scratch);

    if (content->size && pack_spool_find(content->kept, content->size - 1)) {
        uint64_t offset;
        struct pack_slice bytes;
        pack_unpacker_block(unpacker, &offset, &bytes); /* reaching the end checks a zip's CRC */
    }
}

static bool has_gaps(const struct pack_content *content)
{
    uint64_t kept = 0;
    PACK_EACH (piece, content->kept)
        kept += piece->length;
    return kept < content->size && !content->plain_offset;
}

static void keep_whole(struct pack_spool *spool, struct pack_content *content,
                       struct pack_unpacker *unpacker)
{
    uint64_t offset;
    content->kept.count = 0;
    for (struct pack_slice bytes; pack_unpacker_block(unpacker, &offset, &bytes);) {
        if (!pack_is_zeros(bytes))
            pack_spool_add(spool, &content->kept, offset, bytes);
    }
    content->all_kept = !pack_unpacker_failure(unpacker);
}

struct reader {
    struct pack_archive *archive;
    const struct pack_content *content;
    struct pack_pass pass;
};

static void close_reader(void *resource)
{
    struct reader *reader = resource;
    struct pack_archive *archive = reader->archive;
    if (!reader->pass.arena || !archive->pass_arena)
        return;
    pack_arena_destroy(archive->idle.arena);
    archive->idle = reader->pass;
}

/* Leaves the reader with a pass that can reach the offset, or with its entry all kept. */
static enum pack_status take_pass(struct reader *reader, uint64_t offset, struct pack_error *error)
{
    struct pack_archive *archive = reader->archive;
    struct pack_pass *pass = &reader->pass;
    if (archive->idle.unpacker &&
        pack_unpacker_can_reach(archive->idle.unpacker, reader->content->index, offset)) {
        *pass = archive->idle;
        archive->idle = (struct pack_pass){0};
        return PACK_OK;
    }
    archive->passes++;
    pass->arena = pack_arena_child(archive->pass_arena);
    PACK_TRY(pack_unpacker_open(pass->arena, archive->path, &pass->unpacker, error));
    if (archive->wasted < (int64_t)archive->expanded)
        return PACK_OK;
    PACK_EACH (item, archive->contents) {
        struct pack_content *content = *item;
        if (!content->all_kept && has_gaps(content) &&
            pack_unpacker_reach(pass->unpacker, content->index))
            keep_whole(&archive->spool, content, pass->unpacker);
    }
    return reader->content->all_kept ? PACK_OK : pack_unpacker_status(pass->unpacker, error);
}

static size_t read_from_pass(struct reader *reader, uint64_t offset, void *buffer, size_t count,
                             const char **out_failure)
{
    struct pack_archive *archive = reader->archive;
    struct pack_unpacker *unpacker = reader->pass.unpacker;
    uint64_t before = pack_unpacker_effort(unpacker);
    size_t got = pack_unpacker_reach(unpacker, reader->content->index)
                     ? pack_unpacker_read(unpacker, offset, buffer, count)
                     : 0;
    /* A block is decompressed whole and read in parts, so one term may be negative. */
    archive->wasted += (int64_t)(pack_unpacker_effort(unpacker) - before) - (int64_t)got;
    if (!got)
        *out_failure = pack_strdup(archive->spool.arena, pack_unpacker_failure(unpacker));
    return got;
}

static size_t read_content(void *context, uint64_t offset, void *buffer, size_t count,
                           const char **out_failure)
{
    struct reader *reader = context;
    struct pack_archive *archive = reader->archive;
    const struct pack_content *content = reader->content;
    if (content->plain_offset)
        return pack_disk_read(&archive->descriptor, content->plain_offset + offset, buffer, count,
                              out_failure);
    const struct pack_spool_piece *piece = pack_spool_find(content->kept, offset);
    if (piece && piece->offset <= offset)
        return pack_spool_read(&archive->spool, piece, offset, buffer, count, out_failure);
    if (content->all_kept) {
        count = piece && piece->offset - offset < count ? (size_t)(piece->offset - offset) : count;
        memset(buffer, 0, count);
        return count;
    }
    if (reader->pass.arena)
        return read_from_pass(reader, offset, buffer, count, out_failure);
    struct pack_error error;
    if (take_pass(reader, offset, &error) == PACK_OK)
        return read_content(context, offset, buffer, count, out_failure);
    *out_failure = pack_strdup(archive->spool.arena, error.message);
    return 0;
}

struct pack_source pack_content_open(struct pack_arena *arena, struct pack_store *store,
                                     struct pack_entry *entry)
{
    struct reader *reader = PACK_NEW(arena, struct reader);
    *reader = (struct reader){.archive = store->archive, .content = entry->content};
    pack_arena_defer(arena, close_reader, reader);
    return (struct pack_source){.read = read_content, .context = reader};
}
