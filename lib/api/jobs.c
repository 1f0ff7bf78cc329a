#include "api/jobs.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "base/number.h"

/* The readers bound their recursion with the main thread's usual stack in mind. */
#define THREAD_STACK (8 * PACK_MIB)

struct task {
    const struct batch *batch;
    const char *path;
    struct pack_arena *arena; /* a root of its own, since an arena belongs to one thread */
    struct pack_outcome *outcome;
    enum pack_status status;
    struct pack_error error;
};

struct batch {
    const struct pack_validate_options *options;
    const struct pack_filter *filter;
    struct task *tasks;
    size_t count;
    atomic_size_t next;
};

static enum pack_status validate_one(struct pack_arena *arena, void *context,
                                     struct pack_error *error)
{
    struct task *task = context;
    struct pack_arena *scratch = pack_arena_child(arena);
    struct pack_validation *validation;
    enum pack_status status =
        pack_validate(scratch, task->path, task->batch->options, &validation, error);
    if (status == PACK_OK)
        *task->outcome = pack_outcome_of(arena, validation, task->batch->filter);
    pack_arena_destroy(scratch);
    return status;
}

static void release_arena(void *context)
{
    struct task *task = context;
    pack_arena_destroy(task->arena);
    task->arena = NULL;
}

static void *work(void *context)
{
    struct batch *batch = context;
    for (size_t index; (index = atomic_fetch_add(&batch->next, 1)) < batch->count;) {
        struct task *task = &batch->tasks[index];
        task->status = pack_arena_guard(task->arena, validate_one, task, &task->error);
        if (task->status != PACK_OK)
            release_arena(task);
    }
    return NULL;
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
    const char *cause = task->error.message;
    return (struct pack_outcome){
        .path = task->path,
        .failure =
            strstr(cause, task->path) ? cause : pack_format(arena, "%s: %s", task->path, cause),
        .status = PACK_FAILED,
    };
}

struct pack_outcomes pack_validate_batch(struct pack_arena *arena, const struct pack_strings *paths,
                                         const struct pack_validate_options *options,
                                         const struct pack_filter *filter, size_t jobs)
{
    size_t count = paths->count;
    struct pack_outcomes outcomes = {PACK_NEW_ARRAY(arena, struct pack_outcome, count), count};
    struct batch batch = {options, filter, PACK_NEW_ARRAY(arena, struct task, count), count, 0};
    for (size_t i = 0; i < count; i++) {
        struct task *task = &batch.tasks[i];
        *task = (struct task){&batch, paths->items[i], pack_arena_create(),
                              .outcome = &outcomes.items[i]};
        if (!task->arena)
            pack_arena_exhausted(arena);
        pack_arena_defer(arena, release_arena, task);
    }
    work_in_threads(&batch, jobs);
    for (size_t i = 0; i < count; i++) {
        if (batch.tasks[i].status != PACK_OK)
            outcomes.items[i] = failed(arena, &batch.tasks[i]);
    }
    return outcomes;
}
