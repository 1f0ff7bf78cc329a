#include "supervisor.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/temporary.h"

enum {
    EXIT_SIGNAL_BASE = 128, /* as the shell reports a signal */
    LONGEST_WAIT = 3600,    /* seconds */
    SAVING_GRACE = 5,       /* seconds */
};

struct shared {
    struct activity activity;
    bool finished; /* the rest is set */
    enum pack_status status;
    int write_error;
    struct pack_error error;
};

struct supervision {
    struct invocation *call;
    supervised_job job;
    struct shared *shared;
    sigset_t signals;
    pid_t child;
    double timeout, deadline;
};

void activity_set(struct activity *activity, const char *phase, const char *component)
{
    snprintf(activity->phase, sizeof activity->phase, "%s", phase);
    snprintf(activity->component, sizeof activity->component, "%s", component ? component : "");
}

static enum pack_status run_job(struct pack_arena *arena, void *context, struct pack_error *error)
{
    (void)arena, (void)error;
    const struct supervision *supervision = context;
    return supervision->job(supervision->call, &supervision->shared->activity);
}

/* It releases nothing: a backend can crash or hang there too, and the parent removes the files. */
static _Noreturn void be_child(struct supervision *supervision, pid_t parent)
{
    struct invocation *call = supervision->call;
    struct shared *shared = supervision->shared;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(PACK_FAILED);
    shared->status = pack_arena_guard(call->arena, run_job, supervision, call->error);
    flush_output(call);
    shared->write_error = call->write_error;
    shared->error = *call->error;
    shared->finished = true;
    _exit(0);
}

/* Only a pack that is no directory is ever unpacked. If no folder can be made, the job says why. */
static void confine_temporary_files(const struct invocation *call, struct pack_arena *until)
{
    bool any_packed = false;
    struct stat status;
    PACK_EACH (operand, call->operands)
        any_packed |= stat(*operand, &status) != 0 || !S_ISDIR(status.st_mode);
    const char *path = any_packed ? pack_temporary_folder(until) : NULL;
    if (path)
        setenv("TMPDIR", path, 1);
}

/* The child keeps them blocked, so that it ends only when the parent says. */
static void block_signals(sigset_t *signals, sigset_t *out_before)
{
    struct sigaction hangup;
    sigemptyset(signals);
    sigaddset(signals, SIGINT);
    sigaddset(signals, SIGTERM);
    sigaddset(signals, SIGQUIT);
    sigaddset(signals, SIGCHLD);
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) /* as by nohup */
        sigaddset(signals, SIGHUP);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, signals, out_before);
}

/* SIGCHLD once the child has ended, another signal that came first, or 0 at the deadline. */
static int wait_for_end(const struct supervision *supervision, int *out_ending)
{
    for (;;) {
        double left = fmin(fmax(supervision->deadline - pack_clock_seconds(), 0), LONGEST_WAIT);
        struct timespec wait = {(time_t)left, (long)((left - floor(left)) * 1e9)};
        int number = sigtimedwait(&supervision->signals, NULL, &wait);
        if (waitpid(supervision->child, out_ending, WNOHANG) != 0)
            return SIGCHLD;
        if (number > 0 && number != SIGCHLD)
            return number;
        if (left == 0)
            return 0;
    }
}

static void end_child(const struct supervision *supervision)
{
    double patience = pack_clock_seconds() + SAVING_GRACE;
    while (supervision->shared->activity.saving && pack_clock_seconds() < patience)
        usleep(1000);
    kill(supervision->child, SIGKILL);
    waitpid(supervision->child, NULL, 0);
}

/* The child may have written anything there as it crashed. */
static const char *describe(struct pack_arena *arena, const struct activity *activity)
{
    const char *phase =
        pack_strndup(arena, activity->phase, strnlen(activity->phase, sizeof activity->phase));
    int length = (int)strnlen(activity->component, sizeof activity->component);
    return length ? pack_format(arena, "%s component `%.*s`", phase, length, activity->component)
                  : phase;
}

static bool memory_is_limited(void)
{
    struct rlimit space, data;
    return (getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY) ||
           (getrlimit(RLIMIT_DATA, &data) == 0 && data.rlim_cur != RLIM_INFINITY);
}

static enum pack_status explain_crash(struct invocation *call, int ending, const char *doing)
{
    static const struct {
        int number;
        enum pack_status status;
        const char *name, *cause;
    } signals[] = {
        {SIGFPE, PACK_INVALID, "SIGFPE", "an integer division overflowed, or was by zero"},
        {SIGBUS, PACK_INVALID, "SIGBUS", "a file was cut short while it was in use"},
        {SIGSEGV, PACK_INVALID, "SIGSEGV", "the backend used memory that is not its own"},
        {SIGABRT, PACK_INVALID, "SIGABRT", "the backend gave up"},
        {SIGILL, PACK_FAILED, "SIGILL",
         "this processor lacks an instruction that the backend uses"},
        {SIGKILL, PACK_FAILED, "SIGKILL", "the machine may have run out of memory"},
        {SIGXCPU, PACK_FAILED, "SIGXCPU", "it reached the limit on processor time"},
    };
    static const char starved[] = "it may have reached the limit on memory";
    if (!WIFSIGNALED(ending))
        return pack_fail(call->error, PACK_FAILED, "the backend exited with code %d while %s%s%s",
                         WEXITSTATUS(ending), doing, memory_is_limited() ? ": " : "",
                         memory_is_limited() ? starved : "");
    int number = WTERMSIG(ending);
    for (size_t i = 0; i < PACK_COUNT_OF(signals); i++) {
        bool is_starved = number == SIGABRT && memory_is_limited();
        if (signals[i].number == number)
            return pack_fail(call->error, is_starved ? PACK_FAILED : signals[i].status,
                             "the run was ended by %s (signal %d) while %s: %s", signals[i].name,
                             number, doing, is_starved ? starved : signals[i].cause);
    }
    return pack_fail(call->error, PACK_FAILED, "the run was ended by signal %d (%s) while %s",
                     number, strsignal(number), doing);
}

static enum pack_status await_verdict(const struct supervision *supervision)
{
    struct invocation *call = supervision->call;
    const struct shared *shared = supervision->shared;
    int ending = 0, number = wait_for_end(supervision, &ending);
    if (number != SIGCHLD)
        end_child(supervision);
    if (shared->finished) {
        call->write_error = shared->write_error;
        return pack_fail(call->error, shared->status, "%s", shared->error.message);
    }
    const char *doing = describe(call->arena, &shared->activity);
    call->answered = shared->activity.answering;
    call->cut_short = true;
    if (number == SIGCHLD)
        return explain_crash(call, ending, doing);
    if (number == 0)
        return pack_fail(call->error, PACK_INVALID, "timed out after %g s, while %s (--timeout)",
                         supervision->timeout, doing);
    return pack_fail(call->error, (enum pack_status)(EXIT_SIGNAL_BASE + number), "%s",
                     number == SIGINT ? "interrupted" : "terminated");
}

static volatile sig_atomic_t verdict;

static void leave(int number)
{
    (void)number;
    _exit(verdict);
}

/* A full pipe may block the last words. They get a second, or what is left of the time. */
static void bound_last_words(const struct supervision *supervision, enum pack_status status)
{
    double left = supervision->call->cut_short ? 0 : supervision->deadline - pack_clock_seconds();
    verdict = status;
    signal(SIGALRM, leave);
    if (left < INFINITY)
        alarm((unsigned)fmax(1, left));
}

enum pack_status supervise(struct invocation *call, double timeout, supervised_job job)
{
    struct supervision supervision = {call, job, .timeout = timeout,
                                      .deadline =
                                          timeout > 0 ? pack_clock_seconds() + timeout : INFINITY};
    supervision.shared = mmap(NULL, sizeof *supervision.shared, PROT_READ | PROT_WRITE,
                              MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (supervision.shared == MAP_FAILED)
        pack_arena_exhausted(call->arena);
    activity_set(&supervision.shared->activity, "reading the request", NULL);
    sigset_t before;
    block_signals(&supervision.signals, &before);
    struct pack_arena *temporary = pack_arena_child(call->arena);
    confine_temporary_files(call, temporary);

    pid_t parent = getpid();
    supervision.child = fork();
    if (supervision.child == 0)
        be_child(&supervision, parent);
    enum pack_status status =
        supervision.child > 0
            ? await_verdict(&supervision)
            : pack_fail(call->error, PACK_FAILED, "cannot start a process: %s", strerror(errno));
    pack_arena_destroy(temporary);
    munmap(supervision.shared, sizeof *supervision.shared);
    bound_last_words(&supervision, status);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return status;
}
