#include "store/spool.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/number.h"
#include "base/temporary.h"
#include "store/entry.h"
#include "store/limits.h"

bool pack_is_zeros(struct pack_slice bytes)
{
    return !bytes.length ||
           (!bytes.data[0] && !memcmp(bytes.data, bytes.data + 1, bytes.length - 1));
}

static void append_to_file(struct pack_spool *spool, struct pack_slice bytes)
{
    if (!spool->in_file)
        spool->descriptor = pack_temporary_file(spool->arena);
    if (spool->descriptor < 0 || !pack_disk_write(spool->descriptor, spool->in_file, bytes))
        pack_arena_abandon(spool->arena,
                           pack_format(spool->arena,
                                       "cannot keep the archive's files in %s: %s; TMPDIR chooses "
                                       "the place",
                                       pack_temporary_root(), strerror(errno)));
    spool->in_file += bytes.length;
}

void pack_spool_add(struct pack_spool *spool, struct pack_spool_pieces *pieces, uint64_t offset,
                    struct pack_slice bytes)
{
    struct pack_spool_piece piece = {offset, bytes.length, .place = spool->in_file};
    if (spool->in_memory + bytes.length <= PACK_MAX_KEPT_MIB * PACK_MIB) {
        piece.bytes =
            memcpy(pack_block_resize(spool->arena, NULL, bytes.length), bytes.data, bytes.length);
        spool->in_memory += bytes.length;
    } else {
        append_to_file(spool, bytes);
    }
    PACK_APPEND(spool->arena, *pieces, piece);
}

const struct pack_spool_piece *pack_spool_find(struct pack_spool_pieces pieces, uint64_t offset)
{
    size_t low = 0, high = pieces.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (pieces.items[middle].offset + pieces.items[middle].length <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low < pieces.count ? &pieces.items[low] : NULL;
}

size_t pack_spool_read(struct pack_spool *spool, const struct pack_spool_piece *piece,
                       uint64_t offset, void *buffer, size_t count, const char **out_failure)
{
    uint64_t skipped = offset - piece->offset;
    count = count < piece->length - skipped ? count : (size_t)(piece->length - skipped);
    if (!piece->bytes)
        return pack_disk_read(&spool->descriptor, piece->place + skipped, buffer, count,
                              out_failure);
    memcpy(buffer, piece->bytes + skipped, count);
    return count;
}
