/* pack run: execute a pack. */
#include <errno.h>
#include <string.h>

#include "decoded.h"
#include "render/findings/formats.h"
#include "render/result.h"
#include "run/clock.h"
#include "run/files/expect.h"
#include "run_files.h"
#include "run_request.h"

#define LEAST_TIMEOUT 0.001
#define MOST_TIMEOUT 1e9

enum {
    MOST_THREADS = 1024,
    SHOWN_NAME = 48, /* bytes, so that the progress stays on one line */
    SHOWN_UNUSED = 6,
};

struct display {
    struct invocation *call;
    struct watchdog *watchdog;
    size_t progress_width; /* of the line on the terminal, or 0 */
    bool line_open;        /* text has been streamed without its line's end */
    bool output_failed;
};

static void clear_progress(struct display *display)
{
    if (display->progress_width > 0)
        fprintf(display->call->err.file, "\r%*s\r", (int)display->progress_width, "");
    display->progress_width = 0;
}

static void show_progress(struct display *display, const char *text)
{
    clear_progress(display);
    if (!display->call->err.interactive)
        return;
    pack_print(&display->call->err, PACK_STYLE_DIM, "%s", text);
    display->progress_width = pack_text_width(text);
}

static void on_loading(void *context, const char *component, size_t done, size_t total)
{
    struct display *display = context;
    struct pack_arena *arena = display->call->arena;
    watchdog_phase(display->watchdog, component ? "loading" : "running");
    if (!component) {
        show_progress(display, "running...");
        return;
    }
    const char *name = pack_inert(arena, pack_format(arena, "%.*s", SHOWN_NAME, component));
    show_progress(display, pack_format(arena, "loading %s (%zu of %zu)...", name, done + 1, total));
}

static void on_note(void *context, const char *message)
{
    struct display *display = context;
    clear_progress(display);
    pack_print(&display->call->err, PACK_STYLE_NOTE, "note");
    fprintf(display->call->err.file, ": %s\n", pack_inert(display->call->arena, message));
}

static enum pack_status on_text(void *context, struct pack_slice text, struct pack_error *error)
{
    struct display *display = context;
    FILE *out = display->call->out.file;
    clear_progress(display);
    print_decoded(display->call, text);
    display->line_open = true;
    if (fflush(out) == 0 && !ferror(out))
        return PACK_OK;
    display->output_failed = true;
    return pack_fail(error, PACK_FAILED, "cannot write the output: %s", strerror(errno));
}

static enum pack_status on_row_ended(void *context, struct pack_error *error)
{
    struct display *display = context;
    PACK_TRY(on_text(display, (struct pack_slice){"\n", 1}, error));
    display->line_open = false;
    return PACK_OK;
}

/* The message names the first error; here they are all shown with their places. */
static void show_refusals(struct invocation *call, const struct pack_validation *validation,
                          struct pack_faults refusals)
{
    struct pack_validation shown = *validation;
    shown.sink = (struct pack_sink){.arena = call->arena};
    PACK_EACH (diag, refusals)
        PACK_APPEND(call->arena, shown.sink.diags, (struct pack_diag *)*diag);
    struct pack_filter everything = {0};
    struct pack_outcome outcome = pack_outcome_of(call->arena, &shown, &everything);
    pack_render_findings(&(struct pack_rendering){call->arena, .out = &call->err}, &outcome);
}

static enum pack_status execute(struct display *display, const struct pack_request *request,
                                struct pack_result *result)
{
    static const struct pack_validate_options validate_options = {0};
    struct invocation *call = display->call;
    double start = pack_clock_seconds();
    int64_t threads = 0;
    PACK_TRY(option_int(call, "threads", 1, MOST_THREADS, &threads));
    struct pack_backend_options backend = {option_text(call, "ort-lib"),
                                           option_text(call, "provider"), (int)threads};
    bool streams = !option_given(call, "json");
    struct pack_executor_options options = {
        .component = option_text(call, "component"),
        .backend = pack_backend_load(call->arena, &backend),
    };
    struct pack_run_observer observer = {
        display, on_loading, on_note, streams ? on_text : NULL, streams ? on_row_ended : NULL,
        NULL};
    watchdog_phase(display->watchdog, "validating");
    show_progress(display, "validating...");
    struct pack_validation *validation;
    PACK_TRY(pack_validate(call->arena, call->operands.items[0], &validate_options, &validation,
                           call->error));
    if (validation->inventory)
        watchdog_adopt(display->watchdog, validation->inventory->store);
    double opening = pack_clock_seconds() - start;

    enum pack_status status =
        pack_executor_run(call->arena, pack_executor_create(call->arena, validation, &options),
                          request, &observer, result, call->error);
    result->timing.load += opening;
    result->timing.total += opening;
    clear_progress(display);
    if (result->refusals.count > 0)
        show_refusals(call, validation, result->refusals);
    return status;
}

static void report(struct display *display, const struct pack_result *result,
                   const struct pack_strings *written, enum pack_status status)
{
    struct invocation *call = display->call;
    struct pack_arena *arena = call->arena;
    if (option_given(call, "json")) {
        json_t *root = pack_result_json(arena, result);
        if (option_given(call, "output-dir"))
            pack_json_set_strings(arena, root, "files", written);
        if (status != PACK_OK)
            pack_json_set_text(arena, root, "error", call->error->message);
        pack_json_print(arena, call->out.file, root);
    } else {
        pack_result_print_outputs(arena, &call->out, result);
    }
    fflush(call->out.file);
    PACK_EACH (path, *written)
        fprintf(call->err.file, "wrote %s\n", pack_inert(arena, *path));
    if (result->unused.count > 0)
        on_note(display, pack_format(arena, "%s went unused",
                                     pack_quote_list(arena, &result->unused, SHOWN_UNUSED)));
    if (call->err.interactive)
        pack_result_print_timing(&call->err, result);
    if (status != PACK_OK) { /* main would print a second JSON document */
        pack_print(&call->err, PACK_STYLE_ERROR, "error");
        fprintf(call->err.file, ": %s\n", pack_inert(arena, call->error->message));
    }
    *call->error->message = '\0';
}

static enum pack_status run(struct invocation *call)
{
    struct display display = {.call = call};
    const char *directory = option_text(call, "output-dir"), *saved = option_text(call, "expect");
    double timeout = 0;
    PACK_TRY(option_real(call, "timeout", LEAST_TIMEOUT, MOST_TIMEOUT, &timeout));
    PACK_TRY(watchdog_start(call, timeout, option_given(call, "json") ? PACK_RUN_SCHEMA : NULL,
                            &display.watchdog));
    struct pack_request request;
    struct pack_expectation expectation = {0};
    PACK_TRY(read_run_request(call, &request));
    PACK_TRY(read_run_expectation(call, &expectation));
    if (directory)
        PACK_TRY(prepare_output_directory(call, directory));

    struct pack_result result = {0};
    enum pack_status status = execute(&display, &request, &result);
    watchdog_finish(display.watchdog);
    clear_progress(&display);
    if (display.output_failed)
        *call->error->message = '\0'; /* main reports it, as for every command */
    else if (display.line_open)
        fputc('\n', call->out.file);
    PACK_TRY(status);

    struct pack_strings written = {0};
    if (directory)
        status = save_outputs(call, display.watchdog, directory, &result, &written);
    if (saved && status == PACK_OK) {
        status = pack_expectation_check(call->arena, &expectation, &result, call->error);
        if (status != PACK_OK)
            pack_error_prefix(call->error, "the result differs from %s", saved);
    }
    report(&display, &result, &written, status);
    return status;
}

static const struct option_spec options[] = {
    {"prompt", "TEXT", "answer this text; - reads standard input; repeat for several", NULL},
    {"raw", NULL, "do not apply the chat template", NULL},
    {"tokens", "IDS", "continue these ids, such as 1,2,3; repeat for several", NULL},
    {"request", "FILE", "take input tensors from a JSON file", NULL},
    {"image", "FILE", "give the pack this PNG or JPEG", NULL},
    {"audio", "FILE", "give the pack this recording", NULL},
    {"instructions", "TEXT", "tell a speech pack how to say the prompt", NULL},
    {"adapter", "NAME[:SCALE]", "apply this LoRA adapter; repeat to stack", NULL},
    {"max-tokens", "N", "stop after this many tokens or steps (the pack's default, or 128)", NULL},
    {"ignore-eos", NULL, "go on past an end token", NULL},
    {"temperature", "T", "sample at this temperature, instead of greedily", NULL},
    {"top-k", "N", "sample from the N likeliest tokens", NULL},
    {"top-p", "P", "sample from the likeliest tokens that add up to P", NULL},
    {"min-p", "P", "sample from tokens at least P times as likely as the best", NULL},
    {"seed", "N", "seed the sampling (0)", NULL},
    {"json", NULL, "print the outputs, generations and timing as JSON", NULL},
    {"output-dir", "DIR", "save the outputs there as PNG, WAV or .npy", NULL},
    {"expect", "FILE", "fail unless the outputs match an earlier --json result", NULL},
    {"timeout", "SECONDS", "fail if the run, with its loading, takes longer", NULL},
    {"component", "NAME", "the variant to run, if the pack has several", NULL},
    {"threads", "N", "threads for the backend (one per core)", NULL},
    {"provider", "NAME", "the execution provider of ONNX Runtime (cpu)", NULL},
    {"ort-lib", "FILE", "load this build of ONNX Runtime", NULL},
    {0},
};

static const char *const examples[] = {
    "ask a question",
    "./model --prompt 'What is a pack?'",
    "ask it with a LoRA adapter at half strength",
    "./model --prompt 'What is a pack?' --adapter pirate:0.5",
    "save an answer",
    "./model --prompt Hello --max-tokens 16 --json > hello.json",
    "check in CI that it has not changed",
    "./model --prompt Hello --max-tokens 16 --expect hello.json --timeout 120",
    "feed tensors, and save the images or sound that come out",
    "./model --request request.json --output-dir out",
    NULL,
};

const struct command run_command = {
    .name = "run",
    .operands = "PACK",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "run a pack on ONNX Runtime",
    .description =
        "Validates the pack, refuses it if what the request would use has errors, and then runs "
        "its workflow or its decoder. Standard output gets the text as it is generated, and "
        "standard error gets everything else.\n\n"
        "Generation is greedy unless --temperature, --top-k, --top-p or --min-p is given, and "
        "stops when the model's context is full.",
    .options = options,
    .examples = examples,
    .json_schema = PACK_RUN_SCHEMA,
    .run = run,
};
