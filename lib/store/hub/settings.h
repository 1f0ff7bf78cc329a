/* Private to the store: the environment variables that `huggingface_hub` reads, with its defaults.
 */
#ifndef PACK_STORE_HUB_SETTINGS_H
#define PACK_STORE_HUB_SETTINGS_H

#include "base/str.h"

struct pack_hub_settings {
    const char *endpoint; /* without a closing slash */
    const char *token;    /* or NULL; never part of a message */
    const char *cache;    /* the folder of downloaded repositories */
    bool offline;
    long timeout; /* seconds that a server may stall */
    /* What libcurl does not take from the environment by itself; each may be NULL. */
    const char *http_proxy, *ca_file, *ca_folder;
};

struct pack_hub_settings pack_hub_read_settings(struct pack_arena *arena);

/* The first line of a short file, without white space around it; NULL if there is none. */
const char *pack_hub_read_line(struct pack_arena *arena, const char *path);

#endif
