/* The dry run of every program of a unit. */
#include "check/dry_run/blame.h"
#include "runtime/target.h"

/* The rules about ports and sizes, after which a dry run would only meet the same defect again. */
static bool is_about_ports(const struct pack_rule *rule)
{
    static const char *const families[] = {
        "genai-port-",  "genai-state-",  "genai-cache-", "genai-layer-",
        "genai-vocab-", "genai-hidden-", "genai-link-",  "genai-missing-",
        "genai-unfed-", "genai-draft-",  "io-",          "decoder-",
    };
    for (size_t i = 0; i < PACK_COUNT_OF(families); i++) {
        if (pack_starts_with(rule->id, families[i]))
            return true;
    }
    return false;
}

/* Any error counts in a workflow's document, and in a `genai_config.json` that may have been meant
 * to name a graph which is now lowered without it. */
static bool has_earlier_error(const struct pack_check *check, const struct pack_program *program)
{
    const struct pack_file *manifest =
        program->workflow ? check->unit->metadata : program->manifest;
    const struct pack_file *strict = program->workflow ? manifest
                                     : manifest        ? NULL
                                                       : check->unit->genai_config;
    struct pack_map files = {0};
    if (manifest)
        pack_map_add(check->arena, &files, manifest->path);
    PACK_EACH (stage, program->components) {
        if (stage->graph && !manifest)
            pack_map_add(check->arena, &files, stage->graph->file->path);
    }
    PACK_EACH (item, check->sink->diags) {
        const struct pack_diag *diag = *item;
        if (diag->severity == PACK_ERROR &&
            ((strict && pack_streq(diag->span.file, strict->path)) ||
             (pack_map_get(&files, diag->span.file) && is_about_ports(diag->rule))))
            return true;
    }
    return false;
}

static void check_program(struct pack_check *check, const struct pack_program *program)
{
    if (program->obstacle.status == PACK_INVALID || has_earlier_error(check, program))
        return;
    if (!program->steps.count) {
        if (program->obstacle.status != PACK_OK)
            pack_not_checked(check->sink, "the sizes of requests", "%s", program->obstacle.message);
        return;
    }
    struct pack_arena *scratch = pack_arena_child(check->arena);
    int32_t release = pack_target_ort(check->options->target);
    struct pack_dry_verdict verdict = pack_dry_run_promises(scratch, program, release);
    const struct pack_program *with_image = program->with_image;
    if (!verdict.result.misfits.count && with_image && with_image->obstacle.status == PACK_OK) {
        program = with_image;
        verdict.result = pack_dry_run(scratch, program, release, pack_dry_usual_request(program));
        verdict.requests++;
    }
    PACK_EACH (misfit, verdict.result.misfits)
        pack_blame_misfit(check, program, &verdict, misfit);
    if (verdict.shortage.stage && !verdict.result.misfits.count)
        pack_blame_shortage(check, program, &verdict.shortage);
    if (verdict.requests)
        pack_count_checked(check->sink, "requests", verdict.requests);
    else
        pack_not_checked(check->sink, "the sizes of requests", "%s",
                         program->obstacle.message
                             ? program->obstacle.message
                             : "the program takes no request of one row, or is too long to follow");
    pack_arena_destroy(scratch);
}

void pack_check_dry_run(struct pack_check *check)
{
    if (check->options->metadata_only)
        return;
    PACK_EACH (program, check->loaded_unit->programs) {
        /* A graph by itself promises no sizes but those that it declares. */
        if ((*program)->kind != PACK_PROGRAM_GRAPH)
            check_program(check, *program);
    }
}
