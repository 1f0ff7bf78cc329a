/* Forward-only, buffered reading of one file. Skipped bytes are not read where that can be avoided.
 */
#ifndef PACK_STORE_STREAM_H
#define PACK_STORE_STREAM_H

#include "store/store.h"

/* Never NULL: a file that cannot be opened gives a stream that has failed. It is closed with
 * `arena` at the latest. */
struct pack_stream *pack_stream_open(struct pack_arena *arena, struct pack_file *file);
void pack_stream_close(struct pack_stream *stream);

uint64_t pack_stream_size(const struct pack_stream *stream);
uint64_t pack_stream_position(const struct pack_stream *stream);

/* The next bytes, not consumed: at least `least` of them unless the file ends or fails first, and
 * usually more. Valid until the next peek or read. The caller bounds `least`. */
struct pack_slice pack_stream_peek(struct pack_stream *stream, size_t least);

/* Both return false when the file ends or fails first. */
bool pack_stream_skip(struct pack_stream *stream, uint64_t count);
bool pack_stream_read(struct pack_stream *stream, void *buffer, size_t count) PACK_MUST_USE;

/* Reads the rest, for a `pack_store_options.skim` that wants all of it kept. */
void pack_stream_skim_whole(struct pack_stream *stream);

/* NULL, or why bytes within the file's size could not be had: an I/O error, a file that shrank. */
const char *pack_stream_failure(const struct pack_stream *stream);

#endif
