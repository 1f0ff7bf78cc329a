/* pack inspect: what is inside a pack's graphs, and how they work together. */
#include "ask.h"

static enum pack_status inspect(struct invocation *call)
{
    const char *format;
    PACK_TRY(option_format(call, &format));
    if (call->operands.count > 1)
        PACK_TRY(
            pack_options_set(call->options, "component", call->operands.items[1], call->error));
    return print_answer(call, format, ask_pack(call, pack_handle_inspect));
}

static const struct option_spec options[] = {
    {"format", "FORMAT", "how to show it; the last two draw the data flow",
     "text json dot mermaid"},
    {"json", NULL, "the same as --format json", NULL},
    {"context", "N", "estimate the peak memory of a run of N tokens on the CPU", NULL},
    {0},
};

static const char *const examples[] = {
    "see the whole pack at a glance",
    "./model",
    "list every port and operator of one component",
    "./model vision",
    "see how much memory 2,000 tokens take",
    "./model --context 2000",
    "draw the data flow",
    "./model --format dot | dot -Tsvg > flow.svg",
    NULL,
};

const struct command inspect_command = {
    .name = "inspect",
    .operands = "PACK [COMPONENT]",
    .least_operands = 1,
    .most_operands = 2,
    .summary = "show ports, parameters, operators, cache size and the workflow",
    .description =
        "Shows each component's size, parameters, quantization, opsets, operators and ports; and "
        "for the model as a whole the oldest ONNX Runtime that loads it, its capabilities, "
        "adapters, cache memory for one sequence, and workflow. Parameters are the elements of "
        "initializers and constants as stored, so packed 4-bit weights count as bytes; the "
        "quantization line has their number.\n\n"
        "In a drawing, a dashed arrow carries a value into the next turn of a loop. Constants are "
        "left out, and state that would need many arrows is named in boxes instead.",
    .options = options,
    .examples = examples,
    .json_schema = "pack.inspect/1",
    .run = inspect,
};
