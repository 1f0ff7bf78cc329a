/* Inspecting a pack. */
#include "api/handle.h"
#include "config.h"
#include "render/inspect/drawing.h"
#include "render/inspect/formats.h"

struct inspection {
    struct pack_facts facts; /* first, for the writers that need no more */
    const struct pack_sink *sink;
};

static void write_text(const struct pack_rendering *rendering, const void *facts)
{
    pack_facts_print(rendering->arena, rendering->out, facts);
}

static void write_json(const struct pack_rendering *rendering, const void *facts)
{
    pack_facts_print_json(rendering->arena, rendering->out->file, facts);
}

static void write_dot(const struct pack_rendering *rendering, const void *facts)
{
    pack_drawing_print_dot(pack_draw(rendering->arena, facts), rendering->out->file);
}

static void write_mermaid(const struct pack_rendering *rendering, const void *facts)
{
    pack_drawing_print_mermaid(pack_draw(rendering->arena, facts), rendering->out->file);
}

static void write_remarks(const struct pack_rendering *rendering, const void *content)
{
    const struct pack_sink *sink = ((const struct inspection *)content)->sink;
    size_t errors = pack_sink_count(sink, PACK_ERROR);
    if (!errors && !sink->undetermined)
        return;
    const char *cause = errors ? pack_format(rendering->arena, "the pack has %zu error%s", errors,
                                             pack_plural(errors))
                               : "the pack cannot be fully read here";
    pack_print(rendering->out, PACK_STYLE_WARNING, "warning");
    fprintf(rendering->out->file,
            ": %s, so facts may be missing; `" PACK_PROGRAM_NAME " validate` has the details\n",
            cause);
}

static enum pack_status inspect(struct pack_api_call *call)
{
    static const struct pack_answer_format formats[] = {
        {"text", write_text},       {"json", write_json},       {"dot", write_dot},
        {"mermaid", write_mermaid}, {"remarks", write_remarks}, {0},
    };
    const struct pack_validation *validation;
    PACK_TRY(pack_handle_contents(call->pack, &validation, call->error));
    const struct pack_sink *sink = &validation->sink;
    struct inspection *inspection = PACK_NEW(call->arena, struct inspection);
    inspection->sink = sink;
    PACK_TRY(pack_facts_gather(call->arena, validation, call->options->component,
                               &inspection->facts, call->error));
    if (!inspection->facts.models.count)
        return pack_fail(call->error, sink->undetermined ? PACK_UNSUPPORTED : PACK_INVALID,
                         "%s has no components to inspect; `" PACK_PROGRAM_NAME
                         " validate` says why",
                         call->pack->path);
    PACK_EACH (model, inspection->facts.models) {
        if (call->options->context > 0)
            model->memory = pack_gather_memory(call->arena, model, call->options->context);
    }
    pack_call_answer(call, formats, inspection);
    return PACK_OK;
}

enum pack_status pack_handle_inspect(struct pack_handle *pack, struct pack_options *options,
                                     struct pack_answer **out_answer, struct pack_error *error)
{
    struct pack_api_call call = {inspect, options, pack, .needs = 1};
    return pack_call(&call, out_answer, error);
}
