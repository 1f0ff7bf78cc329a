/* Telling the host what is being read from a hub. */
#ifndef PACK_API_REMOTE_H
#define PACK_API_REMOTE_H

#include "api/answer.h"

/* Says what a deep call may download, and from then on reports the bytes received. `*call` is
 * whichever call is being served at the time, or NULL. Does nothing for files on this machine. */
void pack_watch_remote(struct pack_api_call **call, struct pack_store *store, const char *path);

#endif
