/* A pack in a repository of the Hugging Face hub, read in place. */
#ifndef PACK_STORE_HUB_HUB_H
#define PACK_STORE_HUB_HUB_H

#include "store/store.h"

/* Told the bytes received so far, after each round of requests. If it fails, so does the read. */
typedef enum pack_status (*pack_hub_observer)(void *context, uint64_t received,
                                              struct pack_error *error);

/* Whether a path has the form `hf://ORG/NAME[@REVISION][/FOLDER]`, or is meant to. */
bool pack_is_hub_address(const char *path);

/* Pins the revision and lists the files. In offline mode it opens the cached snapshot instead.
 * Every failure is PACK_FAILED, and its message has the remedy. */
enum pack_status pack_hub_open(struct pack_arena *arena, const char *path,
                               struct pack_store **out_store,
                               struct pack_error *error) PACK_MUST_USE;

/* Opens the complete snapshot in the local Hugging Face cache, for a library that opens files
 * itself. Without one, the message is the command that downloads it. */
enum pack_status pack_hub_open_snapshot(struct pack_arena *arena, const char *path,
                                        struct pack_store **out_store,
                                        struct pack_error *error) PACK_MUST_USE;

/* The commit that the store is pinned to; NULL unless it was opened by a hub address. */
const char *pack_hub_commit(const struct pack_store *store);

/* The size of the pack's files, which bounds what reading them all downloads; 0 unless they are
 * remote. */
uint64_t pack_hub_remote_bytes(const struct pack_store *store);

/* Does nothing unless the store's files are remote. */
void pack_hub_observe(struct pack_store *store, pack_hub_observer observer, void *context);

#endif
