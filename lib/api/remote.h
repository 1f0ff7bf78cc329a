/* Telling the host what is being read from a hub. */
#ifndef PACK_API_REMOTE_H
#define PACK_API_REMOTE_H

#include "api/answer.h"

/* Names the commit that a hub address is pinned to, if the store has one. `call` may be NULL. */
void pack_tell_revision(struct pack_api_call *call, struct pack_store *store, const char *path);

/* Says what a deep call may download, and from then on reports the bytes received. `*call` is
 * whichever call is being served at the time, or NULL. Does nothing for files on this machine. */
void pack_watch_remote(struct pack_api_call **call, struct pack_store *store, const char *path);

/* pack_validate() with a hub repository watched for `*call`. */
enum pack_status pack_validate_watched(struct pack_arena *arena, struct pack_api_call **call,
                                       const char *path,
                                       const struct pack_validate_options *options,
                                       struct pack_validation **out_validation,
                                       struct pack_error *error) PACK_MUST_USE;

#endif
