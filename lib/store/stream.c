/* Buffering between a source of bytes and a reader. */
#include "store/stream.h"

#include <string.h>

#include "store/entry.h"

/* Read-ahead doubles while reading is sequential, and starts over after a skip. */
enum {
    LEAST_AHEAD = 4096,
    MOST_AHEAD = 128 * 1024,
};

struct pack_stream {
    struct pack_arena *arena;
    struct pack_source source;
    uint64_t size, position;
    char *buffer;
    size_t start, end, capacity; /* buffer[start] is the byte at `position` */
    size_t ahead;
};

static size_t read_memory(void *context, uint64_t offset, void *buffer, size_t count,
                          const char **out_failure)
{
    (void)out_failure;
    memcpy(buffer, (const char *)context + offset, count);
    return count;
}

struct pack_source pack_memory_source(const char *bytes)
{
    return (struct pack_source){.read = read_memory, .context = (void *)bytes};
}

struct pack_stream *pack_stream_from_source(struct pack_arena *arena, struct pack_source source,
                                            uint64_t size)
{
    struct pack_stream *stream = PACK_NEW(arena, struct pack_stream);
    *stream =
        (struct pack_stream){.arena = arena, .source = source, .size = size, .ahead = LEAST_AHEAD};
    return stream;
}

struct pack_stream *pack_stream_open(struct pack_arena *arena, struct pack_file *file)
{
    struct pack_arena *own = pack_arena_child(arena);
    struct pack_source source = {.failure = file->detail ? file->detail : "is a directory"};
    const struct pack_slice *overlay = pack_entry_overlay(file->store, pack_file_entry(file));
    if (overlay)
        source = pack_memory_source(overlay->data);
    else if (file->kind == PACK_FILE_REGULAR)
        source = file->store->backend->open(own, file->store, pack_file_entry(file));
    return pack_stream_from_source(own, source, file->size);
}

void pack_stream_close(struct pack_stream *stream)
{
    if (stream)
        pack_arena_destroy(stream->arena);
}

uint64_t pack_stream_size(const struct pack_stream *stream)
{
    return stream->size;
}

uint64_t pack_stream_position(const struct pack_stream *stream)
{
    return stream->position;
}

const char *pack_stream_failure(const struct pack_stream *stream)
{
    return stream->source.failure;
}

static size_t fetch(struct pack_stream *stream, uint64_t offset, void *buffer, size_t count)
{
    struct pack_source *source = &stream->source;
    return source->failure ? 0
                           : source->read(source->context, offset, buffer, count, &source->failure);
}

static void fill(struct pack_stream *stream, size_t least)
{
    uint64_t left = stream->size - stream->position;
    size_t held = stream->end - stream->start;
    least = least < left ? least : (size_t)left;
    if (held >= least || stream->source.failure)
        return;
    size_t wanted = least > held + stream->ahead ? least : held + stream->ahead;
    wanted = wanted < left ? wanted : (size_t)left;
    if (held)
        memmove(stream->buffer, stream->buffer + stream->start, held);
    stream->start = 0;
    stream->end = held;
    if (wanted > stream->capacity) {
        stream->buffer = pack_block_resize(stream->arena, stream->buffer, wanted);
        stream->capacity = wanted;
    }
    while (stream->end < least && !stream->source.failure)
        stream->end += fetch(stream, stream->position + stream->end, stream->buffer + stream->end,
                             wanted - stream->end);
    if (stream->ahead < MOST_AHEAD)
        stream->ahead *= 2;
}

struct pack_slice pack_stream_peek(struct pack_stream *stream, size_t least)
{
    if (stream->end - stream->start < least)
        fill(stream, least);
    return (struct pack_slice){stream->buffer ? stream->buffer + stream->start : "",
                               stream->end - stream->start};
}

bool pack_stream_skip(struct pack_stream *stream, uint64_t count)
{
    if (count <= stream->end - stream->start) {
        stream->start += (size_t)count;
        stream->position += count;
        return true;
    }
    bool fits = count <= stream->size - stream->position;
    stream->position = fits ? stream->position + count : stream->size;
    stream->start = stream->end = 0;
    stream->ahead = LEAST_AHEAD;
    return fits && !stream->source.failure;
}

bool pack_stream_read(struct pack_stream *stream, void *buffer, size_t count)
{
    if (count > stream->size - stream->position)
        return false;
    if (count < stream->ahead)
        fill(stream, count);
    size_t held = stream->end - stream->start;
    size_t done = count < held ? count : held;
    if (done)
        memcpy(buffer, stream->buffer + stream->start, done);
    stream->start += done;
    stream->position += done;
    while (done < count && !stream->source.failure) {
        size_t got = fetch(stream, stream->position, (char *)buffer + done, count - done);
        done += got;
        stream->position += got;
    }
    return done == count;
}

void pack_stream_skim_whole(struct pack_stream *stream)
{
    size_t length;
    do
        length = pack_stream_peek(stream, 1).length;
    while (length && pack_stream_skip(stream, length));
}

bool pack_file_read(struct pack_arena *arena, struct pack_file *file, uint64_t limit,
                    struct pack_slice *out_bytes, struct pack_problem *problem)
{
    struct pack_arena *lasting = file->store->arena;
    struct pack_span span = PACK_FILE_SPAN(file->path);
    if (file->size > limit)
        return pack_problem_set(lasting, problem, PACK_PROBLEM_LIMIT, span,
                                "the file is %s, beyond the size limit of %s",
                                pack_format_size(lasting, file->size),
                                pack_format_size(lasting, limit));
    size_t size = (size_t)file->size;
    char *bytes = pack_alloc(arena, size + 1, 1);
    struct pack_stream *stream = pack_stream_open(arena, file);
    bool whole = pack_stream_read(stream, bytes, size) && !pack_stream_failure(stream);
    if (whole)
        *out_bytes = (struct pack_slice){bytes, size};
    else
        pack_problem_set(lasting, problem, PACK_PROBLEM_UNREADABLE, span, "%s",
                         pack_stream_failure(stream));
    pack_stream_close(stream);
    return whole;
}
