/* The environment and its threads. If a thread cannot be started, or memory runs out while the
 * environment is made, ONNX Runtime waits for ever on the threads that it has. So the machine is
 * tried first. */
#include "base/option.h"
#include "run/ort/ort.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define ENVIRONMENT_BYTES ((size_t)32 << 20) /* more than its tables of operators take */

struct trial {
    sem_t started, ended;
};

/* A thread's first allocation reserves a heap, which a later thread takes over. */
static void *stand_in(void *context)
{
    struct trial *trial = context;
    void *volatile block = malloc(1);
    free(block);
    sem_post(&trial->started);
    while (sem_wait(&trial->ended) != 0)
        continue;
    return NULL;
}

/* 0 if there is room for the threads and the environment at once, else an errno. */
static int try_threads(struct pack_arena *arena, int count)
{
    pthread_t *threads = PACK_NEW_ARRAY(arena, pthread_t, (size_t)count);
    struct trial trial;
    int started = 0, failure = 0;
    sem_init(&trial.started, 0, 0);
    sem_init(&trial.ended, 0, 0);
    void *room =
        mmap(NULL, ENVIRONMENT_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED)
        return errno;
    while (started < count &&
           !(failure = pthread_create(&threads[started], NULL, stand_in, &trial))) {
        while (sem_wait(&trial.started) != 0)
            continue;
        started++;
    }
    for (int i = 0; i < started; i++)
        sem_post(&trial.ended);
    for (int i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    munmap(room, ENVIRONMENT_BYTES);
    return failure;
}

static int allowed_cores(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                               : (int)sysconf(_SC_NPROCESSORS_ONLN);
}

/* Left to itself, ONNX Runtime counts the machine's cores even where few may be used. */
static int default_threads(void)
{
    return allowed_cores() < sysconf(_SC_NPROCESSORS_ONLN) ? allowed_cores() : 0;
}

/* All sessions share one pool, so the idle threads of one never spin against another's. */
static enum pack_status create_environment(struct pack_backend *backend, struct pack_error *error)
{
    const OrtApi *api = backend->api;
    int threads = backend->options.threads ? backend->options.threads : allowed_cores();
    int failure = try_threads(backend->arena, threads - 1); /* the caller's is one of them */
    if (failure)
        return pack_fail(error, PACK_FAILED,
                         "the machine has no room for %d threads: %s; ask for fewer with %s",
                         threads, strerror(failure), PACK_OPTION(threads));
    OrtThreadingOptions *threading;
    ORT_TRY(CreateThreadingOptions(&threading));
    ORT_DEFER(backend->arena, ThreadingOptions, threading);
    ORT_TRY(SetGlobalIntraOpNumThreads(
        threading, backend->options.threads ? backend->options.threads : default_threads()));
    ORT_TRY(SetGlobalInterOpNumThreads(threading, 1));
    /* With more threads than cores, the idle ones would spin while the busy ones wait. */
    if (threads > allowed_cores())
        ORT_TRY(SetGlobalSpinControl(threading, 0));
    ORT_TRY(CreateEnvWithGlobalThreadPools(ORT_LOGGING_LEVEL_FATAL, PACK_PROGRAM_NAME, threading,
                                           &backend->environment));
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
