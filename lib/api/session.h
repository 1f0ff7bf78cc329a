/* A pack whose graphs stay loaded. */
#ifndef PACK_API_SESSION_H
#define PACK_API_SESSION_H

#include "api/handle.h"

struct pack_session {
    struct pack_api_object object;
    struct pack_handle *pack;
    struct pack_executor *executor;
};

/* Loads the backend and validates the pack, but loads no graph yet. All of it ends with `arena`. */
enum pack_status pack_call_executor(struct pack_api_call *call, struct pack_arena *arena,
                                    struct pack_handle *pack,
                                    struct pack_executor **out_executor) PACK_MUST_USE;

#endif
