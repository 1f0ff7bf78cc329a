/* The inference backend. Tensors cross this boundary without being copied. */
#ifndef PACK_RUN_BACKEND_H
#define PACK_RUN_BACKEND_H

#include "format/onnx/rewrite.h"
#include "run/feed.h"

struct pack_backend;
struct pack_backend_session;

struct pack_backend_options {
    const char *library;  /* the only one to try; NULL to search */
    const char *provider; /* NULL for the CPU */
    int threads;          /* 0 for one per core */
};

/* Never NULL: ask pack_backend_status(). Call it before opening an archive, because libarchive
 * brings in the system's libstdc++, which may be too old for ONNX Runtime. `options` may be NULL.
 */
struct pack_backend *pack_backend_load(struct pack_arena *arena,
                                       const struct pack_backend_options *options);

/* PACK_FAILED, with the cause, if there is no usable backend. */
enum pack_status pack_backend_status(const struct pack_backend *backend,
                                     struct pack_error *error) PACK_MUST_USE;

/* Creates the threads, once. Call it before opening a session. */
enum pack_status pack_backend_start(struct pack_backend *backend,
                                    struct pack_error *error) PACK_MUST_USE;

/* Whether the user chose the library or a provider, which may then have a vendor's operators. */
bool pack_backend_is_custom(const struct pack_backend *backend);

/* "1.32.0" and "cpu", for a usable backend. */
const char *pack_backend_version(const struct pack_backend *backend);
const char *pack_backend_provider(struct pack_arena *arena, const struct pack_backend *backend);

/* Whether its attention can read several tokens after a cache, and gains by doing so. */
bool pack_backend_continues_prompts(const struct pack_backend *backend);

/* Whether a model in memory can have data files. */
bool pack_backend_takes_edits(const struct pack_backend *backend);

/* A flag that another thread may set, to stop the calls that were given it. */
struct pack_interrupt;
struct pack_interrupt *pack_interrupt_create(struct pack_arena *arena,
                                             const struct pack_backend *backend);
void pack_interrupt_set(struct pack_interrupt *interrupt, bool set);

/* PACK_FAILED while it is set. */
enum pack_status pack_interrupt_status(const struct pack_interrupt *interrupt,
                                       struct pack_error *error) PACK_MUST_USE;

struct pack_model {
    struct pack_graph_source source;
    struct pack_strings tensor_names; /* of external tensors that are in memory instead */
    struct pack_tensors tensors;
    bool large_half_weights;                /* and no quantized ones */
    const struct pack_interrupt *interrupt; /* of every call of the session */
};

/* The session ends with `arena`, which must end before the backend's. It keeps nothing of `model`.
 */
enum pack_status pack_backend_open(struct pack_arena *arena, struct pack_backend *backend,
                                   const struct pack_model *model,
                                   struct pack_backend_session **out_session,
                                   struct pack_error *error) PACK_MUST_USE;

/* An output that is already set is written in place; the others are created in `arena`. Adds the
 * time spent inside the backend to `*seconds`. */
enum pack_status pack_backend_run(struct pack_arena *arena, struct pack_arena *scratch,
                                  struct pack_backend_session *session,
                                  const struct pack_feed *inputs, const struct pack_feed *outputs,
                                  double *seconds, struct pack_error *error) PACK_MUST_USE;

#endif
