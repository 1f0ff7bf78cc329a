/* pack validate: whether packs are sound. */
#include <malloc.h>
#include <sched.h>
#include <sys/resource.h>

#include "api/jobs.h"
#include "base/number.h"
#include "render/findings/formats.h"
#include "runtime/target.h"
#include "settings.h"

/* By default. Each job holds a whole pack's signatures in memory. */
enum {
    MOST_JOBS_UNASKED = 8
};

static int64_t default_jobs(void)
{
    cpu_set_t usable;
    if (sched_getaffinity(0, sizeof usable, &usable) != 0)
        return 1;
    return CPU_COUNT(&usable) < MOST_JOBS_UNASKED ? CPU_COUNT(&usable) : MOST_JOBS_UNASKED;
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

static void render(struct invocation *call, const char *format, struct pack_outcomes outcomes)
{
    static const struct {
        const char *name;
        void (*render)(const struct pack_rendering *, struct pack_outcomes);
    } formats[] = {
        {"text", pack_render_text},     {"json", pack_render_json},   {"sarif", pack_render_sarif},
        {"github", pack_render_github}, {"junit", pack_render_junit},
    };
    struct pack_rendering rendering = {call->arena, &call->out, option_given(call, "verbose")};
    for (size_t i = 0; i < PACK_COUNT_OF(formats); i++) {
        if (pack_streq(format, formats[i].name))
            formats[i].render(&rendering, outcomes);
    }
}

static enum pack_status validate(struct invocation *call)
{
    const char *format;
    struct settings settings;
    struct pack_target target = {0};
    int64_t jobs = default_jobs();
    PACK_TRY(option_format(call, &format));
    PACK_TRY(option_int(call, "jobs", 1, PACK_MAX_JOBS, &jobs));
    PACK_TRY(settings_gather(call, &settings));
    PACK_EACH (text, settings.targets)
        PACK_TRY(pack_target_add(call->arena, &target, *text, call->error));

    struct pack_validate_options options = {
        .metadata_only = option_given(call, "metadata-only"),
        .deep = option_given(call, "deep"),
        .target = settings.targets.count ? &target : NULL,
    };
    if (options.metadata_only && options.deep)
        return pack_fail(call->error, PACK_FAILED, "--metadata-only contradicts --deep");
    struct pack_outcomes outcomes = pack_validate_batch(
        call->arena, &call->operands, &options, &settings.filter, jobs_that_fit((size_t)jobs));
    PACK_EACH (outcome, outcomes) {
        if (outcome->failure)
            pack_print_error(call->arena, &call->err, outcome->failure);
    }
    render(call, format, outcomes);
    return pack_outcomes_status(outcomes);
}

static const struct option_spec options[] = {
    {"format", "FORMAT", "how to print the findings", "text json sarif github junit"},
    {"json", NULL, "the same as --format json", NULL},
    {"strict", NULL, "fail on warnings too", NULL},
    {"select", "RULES", "report only these rules or families, separated by commas", NULL},
    {"ignore", "RULES", "hide these rules or families, separated by commas", NULL},
    {"target", "TARGET", "check against ort=VERSION, genai=VERSION, pack-run or a JSON file", NULL},
    {"metadata-only", NULL, "check the documents, and open nothing that they name", NULL},
    {"deep", NULL, "read payloads too: digests, non-finite weights, large JSON adapters", NULL},
    {"jobs", "N", "validate this many packs at a time; by default one per core, up to 8", NULL},
    {"no-config", NULL, "do not read " SETTINGS_FILE, NULL},
    {"verbose", NULL, "show like findings one by one, and notes in full", NULL},
    {0},
};

static const char *const examples[] = {
    "check one pack",
    "./model",
    "check every pack of a repository, for GitHub code scanning",
    "models/* --format sarif > pack.sarif",
    "fail on warnings too, except those about the tokenizer",
    "./model --strict --ignore tokenizer",
    "ask whether ONNX Runtime 1.20 can load it",
    "./model --target ort=1.20",
    NULL,
};

const struct command validate_command = {
    .name = "validate",
    .operands = "PACK...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "check whether packs are sound",
    .description =
        "Checks each pack's manifests, graphs, weights, adapters and tokenizer against their "
        "formats and against each other, without reading the weights themselves. A pack with "
        "an error is sure to fail or be refused; one with a warning might be. Whatever could not "
        "be "
        "examined is listed with the reason.\n\n"
        "--select, --ignore, --strict and --target are also read from " SETTINGS_FILE
        " in the working directory. With several packs, exit status 2 outranks 1, and 1 "
        "outranks 3.",
    .options = options,
    .examples = examples,
    .json_schema = PACK_VALIDATE_SCHEMA,
    .run = validate,
};
