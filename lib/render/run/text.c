/* A run for people. */
#include <inttypes.h>

#include "render/findings/formats.h"
#include "render/run/formats.h"

enum {
    SHOWN_ELEMENTS = 6,
    SHOWN_OUTPUTS = 3, /* of a smoke test */
    SHOWN_UNUSED = 6,
};

double pack_tokens_per_second(const struct pack_timing *timing)
{
    return timing->decode > 0 ? (double)timing->decode_tokens / timing->decode : 0;
}

const char *pack_smoke_status_word(const struct pack_smoke_test *test)
{
    return test->status == PACK_OK ? "ok" : test->status == PACK_UNSUPPORTED ? "skipped" : "failed";
}

static void print_tensor(struct pack_arena *arena, const struct pack_terminal *out,
                         const char *label, const struct pack_tensor *tensor)
{
    pack_print(out, PACK_STYLE_BOLD, "%s", label);
    fprintf(out->file, " %s", pack_tensor_describe(arena, tensor));
    for (size_t i = 0; i < tensor->count && i < SHOWN_ELEMENTS; i++)
        fprintf(out->file, "%s %s", i ? "," : " =", pack_tensor_format(arena, tensor, i));
    fputs(tensor->count > SHOWN_ELEMENTS ? ", ...\n" : "\n", out->file);
}

static const char *summary_of(const struct pack_rendering *rendering,
                              const struct pack_smoke_test *test)
{
    if (test->reason)
        return pack_render_message(rendering, test->reason);
    struct pack_buffer text = {.arena = rendering->arena};
    for (size_t i = 0; i < test->outputs.count && i < SHOWN_OUTPUTS; i++)
        pack_buffer_printf(&text, "%s%s %s", i ? ", " : "", test->outputs.items[i].name,
                           pack_type_format(rendering->arena, &test->outputs.items[i].type));
    if (test->outputs.count > SHOWN_OUTPUTS)
        pack_buffer_printf(&text, " and %zu more", test->outputs.count - SHOWN_OUTPUTS);
    return pack_buffer_text(&text);
}

/* A line for each output that is not a generation, and for each graph of a smoke run. */
static void write_outputs(const struct pack_rendering *rendering, const void *content)
{
    const struct pack_result *result = &((const struct pack_run_report *)content)->result;
    struct pack_arena *arena = rendering->arena;
    const struct pack_terminal *out = rendering->out;
    PACK_EACH (output, result->outputs) {
        const char *name = pack_inert(arena, output->output->name.text);
        if (output->output == result->token_output)
            continue;
        if (output->whole)
            print_tensor(arena, out, name, output->whole);
        for (size_t row = 0; !output->whole && row < output->rows.count; row++)
            print_tensor(arena, out, pack_format(arena, "%s[%zu]", name, row),
                         output->rows.items[row]);
    }
    PACK_EACH (test, result->smoke) {
        pack_print(out, test->status == PACK_INVALID ? PACK_STYLE_ERROR : PACK_STYLE_BOLD, "%-7s",
                   pack_smoke_status_word(test));
        fprintf(out->file, " %s: %s\n", pack_inert(arena, test->component),
                pack_inert(arena, summary_of(rendering, test)));
    }
}

static void write_text(const struct pack_rendering *rendering, const void *content)
{
    const struct pack_run_report *report = content;
    PACK_EACH (generation, report->result.generations) {
        pack_print_decoded(rendering->arena, rendering->out, generation->text);
        for (size_t i = 0; !generation->text.data && i < generation->tokens.count; i++)
            fprintf(rendering->out->file, "%s%" PRId64, i ? "," : "", generation->tokens.items[i]);
        fputc('\n', rendering->out->file);
    }
    write_outputs(rendering, report);
}

static void print_timing(const struct pack_terminal *out, const struct pack_result *result)
{
    const struct pack_timing *timing = &result->timing;
    size_t tokens = 0;
    PACK_EACH (generation, result->generations)
        tokens += generation->tokens.count;
    pack_print(out, PACK_STYLE_DIM, "loaded in %.2f s", timing->load);
    if (tokens > 0)
        pack_print(out, PACK_STYLE_DIM, ", first token in %.3f s, %zu token%s", timing->first_token,
                   tokens, pack_plural(tokens));
    else
        pack_print(out, PACK_STYLE_DIM, ", ran in %.2f s", timing->total - timing->load);
    if (pack_tokens_per_second(timing) > 0)
        pack_print(out, PACK_STYLE_DIM, " at %.1f tokens/s", pack_tokens_per_second(timing));
    fputc('\n', out->file);
}

static void write_remarks(const struct pack_rendering *rendering, const void *content)
{
    const struct pack_run_report *report = content;
    struct pack_arena *arena = rendering->arena;
    const struct pack_terminal *out = rendering->out;
    if (report->refusal) {
        pack_render_findings(rendering, report->refusal);
        return;
    }
    for (size_t i = 0; report->written && i < report->written->count; i++)
        fprintf(out->file, "wrote %s\n", pack_inert(arena, report->written->items[i]));
    if (report->result.unused.count > 0) {
        pack_print(out, PACK_STYLE_NOTE, "note");
        fprintf(out->file, ": %s went unused\n",
                pack_inert(arena, pack_quote_list(arena, &report->result.unused, SHOWN_UNUSED)));
    }
    if (out->interactive)
        print_timing(out, &report->result);
}

const struct pack_answer_format pack_run_formats[] = {
    {"text", write_text},
    {"outputs", write_outputs},
    {"json", pack_render_run_json},
    {"remarks", write_remarks},
    {0},
};
