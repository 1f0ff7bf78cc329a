/* The environment and its threads. When a thread cannot be started, ONNX Runtime waits for ever on
 * those that were. So they are started here, and it is told of no failure until it can shut down.
 */
#include "base/option.h"
#include "run/ort/ort.h"

#ifndef PACK_ORT_ABSENT
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct worker {
    pthread_t thread;
    void (*work)(void *);
    void *argument;
};

static const struct worker never_started;

static void *run_worker(void *context)
{
    const struct worker *worker = context;
    worker->work(worker->argument);
    return NULL;
}

/* `context` is where the first errno goes. The environment may outlive any arena. */
static const struct OrtCustomHandleType *start_worker(void *context, void (*work)(void *),
                                                      void *argument)
{
    int *failure = context;
    struct worker *worker = *failure ? NULL : malloc(sizeof *worker);
    if (worker) {
        *worker = (struct worker){.work = work, .argument = argument};
        *failure = pthread_create(&worker->thread, NULL, run_worker, worker);
    } else if (!*failure) {
        *failure = ENOMEM;
    }
    if (*failure)
        free(worker);
    return (const struct OrtCustomHandleType *)(*failure ? &never_started : worker);
}

static void join_worker(const struct OrtCustomHandleType *handle)
{
    struct worker *worker = (struct worker *)handle;
    if (worker == &never_started)
        return;
    pthread_join(worker->thread, NULL);
    free(worker);
}

/* Left to itself, ONNX Runtime counts the machine's cores even where few may be used. */
static int default_threads(void)
{
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return 0;
    return CPU_COUNT(&allowed) < sysconf(_SC_NPROCESSORS_ONLN) ? CPU_COUNT(&allowed) : 0;
}

/* All sessions share one pool, so the idle threads of one never spin against another's. */
static enum pack_status create_environment(struct pack_backend *backend, struct pack_error *error)
{
    const OrtApi *api = backend->api;
    int *failure = PACK_NEW(backend->arena, int);
    OrtThreadingOptions *threading;
    ORT_TRY(CreateThreadingOptions(&threading));
    ORT_DEFER(backend->arena, ThreadingOptions, threading);
    ORT_TRY(SetGlobalIntraOpNumThreads(
        threading, backend->options.threads ? backend->options.threads : default_threads()));
    ORT_TRY(SetGlobalInterOpNumThreads(threading, 1));
    ORT_TRY(SetGlobalCustomCreateThreadFn(threading, start_worker));
    ORT_TRY(SetGlobalCustomThreadCreationOptions(threading, failure));
    ORT_TRY(SetGlobalCustomJoinThreadFn(threading, join_worker));
    ORT_TRY(CreateEnvWithGlobalThreadPools(ORT_LOGGING_LEVEL_FATAL, PACK_PROGRAM_NAME, threading,
                                           &backend->environment));
    if (*failure) {
        api->ReleaseEnv(backend->environment);
        return pack_fail(
            error, PACK_FAILED,
            "the machine cannot start the backend's threads: %s; ask for fewer with %s",
            strerror(*failure), PACK_OPTION(threads));
    }
    ORT_DEFER(backend->arena, Env, backend->environment);
    return PACK_OK;
}

enum pack_status pack_backend_start(struct pack_backend *backend, struct pack_error *error)
{
    PACK_TRY(pack_backend_status(backend, error));
    if (backend->memory)
        return PACK_OK;
    const OrtApi *api = backend->api;
    PACK_TRY(create_environment(backend, error));
    ORT_TRY(DisableTelemetryEvents(backend->environment));
    ORT_TRY(CreateCpuMemoryInfo(OrtDeviceAllocator, OrtMemTypeDefault, &backend->memory));
    ORT_DEFER(backend->arena, MemoryInfo, backend->memory);
    return PACK_OK;
}

#endif
