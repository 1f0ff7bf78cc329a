/* pack inspect: what is inside a pack's graphs, and how they work together. */
#include "command.h"
#include "config.h"
#include "render/inspect/drawing.h"
#include "render/inspect/formats.h"

static void render(struct invocation *call, const char *format, const struct pack_facts *facts)
{
    if (pack_streq(format, "text"))
        pack_facts_print(call->arena, &call->out, facts);
    else if (pack_streq(format, "json"))
        pack_facts_print_json(call->arena, call->out.file, facts);
    else if (pack_streq(format, "dot"))
        pack_drawing_print_dot(pack_draw(call->arena, facts), call->out.file);
    else
        pack_drawing_print_mermaid(pack_draw(call->arena, facts), call->out.file);
}

static void warn_of_gaps(struct invocation *call, const struct pack_sink *sink)
{
    size_t errors = pack_sink_count(sink, PACK_ERROR);
    if (!errors && !sink->undetermined)
        return;
    const char *cause =
        errors ? pack_format(call->arena, "the pack has %zu error%s", errors, pack_plural(errors))
               : "the pack cannot be fully read here";
    fflush(call->out.file);
    pack_print(&call->err, PACK_STYLE_WARNING, "warning");
    fprintf(call->err.file,
            ": %s, so facts may be missing; `" PACK_PROGRAM_NAME " validate` has the details\n",
            cause);
}

static enum pack_status inspect(struct invocation *call)
{
    const char *format, *path = call->operands.items[0];
    struct pack_validation *validation;
    struct pack_facts facts;
    PACK_TRY(option_format(call, &format));
    PACK_TRY(pack_validate(call->arena, path, &(struct pack_validate_options){0}, &validation,
                           call->error));
    if (!validation->inventory)
        return pack_fail(call->error, PACK_INVALID, "%s", validation->sink.diags.items[0]->message);
    PACK_TRY(pack_facts_gather(call->arena, validation,
                               call->operands.count > 1 ? call->operands.items[1] : NULL, &facts,
                               call->error));
    if (!facts.models.count)
        return pack_fail(
            call->error, validation->sink.undetermined ? PACK_UNSUPPORTED : PACK_INVALID,
            "%s has no components to inspect; `" PACK_PROGRAM_NAME " validate` says why", path);
    render(call, format, &facts);
    warn_of_gaps(call, &validation->sink);
    return PACK_OK;
}

static const struct option_spec options[] = {
    {"format", "FORMAT", "how to show it; the last two draw the data flow",
     "text json dot mermaid"},
    {"json", NULL, "the same as --format json", NULL},
    {0},
};

static const char *const examples[] = {
    "see the whole pack at a glance",
    "./model",
    "list every port and operator of one component",
    "./model vision",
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
    .json_schema = PACK_INSPECT_SCHEMA,
    .run = inspect,
};
