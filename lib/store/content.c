/* The bytes of an archive's entries: those kept from the first pass, and a new pass for the rest.
 */
#include <string.h>

#include "base/number.h"
#include "store/archive.h"
#include "store/limits.h"
#include "store/stream.h"

struct recorder {
    struct pack_store *store;
    struct pack_content *content;
    struct pack_unpacker *unpacker;
};

static bool has_room(const struct pack_archive *archive, uint64_t count)
{
    return archive->kept_bytes + count <= PACK_MAX_KEPT_MIB * PACK_MIB;
}

static size_t read_and_keep(void *context, uint64_t offset, void *buffer, size_t count,
                            const char **out_failure)
{
    struct recorder *recorder = context;
    struct pack_store *store = recorder->store;
    if (!has_room(store->archive, count)) {
        *out_failure = "no more is kept";
        return 0;
    }
    size_t got = pack_unpacker_read(recorder->unpacker, offset, buffer, count);
    *out_failure = pack_unpacker_failure(recorder->unpacker);
    if (got) {
        char *copy = memcpy(pack_block_resize(store->arena, NULL, got), buffer, got);
        PACK_APPEND(store->arena, recorder->content->kept, (struct pack_kept){offset, {copy, got}});
        store->archive->kept_bytes += got;
    }
    return got;
}

void pack_content_keep(struct pack_store *store, struct pack_content *content,
                       struct pack_unpacker *unpacker, const char *name,
                       const struct pack_store_options *options)
{
    struct pack_arena *scratch = pack_arena_child(store->arena);
    struct recorder recorder = {store, content, unpacker};
    struct pack_source source = {.read = read_and_keep, .context = &recorder};
    struct pack_stream *stream = pack_stream_from_source(scratch, source, content->size);
    if (content->size <= PACK_KEPT_WHOLE)
        pack_stream_skim_whole(stream);
    else if (options && options->skim)
        options->skim(scratch, name, stream);
    pack_arena_destroy(scratch);

    const struct pack_kept *last =
        content->kept.count ? &content->kept.items[content->kept.count - 1] : NULL;
    if (last && last->offset + last->bytes.length == content->size) {
        uint64_t offset;
        struct pack_slice bytes;
        pack_unpacker_block(unpacker, &offset, &bytes); /* reaching the end checks a zip's CRC */
    }
}

struct reader {
    struct pack_arena *arena;
    struct pack_store *store;
    const struct pack_content *content;
    size_t next_kept;
    struct pack_pass pass;
};

static void close_reader(void *resource)
{
    struct reader *reader = resource;
    struct pack_archive *archive = reader->store->archive;
    if (!reader->pass.arena || !archive->pass_arena)
        return;
    pack_arena_destroy(archive->idle.arena);
    archive->idle = reader->pass;
}

/* NULL, or why the entry cannot be reached. */
static const char *take_pass(struct reader *reader, uint64_t offset)
{
    struct pack_archive *archive = reader->store->archive;
    size_t index = reader->content->index;
    if (archive->idle.unpacker && pack_unpacker_can_reach(archive->idle.unpacker, index, offset)) {
        reader->pass = archive->idle;
        archive->idle = (struct pack_pass){0};
    } else if (++archive->passes > PACK_MAX_ARCHIVE_PASSES) {
        return pack_format(reader->arena,
                           "reading it would exceed the limit of %d passes over the archive",
                           PACK_MAX_ARCHIVE_PASSES);
    } else {
        struct pack_error error;
        reader->pass.arena = pack_arena_child(archive->pass_arena);
        if (pack_unpacker_open(reader->pass.arena, archive->path, &reader->pass.unpacker, &error))
            return pack_strdup(reader->arena, error.message);
    }
    struct pack_unpacker *unpacker = reader->pass.unpacker;
    return pack_unpacker_reach(unpacker, index) ? NULL : pack_unpacker_failure(unpacker);
}

static size_t read_content(void *context, uint64_t offset, void *buffer, size_t count,
                           const char **out_failure)
{
    struct reader *reader = context;
    for (; reader->next_kept < reader->content->kept.count; reader->next_kept++) {
        const struct pack_kept *kept = &reader->content->kept.items[reader->next_kept];
        if (offset < kept->offset)
            break;
        if (offset - kept->offset >= kept->bytes.length)
            continue;
        size_t skipped = (size_t)(offset - kept->offset);
        count = count < kept->bytes.length - skipped ? count : kept->bytes.length - skipped;
        memcpy(buffer, kept->bytes.data + skipped, count);
        return count;
    }
    const char *failure = reader->pass.arena ? NULL : take_pass(reader, offset);
    size_t got = failure ? 0 : pack_unpacker_read(reader->pass.unpacker, offset, buffer, count);
    if (!got)
        *out_failure = pack_strdup(
            reader->store->arena, failure ? failure : pack_unpacker_failure(reader->pass.unpacker));
    return got;
}

struct pack_source pack_content_open(struct pack_arena *arena, struct pack_store *store,
                                     struct pack_entry *entry)
{
    struct reader *reader = PACK_NEW(arena, struct reader);
    *reader = (struct reader){.arena = arena, .store = store, .content = entry->content};
    pack_arena_defer(arena, close_reader, reader);
    return (struct pack_source){.read = read_content, .context = reader};
}
