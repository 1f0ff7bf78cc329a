/* An open pack: its files and what is known of them, each got when a call first needs it. */
#ifndef PACK_API_HANDLE_H
#define PACK_API_HANDLE_H

#include "api/answer.h"

struct pack_handle {
    struct pack_api_object object;
    const char *path;
    _Atomic(struct pack_store *) store;
    struct pack_validation *validation; /* with the default options */
    struct pack_loaded *declared;       /* from its metadata alone */
    struct pack_inventory *inventory;   /* with its parts */
    struct pack_api_call *call;         /* that it is serving, or NULL */
};

enum pack_status pack_handle_store(struct pack_handle *pack, struct pack_store **out_store,
                                   struct pack_error *error) PACK_MUST_USE;
enum pack_status pack_handle_validation(struct pack_handle *pack,
                                        const struct pack_validation **out_validation,
                                        struct pack_error *error) PACK_MUST_USE;

/* The same for a call that looks into the pack, which fails on a broken archive. */
enum pack_status pack_handle_contents(struct pack_handle *pack,
                                      const struct pack_validation **out_validation,
                                      struct pack_error *error) PACK_MUST_USE;

/* For a run: puts a hub repository's snapshot in the local cache in its place. */
enum pack_status pack_handle_localize(struct pack_handle *pack,
                                      struct pack_error *error) PACK_MUST_USE;

/* After its files have changed: later calls read them anew. */
void pack_handle_forget(struct pack_handle *pack);

/* What the options of a call ask of a validation, with their targets resolved. */
enum pack_status pack_call_validate_options(struct pack_api_call *call,
                                            struct pack_validate_options *out) PACK_MUST_USE;

#endif
