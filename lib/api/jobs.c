#include "api/jobs.h"

#include <malloc.h>
#include <sched.h>
#include <string.h>
#include <sys/resource.h>

#include "api/remote.h"
#include "base/number.h"
#include "base/option.h"
#include "store/hub/hub.h"

/* The readers bound their recursion with the main thread's usual stack in mind. */
#define THREAD_STACK (8 * PACK_MIB)

enum {
    MOST_JOBS_UNASKED = 8 /* each holds a whole pack's signatures in memory */
};

struct task {
    struct batch *batch;
    const char *path;
    struct pack_api_object *memory; /* its own, since an arena belongs to one thread */
    struct pack_outcome *outcome;
    enum pack_status status;
    struct pack_error error;
};

struct batch {
    const struct pack_validate_options *depth;
    struct pack_api_call *call;
    struct task *tasks;
    size_t count;
    atomic_size_t next;
};

static enum pack_status validate_one(struct pack_arena *arena, void *context,
                                     struct pack_error *error)
{
    struct task *task = context;
    const struct pack_options *options = task->batch->call->options;
    PACK_TRY(pack_options_status(options, error));
    struct pack_arena *scratch = pack_arena_child(arena);
    struct pack_validation *validation;
    enum pack_status status = pack_validate_watched(scratch, &task->batch->call, task->path,
                                                    task->batch->depth, &validation, error);
    if (status == PACK_OK)
        *task->outcome =
            pack_outcome_of(arena, validation, &options->filter, options->option_prefix);
    pack_arena_destroy(scratch);
    return status;
}

static void release_memory(void *context)
{
    struct task *task = context;
    pack_object_release(task->memory);
    task->memory = NULL;
}

static void *work(void *context)
{
    struct batch *batch = context;
    for (size_t index; (index = atomic_fetch_add(&batch->next, 1)) < batch->count;) {
        struct task *task = &batch->tasks[index];
        task->status = pack_object_enter(task->memory, validate_one, task, &task->error);
        if (task->status != PACK_OK)
            release_memory(task);
    }
    return NULL;
}

static size_t default_jobs(void)
{
    cpu_set_t usable;
    if (sched_getaffinity(0, sizeof usable, &usable) != 0)
        return 1;
    size_t cores = (size_t)CPU_COUNT(&usable);
    return cores < MOST_JOBS_UNASKED ? cores : MOST_JOBS_UNASKED;
}

/* Under `ulimit -v`, what a thread merely reserves counts too: its stack, and in glibc a heap. */
static size_t jobs_that_fit(size_t jobs)
{
    const rlim_t room_for_a_job = 128 * PACK_MIB;
    struct rlimit space;
    if (getrlimit(RLIMIT_AS, &space) != 0 || space.rlim_cur == RLIM_INFINITY)
        return jobs;
#ifdef M_ARENA_MAX
    mallopt(M_ARENA_MAX, 1);
#endif
    size_t most = space.rlim_cur / room_for_a_job;
    return jobs < most ? jobs : most;
}

/* A deep validation of a hub repository first says how much it will download, and only the caller's
 * thread can tell the host. */
static size_t choose_jobs(const struct pack_strings *paths, const struct pack_options *options)
{
    PACK_EACH (path, *paths) {
        if (paths->count == 1 || (options->validate.deep && pack_is_hub_address(*path)))
            return 1;
    }
    return jobs_that_fit(options->jobs ? (size_t)options->jobs : default_jobs());
}

/* The caller's thread works too, so a thread that cannot be started only costs time. */
static void work_in_threads(struct batch *batch, size_t jobs)
{
    pthread_t threads[PACK_MAX_JOBS];
    size_t started = 0;
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) == 0) {
        pthread_attr_setstacksize(&attributes, THREAD_STACK);
        while (started + 1 < jobs && started + 1 < batch->count && started < PACK_MAX_JOBS &&
               pthread_create(&threads[started], &attributes, work, batch) == 0)
            started++;
        pthread_attr_destroy(&attributes);
    }
    work(batch);
    while (started)
        pthread_join(threads[--started], NULL);
}

static struct pack_outcome failed(struct pack_arena *arena, const struct task *task)
{
    const char *cause =
        pack_spell_options(arena, task->error.message, task->batch->call->options->option_prefix);
    return (struct pack_outcome){
        .path = task->path,
        .failure =
            strstr(cause, task->path) ? cause : pack_format(arena, "%s: %s", task->path, cause),
        .status = task->status,
    };
}

struct pack_outcomes pack_validate_batch(struct pack_api_call *call,
                                         const struct pack_strings *paths,
                                         const struct pack_validate_options *depth)
{
    struct pack_arena *arena = call->arena;
    size_t count = paths->count;
    struct pack_outcomes outcomes = {PACK_NEW_ARRAY(arena, struct pack_outcome, count), count};
    struct batch batch = {depth, call, PACK_NEW_ARRAY(arena, struct task, count), count, 0};
    for (size_t i = 0; i < count; i++) {
        struct task *task = &batch.tasks[i];
        *task = (struct task){&batch, paths->items[i], pack_object_create(sizeof *task->memory),
                              .outcome = &outcomes.items[i]};
        if (!task->memory)
            pack_arena_exhausted(arena);
        pack_arena_defer(arena, release_memory, task);
    }
    work_in_threads(&batch, choose_jobs(paths, call->options));
    for (size_t i = 0; i < count; i++) {
        if (batch.tasks[i].status != PACK_OK)
            outcomes.items[i] = failed(arena, &batch.tasks[i]);
    }
    return outcomes;
}
