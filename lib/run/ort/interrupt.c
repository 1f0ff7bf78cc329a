/* Stopping ONNX Runtime from another thread. It looks between one node and the next. */
#include "run/ort/ort.h"

struct pack_interrupt *pack_interrupt_create(struct pack_arena *arena,
                                             const struct pack_backend *backend)
{
    struct pack_interrupt *interrupt = PACK_NEW(arena, struct pack_interrupt);
    const OrtApi *api = interrupt->api = backend->api;
    if (backend->status != PACK_OK)
        return interrupt;
    OrtStatus *result = api->CreateRunOptions(&interrupt->options);
    if (result) {
        api->ReleaseStatus(result);
        pack_arena_exhausted(arena);
    }
    ORT_DEFER(arena, RunOptions, interrupt->options);
    return interrupt;
}

void pack_interrupt_set(struct pack_interrupt *interrupt, bool set)
{
    const OrtApi *api = interrupt->api;
    atomic_store(&interrupt->set, set);
    if (interrupt->options)
        api->ReleaseStatus(set ? api->RunOptionsSetTerminate(interrupt->options)
                               : api->RunOptionsUnsetTerminate(interrupt->options));
}

enum pack_status pack_interrupt_status(const struct pack_interrupt *interrupt,
                                       struct pack_error *error)
{
    return atomic_load(&interrupt->set) ? pack_fail(error, PACK_FAILED, "the run was cancelled")
                                        : PACK_OK;
}
