#include "render/fix.h"

#include "base/text.h"
#include "format/sums/sums.h"
#include "render/findings/formats.h"

static struct pack_slice patch_of(struct pack_arena *arena, const struct pack_fix *fix)
{
    struct pack_buffer patch = {.arena = arena};
    PACK_EACH (draft, fix->drafts)
        pack_draft_diff(&patch, draft);
    return pack_text_in(&patch);
}

static void write_patch(const struct pack_rendering *rendering, const void *content)
{
    const struct pack_fix_report *report = content;
    pack_print_decoded(rendering->arena, rendering->out, patch_of(rendering->arena, &report->fix));
}

static void write_remark(const struct pack_rendering *rendering, struct pack_json *json,
                         struct pack_span span, const char *message, const struct pack_rule *rule)
{
    pack_write_object(json, NULL);
    pack_write_text(json, "message", pack_render_message(rendering, message));
    pack_write_place(json, span);
    if (rule)
        pack_write_text(json, "rule", rule->id);
    pack_write_end(json);
}

static void write_json(const struct pack_rendering *rendering, const void *content)
{
    const struct pack_fix_report *report = content;
    const struct pack_fix *fix = &report->fix;
    struct pack_slice patch = patch_of(rendering->arena, fix);
    struct pack_json *json = pack_render_document(rendering, "pack.fix/1");
    pack_write_bytes(json, "patch", patch);
    pack_write_bool(json, "written", report->written);
    pack_write_array(json, "files");
    PACK_EACH (draft, fix->drafts)
        pack_write_text(json, NULL, draft->path);
    pack_write_end(json);
    pack_write_array(json, "mended");
    PACK_EACH (diag, fix->mended)
        write_remark(rendering, json, (*diag)->span, (*diag)->message, (*diag)->rule);
    pack_write_end(json);
    pack_write_array(json, "obstacles");
    PACK_EACH (obstacle, fix->obstacles)
        write_remark(rendering, json, obstacle->span, obstacle->message, NULL);
    pack_write_end(json);
    pack_write_outcome(rendering->arena, json, &report->outcome);
    pack_write_end(json);
}

static void print_remark(const struct pack_rendering *rendering, const char *label,
                         struct pack_span span, const char *message)
{
    struct pack_arena *arena = rendering->arena;
    const char *place = pack_place_name(arena, &(struct pack_place){span, .path = span.file});
    pack_print(rendering->out, PACK_STYLE_WARNING, "%s", label);
    fprintf(rendering->out->file, ": %s: %s\n", pack_inert(arena, place),
            pack_inert(arena, pack_render_message(rendering, message)));
}

static void mention_digests(const struct pack_rendering *rendering, const struct pack_fix *fix)
{
    struct pack_file *root = pack_store_root(fix->validation->inventory->store);
    PACK_EACH (draft, fix->drafts) {
        struct pack_file *folder = pack_file_find(root, draft->path)->parent;
        while (folder && !pack_file_if_present(folder, PACK_SUMS_FILE))
            folder = folder->parent;
        if (folder)
            print_remark(rendering, "note", PACK_FILE_SPAN(draft->path),
                         "its digest changes; write `" PACK_SUMS_FILE "` anew");
    }
}

/* The findings that remain, what could not be migrated, and a summary. */
static void write_remarks(const struct pack_rendering *rendering, const void *content)
{
    const struct pack_fix_report *report = content;
    const struct pack_fix *fix = &report->fix;
    FILE *out = rendering->out->file;
    pack_render_findings(rendering, &report->outcome);
    PACK_EACH (obstacle, fix->obstacles)
        print_remark(rendering, "left as it is", obstacle->span, obstacle->message);
    if (fix->drafts.count)
        mention_digests(rendering, fix);
    fprintf(out, "%s: ", pack_inert(rendering->arena, report->outcome.path));
    if (!fix->drafts.count) {
        fprintf(out, "nothing %s; it is %s\n", fix->obstacles.count ? "was mended" : "to mend",
                pack_outcome_verdict(&report->outcome));
        return;
    }
    fprintf(out, "%s %zu finding%s in %zu file%s; it %s %s%s\n",
            report->written ? "mended" : "the patch mends", fix->mended.count,
            pack_plural(fix->mended.count), fix->drafts.count, pack_plural(fix->drafts.count),
            report->written ? "is now" : "would then be", pack_outcome_verdict(&report->outcome),
            report->written
                ? ""
                : pack_render_message(rendering, "; " PACK_OPTION(write) " applies it"));
}

const struct pack_answer_format pack_fix_formats[] = {
    {"text", write_patch},
    {"json", write_json},
    {"remarks", write_remarks},
    {0},
};
