/* pack run: execute a pack. */
#include "ask.h"
#include "progress.h"
#include "supervisor.h"

#define RUN_SCHEMA "pack.run/1"
#define LEAST_TIMEOUT 0.001
#define MOST_TIMEOUT 1e9

enum {
    SHOWN_NAME = 48 /* bytes, so that the progress stays on one line */
};

struct display {
    struct invocation *call;
    struct activity *activity;
    bool line_open; /* text has been streamed without its line's end */
};

static void on_progress(struct display *display, const struct pack_event *event)
{
    struct pack_arena *arena = display->call->arena;
    const char *phase = event->text;
    activity_set(display->activity, phase, event->component);
    if (pack_streq(phase, "calling")) /* too often to be shown */
        return;
    display->activity->saving = pack_streq(phase, "saving");
    if (event->component) {
        const char *name = pack_format(arena, "%.*s", SHOWN_NAME, event->component);
        phase = pack_format(arena, "%s %s (%zu of %zu)", phase, pack_inert(arena, name),
                            event->done + 1, event->total);
    }
    if (!display->line_open)
        progress_show(display->call, pack_format(arena, "%s...", phase));
}

static void on_text(struct display *display, struct pack_slice text, bool ends_line)
{
    struct invocation *call = display->call;
    if (option_given(call, "json"))
        return;
    progress_clear(call);
    activity_set(display->activity, "writing the output", NULL);
    pack_print_decoded(call->arena, &call->out, text);
    if (ends_line)
        fputc('\n', call->out.file);
    display->line_open = !ends_line;
    flush_output(call);
}

static int on_event(const struct pack_event *event, void *payload)
{
    struct display *display = payload;
    if (event->kind == PACK_EVENT_PROGRESS)
        on_progress(display, event);
    else if (event->kind == PACK_EVENT_NOTE)
        progress_listen(event, display->call);
    else if (event->kind == PACK_EVENT_TEXT || event->kind == PACK_EVENT_END)
        on_text(display, (struct pack_slice){event->text, event->length},
                event->kind == PACK_EVENT_END);
    return display->call->write_error;
}

static enum pack_status serve(struct invocation *call, struct activity *activity)
{
    struct display display = {.call = call, .activity = activity};
    pack_options_listen(call->options, on_event, &display);
    enum pack_status status = ask_pack(call, pack_handle_run);
    activity->saving = false;
    activity_set(activity, "writing the output", NULL);
    progress_clear(call);
    if (call->write_error) { /* main reports it, as for every command */
        *call->error->message = '\0';
        return PACK_FAILED;
    }
    if (display.line_open)
        fputc('\n', call->out.file);
    activity->answering = call->answer != NULL;
    return print_answer(call, option_given(call, "json") ? "json" : "outputs", status);
}

static enum pack_status run(struct invocation *call)
{
    double timeout = 0;
    PACK_TRY(option_real(call, "timeout", LEAST_TIMEOUT, MOST_TIMEOUT, &timeout));
    return supervise(call, timeout, serve);
}

static const struct option_spec options[] = {
    {"prompt", "TEXT", "answer this text; - reads standard input; repeat for several", NULL},
    {"raw", NULL, "do not apply the chat template", NULL},
    {"tokens", "IDS", "continue these ids, such as 1,2,3; repeat for several", NULL},
    {"request", "FILE", "take input tensors from a JSON file", NULL},
    {"smoke", NULL, "run every graph once on made-up inputs; fail on an error or NaN", NULL},
    {"image", "FILE", "give the pack this PNG or JPEG", NULL},
    {"audio", "FILE", "give the pack this recording", NULL},
    {"instructions", "TEXT", "tell a speech pack how to say the prompt", NULL},
    {"adapter", "NAME[:SCALE]", "apply this LoRA adapter of the pack; repeat to stack", NULL},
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
    {"component", "NAME", "the variant to run, or the one graph for --request or --smoke", NULL},
    BACKEND_OPTIONS,
    {0},
};

static const char *const examples[] = {
    "ask a question",
    "./model --prompt 'What is a pack?'",
    "see that every graph of a pack loads and runs",
    "./model --smoke",
    "transcribe a recording",
    "./whisper --audio talk.wav",
    "ask with a LoRA adapter at half strength",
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
        "its workflow or its model. Standard output gets the text as it is generated, and "
        "standard error gets everything else.\n\n"
        "Generation is greedy unless --temperature, --top-k, --top-p or --min-p is given, and "
        "stops when the model's context is full.",
    .options = options,
    .examples = examples,
    .json_schema = RUN_SCHEMA,
    .run = run,
};
