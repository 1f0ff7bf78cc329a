/* Private to the store: the cache of blocks that have been fetched from a hub's files. */
#ifndef PACK_STORE_HUB_BLOCKS_H
#define PACK_STORE_HUB_BLOCKS_H

#include "store/hub/repository.h"

struct pack_hub_block {
    struct pack_hub_file *file;
    uint64_t offset;
    size_t length;
    char *bytes; /* NULL until it is fetched, and after it is dropped */
};

/* Files with one digest share one of these. */
struct pack_hub_file {
    const char *subject; /* for messages */
    uint64_t size;
    const char *url;
    const char *shortcut; /* where `url` was last redirected to, or NULL */
    bool requested;
    PACK_VEC(struct pack_hub_block *) blocks; /* by offset, none overlapping */
};

struct pack_hub_file *pack_hub_file_of(struct pack_store *store, struct pack_entry *entry);

/* The cached block that holds the byte at `offset`, or NULL. */
struct pack_hub_block *pack_hub_block_at(const struct pack_hub_file *file, uint64_t offset);

/* A block yet to be fetched, cut short at the next cached one and at the file's end. Its first byte
 * must be in the file, and not cached. */
struct pack_hub_block pack_hub_plan_block(struct pack_hub_file *file, uint64_t offset,
                                          uint64_t length);

/* Fetches up to PACK_HTTP_AT_ONCE planned blocks, which must not overlap, into the cache. All but
 * the first are guesses, and may fail. If the first does, the arena is abandoned. */
void pack_hub_fetch_blocks(struct pack_hub *hub, const struct pack_hub_block *planned,
                           size_t count);

void pack_hub_drop_block(struct pack_hub *hub, struct pack_hub_block *block);

#endif
