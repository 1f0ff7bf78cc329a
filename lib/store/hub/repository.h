/* Private to the store: a hub repository, and the parts that read it. */
#ifndef PACK_STORE_HUB_REPOSITORY_H
#define PACK_STORE_HUB_REPOSITORY_H

#include "store/entry.h"
#include "store/hub/address.h"
#include "store/hub/http.h"
#include "store/hub/hub.h"

struct pack_hub {
    struct pack_arena *arena;
    const char *path; /* the address as it was given */
    struct pack_hub_address address;
    struct pack_hub_settings settings;
    const char *commit;
    struct pack_http *http; /* NULL when the files are in the local cache */
    struct pack_hub_blocks *blocks;
    bool unreachable; /* the last failure was an outage, not a refusal */
    uint64_t received;
    pack_hub_observer observer;
    void *observer_context;
};

/* A GET that is seen through to its answer. */
struct pack_hub_request {
    struct pack_http_exchange
        exchange;        /* first, so that the two convert; redirects change its URL */
    const char *subject; /* for messages: "the listing", "`model.onnx`" */
    bool optional;       /* a guess, which is dropped at its first failure */
    bool succeeded;
    unsigned redirects, failures;
};

/* Makes up to PACK_HTTP_AT_ONCE requests side by side, following redirects and trying again within
 * bounds. Fails if one that is not optional does. */
enum pack_status pack_hub_fetch(struct pack_hub *hub, struct pack_hub_request *requests,
                                size_t count, struct pack_error *error) PACK_MUST_USE;

/* Sets the commit, and builds the store's tree from its listing. */
enum pack_status pack_hub_list(struct pack_store *store, struct pack_error *error) PACK_MUST_USE;

/* Adds one page of a listing to the tree. It stops early if the store passes a limit. */
enum pack_status pack_hub_add_page(struct pack_store *store, struct pack_slice page,
                                   struct pack_error *error) PACK_MUST_USE;

/* The bytes of a listed file, through a cache of blocks. */
struct pack_source pack_hub_open_file(struct pack_arena *arena, struct pack_store *store,
                                      struct pack_entry *entry);

/* Opens the snapshot of the address in the local cache. With a `listing`, which may be NULL, it
 * must hold the files listed there. */
enum pack_status pack_hub_open_cached(struct pack_hub *hub, const struct pack_store *listing,
                                      struct pack_store **out_store,
                                      struct pack_error *error) PACK_MUST_USE;

/* Fails with the command that downloads the pack, after `cause`. */
enum pack_status pack_hub_ask_for_download(const struct pack_hub *hub,
                                           const struct pack_store *listing, const char *cause,
                                           struct pack_error *error) PACK_MUST_USE;

#endif
