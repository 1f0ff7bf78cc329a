#include "render/fix.h"

#include "base/text.h"
#include "format/sums/sums.h"
#include "render/findings/formats.h"
#include "render/json.h"

static struct pack_slice patch_of(struct pack_arena *arena, const struct pack_fix *fix)
{
    struct pack_buffer patch = {.arena = arena};
    PACK_EACH (draft, fix->drafts)
        pack_draft_diff(&patch, draft);
    return pack_text_in(&patch);
}

void pack_render_patch(const struct pack_rendering *rendering, const struct pack_fix_report *report)
{
    pack_print_decoded(rendering->arena, rendering->out, patch_of(rendering->arena, &report->fix));
}

static json_t *add_remark(struct pack_arena *arena, json_t *list, struct pack_span span,
                          const char *message)
{
    json_t *object = pack_json_append(arena, list, json_object());
    pack_json_set_text(arena, object, "message", message);
    pack_json_set_place(arena, object, span);
    return object;
}

void pack_render_fix_json(const struct pack_rendering *rendering,
                          const struct pack_fix_report *report)
{
    struct pack_arena *arena = rendering->arena;
    const struct pack_fix *fix = &report->fix;
    json_t *root = pack_json_own(arena, json_object());
    pack_json_set_text(arena, root, "schema", "pack.fix/1");
    pack_json_set(arena, root, "patch", pack_json_bytes(arena, patch_of(arena, fix)));
    pack_json_set(arena, root, "written", json_boolean(report->written));
    json_t *files = pack_json_set(arena, root, "files", json_array());
    PACK_EACH (draft, fix->drafts)
        pack_json_append(arena, files, pack_json_string(arena, draft->path));
    json_t *mended = pack_json_set(arena, root, "mended", json_array());
    PACK_EACH (diag, fix->mended) {
        const char *message = pack_render_message(rendering, (*diag)->message);
        pack_json_set_text(arena, add_remark(arena, mended, (*diag)->span, message), "rule",
                           (*diag)->rule->id);
    }
    json_t *obstacles = pack_json_set(arena, root, "obstacles", json_array());
    PACK_EACH (obstacle, fix->obstacles)
        add_remark(arena, obstacles, obstacle->span,
                   pack_render_message(rendering, obstacle->message));
    pack_json_set_outcome(arena, root, &report->outcome);
    pack_json_print(arena, rendering->out->file, root);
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

void pack_render_fix_remarks(const struct pack_rendering *rendering,
                             const struct pack_fix_report *report)
{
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
