/* What the files of the ONNX Runtime backend share. */
#ifndef PACK_RUN_ORT_ORT_H
#define PACK_RUN_ORT_ORT_H

#include <stdatomic.h>

#include "config.h"
#include "run/backend.h"
#include "run/ort/abi.h"

struct pack_backend {
    struct pack_arena *arena;
    struct pack_backend_options options;
    enum pack_status status;
    struct pack_error failure;
    const OrtApi *api;
    const char *version;
    long minor_version;
    const char *provider; /* as ONNX Runtime spells it; NULL for the CPU */
    OrtEnv *environment;  /* NULL until the first session */
    OrtMemoryInfo *memory;
};

struct pack_interrupt {
    atomic_bool set;
    const OrtApi *api;
    OrtRunOptions *options; /* NULL without a usable backend */
};

/* Turns a result of ONNX Runtime into a status, and releases it. `blame` is who is at fault unless
 * the result shows otherwise. */
enum pack_status pack_ort_check(const OrtApi *api, OrtStatus *result, enum pack_status blame,
                                struct pack_error *error) PACK_MUST_USE;

/* For a call that only the machine can make fail. Needs `api` and `error` in scope. */
#define ORT_TRY(call) PACK_TRY(pack_ort_check(api, api->call, PACK_FAILED, error))

/* The releases take their own pointer types, and a cleanup takes `void *`. */
#define ORT_DEFER(arena, Kind, object)                                                             \
    pack_arena_defer(arena, (void (*)(void *))api->Release##Kind, object)

/* Loads the library that the options name, else the one that is found, and sets `api`. */
enum pack_status pack_ort_load(struct pack_backend *backend,
                               struct pack_error *error) PACK_MUST_USE;

#endif
