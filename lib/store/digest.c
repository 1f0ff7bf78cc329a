#include "store/digest.h"

#include <nettle/nettle-meta.h>
#include <nettle/sha2.h>

#include "store/entry.h"

enum {
    PIECE_SIZE = 128 * 1024 /* stays in the processor's cache between reading and hashing */
};

static const struct nettle_hash *const algorithms[] = {
    [PACK_SHA256] = &nettle_sha256,
    [PACK_SHA1] = &nettle_sha1,
};

static void *begin(struct pack_arena *arena, enum pack_digest hash)
{
    void *state = pack_alloc(arena, 1, algorithms[hash]->context_size);
    algorithms[hash]->init(state);
    return state;
}

static char *finish(struct pack_arena *arena, enum pack_digest hash, void *state)
{
    uint8_t digest[SHA256_DIGEST_SIZE];
    algorithms[hash]->digest(state, algorithms[hash]->digest_size, digest);
    struct pack_buffer hex = {.arena = arena};
    for (unsigned i = 0; i < algorithms[hash]->digest_size; i++)
        pack_buffer_printf(&hex, "%02x", digest[i]);
    return hex.data;
}

const char *pack_digest_bytes(struct pack_arena *arena, enum pack_digest hash,
                              struct pack_slice bytes)
{
    void *state = begin(arena, hash);
    if (bytes.length)
        algorithms[hash]->update(state, bytes.length, (const uint8_t *)bytes.data);
    return finish(arena, hash, state);
}

/* One pass over the file. `out_hex` and `visit` may each be NULL. */
static bool pass_over(struct pack_file *file, enum pack_digest hash, void **out_hex,
                      pack_visitor visit, void *context, struct pack_problem *problem)
{
    struct pack_arena *arena = pack_store_arena(file->store), *scratch = pack_arena_child(arena);
    struct pack_stream *stream = pack_stream_open(scratch, file);
    char *piece = pack_block_resize(scratch, NULL, PIECE_SIZE);
    void *state = begin(scratch, hash);
    bool whole = !pack_stream_failure(stream);
    for (uint64_t offset = 0; whole && offset < file->size; offset += PIECE_SIZE) {
        size_t length = file->size - offset < PIECE_SIZE ? file->size - offset : PIECE_SIZE;
        whole = pack_stream_read(stream, piece, length);
        if (whole && out_hex)
            algorithms[hash]->update(state, length, (const uint8_t *)piece);
        if (whole && visit)
            visit(context, offset, (struct pack_slice){piece, length});
    }
    if (!whole) {
        const char *failure = pack_stream_failure(stream);
        pack_problem_set(arena, problem, PACK_PROBLEM_UNREADABLE, PACK_FILE_SPAN(file->path), "%s",
                         failure ? failure : "it ends early");
    } else if (out_hex) {
        *out_hex = finish(arena, hash, state);
    }
    pack_arena_destroy(scratch);
    return whole;
}

const char *pack_digest_file(struct pack_file *file, enum pack_digest hash,
                             struct pack_problem *problem)
{
    if (hash == PACK_SHA256 && file->kind == PACK_FILE_REGULAR && pack_file_entry(file)->sha256)
        return pack_file_entry(file)->sha256;
    void **hex = pack_file_memo(file, &algorithms[hash]);
    return *hex || pass_over(file, hash, hex, NULL, NULL, problem) ? *hex : NULL;
}

bool pack_file_visit(struct pack_file *file, pack_visitor visit, void *context, bool also_digest,
                     struct pack_problem *problem)
{
    void **hex = pack_file_memo(file, &algorithms[PACK_SHA256]);
    return pass_over(file, PACK_SHA256, also_digest && !*hex ? hex : NULL, visit, context, problem);
}
