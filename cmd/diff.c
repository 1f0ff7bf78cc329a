/* pack diff: what changed between two releases of a pack, and whether it matters. */
#include "ask.h"
#include "progress.h"
#include "supervisor.h"

struct display {
    struct invocation *call;
    struct activity *activity;
};

static int on_event(const struct pack_event *event, void *payload)
{
    const struct display *display = payload;
    if (event->kind == PACK_EVENT_PROGRESS)
        activity_set(display->activity, event->text, event->component);
    return progress_listen(event, display->call);
}

static enum pack_status compare(struct invocation *call, struct activity *activity)
{
    const char *format;
    struct pack_handle *old_pack, *new_pack;
    PACK_TRY(option_format(call, &format));
    PACK_TRY(hand_over_options(call));
    PACK_TRY(open_operand(call, 0, &old_pack));
    PACK_TRY(open_operand(call, 1, &new_pack));
    struct display display = {call, activity};
    pack_options_listen(call->options, on_event, &display);
    enum pack_status status =
        pack_handle_diff(old_pack, new_pack, call->options, &call->answer, call->error);
    activity->answering = call->answer != NULL;
    return print_answer(call, format, status);
}

static enum pack_status diff(struct invocation *call)
{
    if (option_given(call, "run"))
        return supervise(call, 0, compare);
    return compare(call, PACK_NEW(call->arena, struct activity));
}

static const struct option_spec options[] = {
    {"format", "FORMAT", "how to print the changes", "text json markdown"},
    {"json", NULL, "the same as --format json", NULL},
    {"verbose", NULL, "show every change, however many there are of a kind", NULL},
    {"deep", NULL, "read the weights too, and name the tensors whose values changed", NULL},
    {"run", NULL, "feed both packs the same tokens, and measure how well they agree", NULL},
    {"min-agreement", "SHARE", "fail below this top-1 agreement, or cosine for an encoder", NULL},
    {"prompt", "TEXT", "use this text instead of the built-in one; - reads standard input", NULL},
    {"tokens", "IDS", "use these ids, such as 1,2,3", NULL},
    {"raw", NULL, "generate without the chat template", NULL},
    {"request", "FILE", "use the input tensors of a JSON file", NULL},
    {"image", "FILE", "give both packs this PNG or JPEG", NULL},
    {"audio", "FILE", "give both packs this recording", NULL},
    {"adapter", "NAME[:SCALE]", "apply this LoRA adapter in both; repeat to stack", NULL},
    {"max-tokens", "N", "compare this many tokens of greedy text (48)", NULL},
    {"component", "NAME", "the variant to run, if the packs have several", NULL},
    BACKEND_OPTIONS,
    {0},
};

static const char *const examples[] = {
    "see what a release changes",
    "v1 v2",
    "refuse a quantization that has lost too much",
    "float32 int4 --run --min-agreement 0.6",
    "write a comment for a pull request",
    "hf://ORG/NAME ./model --format markdown > comment.md",
    NULL,
};

const struct command diff_command = {
    .name = "diff",
    .operands = "OLD NEW",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "show what changed between two packs, and whether it matters",
    .description =
        "Compares the components, ports, operators, precision, sizes, configs, vocabulary, chat "
        "prompt, adapters, workflow and minimum runtime of two packs. Order, style and the layout "
        "of files do not count, and like changes across layers take one line.\n\n"
        "A change is breaking if a program that used OLD can fail on NEW: a port, component or "
        "adapter gone or retyped, a new required input, a shorter context, or a later minimum "
        "runtime. The exit code is 1 for such a change, and for agreement below --min-agreement.",
    .options = options,
    .examples = examples,
    .json_schema = "pack.diff/1",
    .run = diff,
};
