/* The backend of a build without ONNX Runtime. */
#include "run/ort/ort.h"

#ifdef PACK_ORT_ABSENT

struct pack_backend {
    bool custom;
};

struct pack_backend *pack_backend_load(struct pack_arena *arena,
                                       const struct pack_backend_options *options)
{
    struct pack_backend *backend = PACK_NEW(arena, struct pack_backend);
    backend->custom = options && (options->library || options->provider);
    return backend;
}

enum pack_status pack_backend_status(const struct pack_backend *backend, struct pack_error *error)
{
    (void)backend;
    return pack_fail(error, PACK_FAILED,
                     "this build has no inference backend: it was made with ORT=no; build it "
                     "again with ONNX Runtime to run packs");
}

enum pack_status pack_backend_start(struct pack_backend *backend, struct pack_error *error)
{
    return pack_backend_status(backend, error);
}

bool pack_backend_is_custom(const struct pack_backend *backend)
{
    return backend->custom;
}

const char *pack_backend_version(const struct pack_backend *backend)
{
    (void)backend;
    return NULL;
}

const char *pack_backend_provider(struct pack_arena *arena, const struct pack_backend *backend)
{
    (void)arena, (void)backend;
    return NULL;
}

bool pack_backend_continues_prompts(const struct pack_backend *backend)
{
    (void)backend;
    return false;
}

bool pack_backend_takes_edits(const struct pack_backend *backend)
{
    (void)backend;
    return false;
}

struct pack_interrupt *pack_interrupt_create(struct pack_arena *arena,
                                             const struct pack_backend *backend)
{
    (void)arena, (void)backend;
    return NULL;
}

void pack_interrupt_set(struct pack_interrupt *interrupt, bool set)
{
    (void)interrupt, (void)set;
}

enum pack_status pack_interrupt_status(const struct pack_interrupt *interrupt,
                                       struct pack_error *error)
{
    (void)interrupt, (void)error;
    return PACK_OK;
}

enum pack_status pack_backend_open(struct pack_arena *arena, struct pack_backend *backend,
                                   const struct pack_model *model,
                                   struct pack_backend_session **out_session,
                                   struct pack_error *error)
{
    (void)arena, (void)model, (void)out_session;
    return pack_backend_status(backend, error);
}

enum pack_status pack_backend_run(struct pack_arena *arena, struct pack_arena *scratch,
                                  struct pack_backend_session *session,
                                  const struct pack_feed *inputs, const struct pack_feed *outputs,
                                  double *seconds, struct pack_error *error)
{
    (void)arena, (void)scratch, (void)session, (void)inputs, (void)outputs, (void)seconds;
    return pack_backend_status(NULL, error);
}

#endif
