#include "render/run.h"

#include <inttypes.h>

#include "render/findings/formats.h"
#include "render/result.h"
#include "render/smoke.h"
#include "run/files/read.h"

enum {
    SHOWN_UNUSED = 6
};

void pack_render_run(const struct pack_rendering *rendering, const void *content)
{
    const struct pack_run_report *report = content;
    PACK_EACH (generation, report->result.generations) {
        pack_print_decoded(rendering->arena, rendering->out, generation->text);
        for (size_t i = 0; !generation->text.data && i < generation->tokens.count; i++)
            fprintf(rendering->out->file, "%s%" PRId64, i ? "," : "", generation->tokens.items[i]);
        fputc('\n', rendering->out->file);
    }
    pack_render_run_outputs(rendering, report);
}

void pack_render_run_outputs(const struct pack_rendering *rendering, const void *content)
{
    const struct pack_run_report *report = content;
    pack_result_print_outputs(rendering->arena, rendering->out, &report->result);
    pack_smoke_print(rendering, &report->result);
}

void pack_render_run_json(const struct pack_rendering *rendering, const void *content)
{
    const struct pack_run_report *report = content;
    struct pack_arena *arena = rendering->arena;
    json_t *root = report->refusal && !report->result.smoke.count
                       ? pack_json_own(arena, json_object())
                       : pack_result_json(arena, &report->result);
    pack_json_set_text(arena, root, "schema", PACK_RUN_SCHEMA);
    if (report->result.smoke.count > 0)
        pack_smoke_set_json(rendering, root, &report->result);
    if (report->written)
        pack_json_set_strings(arena, root, "files", report->written);
    if (report->failure)
        pack_json_set_text(arena, root, "error", pack_render_message(rendering, report->failure));
    pack_json_print(arena, rendering->out->file, root);
}

void pack_render_run_remarks(const struct pack_rendering *rendering, const void *content)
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
        pack_result_print_timing(out, &report->result);
}
