/* pack --selftest: known answers, from packs that it builds itself. */
#include "selftest/selftest.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "command.h"
#include "run/backend.h"

struct tally {
    size_t passed, failed, skipped, controls;
};

static void release_directory(void *path)
{
    fixture_remove(path);
}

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

    const char *base = pack_is_blank(getenv("TMPDIR")) ? "/tmp" : getenv("TMPDIR");
    char *path = pack_format(pack->arena, "%s/pack-selftest-XXXXXX", base);
    if (!mkdtemp(path))
        return pack_fail(error, PACK_FAILED, "cannot create a directory in %s: %s", base,
                         strerror(errno));
    pack_arena_defer(pack->arena, release_directory, path);
    pack->directory = path;
    return PACK_OK;
}

static enum pack_status run_test(struct invocation *call, const struct selftest *test,
                                 struct tally *tally)
{
    struct fixture pack = {.arena = pack_arena_child(call->arena)};
    PACK_TRY(open_fixture(&pack, call->error));
    test->build(&pack);
    if (pack.failure)
        return pack_fail(call->error, PACK_FAILED, "%s", pack.failure);
    const char *observed = test->observe(&pack);
    bool passed = pack_streq(observed, test->expected);
    pack_print(&call->out, passed ? PACK_STYLE_GOOD : PACK_STYLE_ERROR,
               passed ? "  ok    " : "  FAIL  ");
    pack_print(&call->out, PACK_STYLE_PLAIN, "%s", test->claim);
    pack_print(&call->out, PACK_STYLE_DIM, "%s\n", test->control ? " (negative control)" : "");
    if (!passed)
        pack_print(&call->out, PACK_STYLE_PLAIN, "        expected: %s\n        found:    %s\n",
                   test->expected, pack_inert(pack.arena, observed));
    tally->passed += passed;
    tally->failed += !passed;
    tally->controls += test->control;
    pack_arena_destroy(pack.arena);
    return PACK_OK;
}

static enum pack_status run_group(struct invocation *call, const struct selftest_group *group,
                                  struct tally *tally)
{
    struct pack_error absence;
    bool skip = group->needs_backend &&
                pack_backend_status(pack_backend_load(call->arena, NULL), &absence) != PACK_OK;
    pack_print(&call->out, PACK_STYLE_BOLD, "%s\n", group->name);
    if (skip)
        pack_print(&call->out, PACK_STYLE_WARNING, "  skipped: %s\n",
                   pack_inert(call->arena, absence.message));
    for (const struct selftest *test = group->tests; test->claim; test++) {
        if (skip)
            tally->skipped++;
        else
            PACK_TRY(run_test(call, test, tally));
    }
    return PACK_OK;
}

static enum pack_status run(struct invocation *call)
{
    struct tally tally = {0};
    PACK_TRY(run_group(call, &selftest_discovery, &tally));
    PACK_TRY(run_group(call, &selftest_validation, &tally));
    PACK_TRY(run_group(call, &selftest_running, &tally));
    pack_print(&call->out, tally.failed ? PACK_STYLE_ERROR : PACK_STYLE_GOOD,
               "selftest: %zu passed, %zu failed, %zu skipped; %zu were negative controls\n",
               tally.passed, tally.failed, tally.skipped, tally.controls);
    return tally.failed ? PACK_INVALID : PACK_OK;
}

const struct command selftest_command = {
    .name = "selftest",
    .operands = "",
    .summary = "check this installation against known answers",
    .description =
        "Builds small packs under TMPDIR, lists, validates and runs them with the same code as any "
        "other pack, and compares the results with known answers. Some packs are broken on "
        "purpose, "
        "to show that the checks can fail. It needs no pack, device, network or source tree.\n\n"
        "Without ONNX Runtime the checks of `run` are skipped, and it says so. The exit code is 1 "
        "if any check fails.\n\n"
        "The flags --selftest and --self-test, alone or after `components`, do the same.",
    .options = (const struct option_spec[]){{0}},
    .examples = (const char *const[]){"Check an installation", "", NULL},
    .run = run,
};
