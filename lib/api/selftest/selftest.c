/* Runs the self-test, and says how each check went. */
#include "selftest.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

#include "api/answer.h"
#include "base/temporary.h"

struct trial {
    const struct selftest_group *group;
    const struct selftest *test;
    const char *observed; /* NULL if it was skipped */
};

struct trials {
    struct trial *items;
    size_t count, capacity;
    size_t passed, failed, skipped, controls;
    const char *no_backend; /* the reason, or NULL */
};

static void restore_signals(void *mask)
{
    pthread_sigmask(SIG_SETMASK, mask, NULL);
}

/* A check takes milliseconds, so an interruption simply waits until its files are gone. */
static enum pack_status open_fixture(struct fixture *pack, struct pack_error *error)
{
    sigset_t held, *before = PACK_NEW(pack->arena, sigset_t);
    sigemptyset(&held);
    sigaddset(&held, SIGINT);
    sigaddset(&held, SIGTERM);
    sigaddset(&held, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &held, before);
    pack_arena_defer(pack->arena, restore_signals, before);

    pack->directory = pack_temporary_folder(pack->arena);
    if (!pack->directory)
        return pack_fail(error, PACK_FAILED, "cannot create a directory in %s: %s",
                         pack_temporary_root(), strerror(errno));
    return PACK_OK;
}

static enum pack_status observe(struct pack_api_call *call, struct trial *trial)
{
    struct fixture pack = {.arena = pack_arena_child(call->arena)};
    PACK_TRY(open_fixture(&pack, call->error));
    const struct selftest *test = trial->test;
    if (test->build)
        test->build(&pack);
    else
        fixture_alphabet(&pack, test->old, test->replacement);
    if (!pack.failure)
        trial->observed = pack_strdup(call->arena, trial->group->observe(&pack, test));
    else
        pack_error_set(call->error, "%s", pack.failure);
    pack_arena_destroy(pack.arena);
    return trial->observed ? PACK_OK : PACK_FAILED;
}

static bool has_passed(const struct trial *trial)
{
    return pack_streq(trial->observed, trial->test->expected);
}

static enum pack_status run_group(struct pack_api_call *call, const struct selftest_group *group,
                                  struct trials *trials)
{
    struct pack_error absence;
    if (group->needs_backend &&
        pack_backend_status(pack_backend_load(call->arena, NULL), &absence) != PACK_OK)
        trials->no_backend =
            pack_spell_options(call->arena, absence.message, call->options->option_prefix);
    for (const struct selftest *test = group->tests; test->claim; test++) {
        struct trial trial = {group, test, NULL};
        if (!group->needs_backend || !trials->no_backend)
            PACK_TRY(observe(call, &trial));
        PACK_APPEND(call->arena, *trials, trial);
        ++*(has_passed(&trial) ? &trials->passed
            : trial.observed   ? &trials->failed
                               : &trials->skipped);
        trials->controls += trial.observed && test->control;
    }
    return PACK_OK;
}

static void write_trial(const struct pack_rendering *rendering, const struct trial *trial)
{
    const struct pack_terminal *out = rendering->out;
    bool passed = has_passed(trial);
    pack_print(out, passed ? PACK_STYLE_GOOD : PACK_STYLE_ERROR, passed ? "  ok    " : "  FAIL  ");
    pack_print(out, PACK_STYLE_PLAIN, "%s", trial->test->claim);
    pack_print(out, PACK_STYLE_DIM, "%s\n", trial->test->control ? " (negative control)" : "");
    if (!passed)
        pack_print(out, PACK_STYLE_PLAIN, "        expected: %s\n        found:    %s\n",
                   trial->test->expected, pack_inert(rendering->arena, trial->observed));
}

static void write_text(const struct pack_rendering *rendering, const void *content)
{
    const struct trials *trials = content;
    PACK_EACH (trial, *trials) {
        bool first = trial->test == trial->group->tests;
        if (first)
            pack_print(rendering->out, PACK_STYLE_BOLD, "%s\n", trial->group->name);
        if (trial->observed)
            write_trial(rendering, trial);
        else if (first)
            pack_print(rendering->out, PACK_STYLE_WARNING, "  skipped: %s\n",
                       pack_inert(rendering->arena, trials->no_backend));
    }
    pack_print(rendering->out, trials->failed ? PACK_STYLE_ERROR : PACK_STYLE_GOOD,
               "selftest: %zu passed, %zu failed, %zu skipped; %zu were negative controls\n",
               trials->passed, trials->failed, trials->skipped, trials->controls);
}

static enum pack_status run_all(struct pack_api_call *call)
{
    static const struct pack_answer_format formats[] = {{"text", write_text}, {0}};
    struct trials *trials = PACK_NEW(call->arena, struct trials);
    PACK_TRY(run_group(call, &selftest_discovery, trials));
    PACK_TRY(run_group(call, &selftest_validation, trials));
    PACK_TRY(run_group(call, &selftest_running, trials));
    pack_call_answer(call, formats, trials);
    return trials->failed ? PACK_INVALID : PACK_OK;
}

enum pack_status pack_selftest(struct pack_options *options, struct pack_answer **out_answer,
                               struct pack_error *error)
{
    struct pack_api_call call = {.work = run_all, .options = options};
    return pack_call(&call, out_answer, error);
}
