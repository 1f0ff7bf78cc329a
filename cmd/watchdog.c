/* The thread that waits for a signal or the deadline. It uses neither arenas nor stdio streams,
 * whose locks the main thread may hold for ever. */
#include "watchdog.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"

#define WAKE_SIGNAL SIGRTMIN

enum {
    EXIT_SIGNAL_BASE = 128, /* as the shell reports a signal */
    LONGEST_WAIT = 3600,    /* seconds */
};

struct watchdog {
    pthread_t thread;
    sigset_t signals, old_mask;
    double timeout, deadline;
    const char *schema;
    bool interactive;
    _Atomic(const char *) phase;

    pthread_mutex_t lock; /* guards the rest; whoever ends the process never lets go of it */
    struct pack_handle *pack;
    bool finished, stopped;
};

static _Noreturn void end_process(struct watchdog *watchdog, const char *message, int code)
{
    pack_handle_remove_temporary(watchdog->pack);
    alarm(1); /* in case a full pipe blocks these last words */
    dprintf(STDERR_FILENO, "%serror: %s\n", watchdog->interactive ? "\n" : "", message);
    if (watchdog->schema && !watchdog->finished)
        dprintf(STDOUT_FILENO, "{\n  \"schema\": \"%s\",\n  \"error\": \"%s\"\n}\n",
                watchdog->schema, message);
    _exit(code);
}

static int wait_for_signal(const struct watchdog *watchdog, bool timed)
{
    double left = timed ? watchdog->deadline - pack_clock_seconds() : LONGEST_WAIT;
    left = left < 0 ? 0 : left > LONGEST_WAIT ? LONGEST_WAIT : left;
    struct timespec wait = {(time_t)left, (long)((left - (double)(time_t)left) * 1e9)};
    return sigtimedwait(&watchdog->signals, NULL, &wait);
}

static void *watch(void *context)
{
    struct watchdog *watchdog = context;
    bool timed = watchdog->timeout > 0;
    for (bool stopped = false; !stopped;) {
        int number = wait_for_signal(watchdog, timed);
        pthread_mutex_lock(&watchdog->lock);
        if (number > 0 && number != WAKE_SIGNAL)
            end_process(watchdog, number == SIGINT ? "interrupted" : "terminated",
                        EXIT_SIGNAL_BASE + number);
        stopped = watchdog->stopped;
        timed = timed && !watchdog->finished && !stopped;
        if (timed && pack_clock_seconds() >= watchdog->deadline) {
            char message[128];
            snprintf(message, sizeof message, "timed out after %g s, while %s (--timeout)",
                     watchdog->timeout, atomic_load(&watchdog->phase));
            end_process(watchdog, message, PACK_INVALID);
        }
        pthread_mutex_unlock(&watchdog->lock);
    }
    return NULL;
}

static void restore_signals(void *context)
{
    const struct watchdog *watchdog = context;
    pthread_sigmask(SIG_SETMASK, &watchdog->old_mask, NULL);
}

static void stop(void *context)
{
    struct watchdog *watchdog = context;
    watchdog_hold(watchdog);
    watchdog->stopped = true;
    pthread_kill(watchdog->thread, WAKE_SIGNAL);
    watchdog_release(watchdog);
    pthread_join(watchdog->thread, NULL);
}

enum pack_status watchdog_start(struct invocation *call, double timeout, const char *schema,
                                struct watchdog **out_watchdog)
{
    struct watchdog *watchdog = *out_watchdog = PACK_NEW(call->arena, struct watchdog);
    *watchdog = (struct watchdog){.timeout = timeout,
                                  .deadline = pack_clock_seconds() + timeout,
                                  .schema = schema,
                                  .interactive = call->err.interactive,
                                  .phase = "reading the request",
                                  .lock = PTHREAD_MUTEX_INITIALIZER};
    sigemptyset(&watchdog->signals);
    sigaddset(&watchdog->signals, SIGINT);
    sigaddset(&watchdog->signals, SIGTERM);
    sigaddset(&watchdog->signals, SIGQUIT);
    sigaddset(&watchdog->signals, WAKE_SIGNAL);
    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) /* as by nohup */
        sigaddset(&watchdog->signals, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &watchdog->signals, &watchdog->old_mask);
    pack_arena_defer(call->arena, restore_signals, watchdog);
    int failure = pthread_create(&watchdog->thread, NULL, watch, watchdog);
    if (failure)
        return pack_fail(call->error, PACK_FAILED, "cannot start a thread: %s", strerror(failure));
    pack_arena_defer(call->arena, stop, watchdog);
    return PACK_OK;
}

/* Runs before the pack goes. It removes the files itself, so that no signal falls in between. */
static void let_go(void *context)
{
    struct watchdog *watchdog = context;
    watchdog_hold(watchdog);
    pack_handle_remove_temporary(watchdog->pack);
    watchdog->pack = NULL;
    watchdog_release(watchdog);
}

void watchdog_adopt(struct watchdog *watchdog, struct pack_arena *arena, struct pack_handle *pack)
{
    watchdog_hold(watchdog);
    watchdog->pack = pack;
    watchdog_release(watchdog);
    pack_arena_defer(arena, let_go, watchdog);
}

void watchdog_phase(struct watchdog *watchdog, const char *phase)
{
    atomic_store(&watchdog->phase, phase);
}

void watchdog_finish(struct watchdog *watchdog)
{
    watchdog_hold(watchdog);
    watchdog->finished = true;
    watchdog_release(watchdog);
}

void watchdog_hold(struct watchdog *watchdog)
{
    pthread_mutex_lock(&watchdog->lock);
}

void watchdog_release(struct watchdog *watchdog)
{
    pthread_mutex_unlock(&watchdog->lock);
}
