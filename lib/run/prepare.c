/* Chooses the program, and decides which of the pack's errors stand in its way. */
#include "run/prepare.h"

#include "check/usage.h"
#include "discover/choose.h"
#include "run/lora/factors.h"

#include "diag/rules/doc.def"
#include "diag/rules/tokenizer.def"

#define TEMPLATE_FILES "chat_template.jinja chat_template.json tokenizer_config.json"
#define TOKENIZER_FILES "tokenizer.json special_tokens_map.json added_tokens.json"

struct preparation {
    struct pack_arena *arena;
    const struct pack_validation *validation;
    struct pack_runnable *runnable;
    const struct pack_loaded_unit *loaded;
};

static bool is_own(const struct preparation *preparation, const struct pack_diag *diag)
{
    return pack_finding_is_in_unit(preparation->validation->loaded, preparation->runnable->unit,
                                   diag);
}

static struct pack_faults errors_of(const struct preparation *preparation, bool only_own)
{
    struct pack_faults faults = {0};
    PACK_EACH (diag, preparation->validation->sink.diags) {
        if ((*diag)->severity == PACK_ERROR && (!only_own || is_own(preparation, *diag)))
            PACK_APPEND(preparation->arena, faults, *diag);
    }
    return faults;
}

/* The files of those names beside the tokenizer, and in the unit's own folder. */
static struct pack_region text_files(const struct preparation *preparation, const char *names)
{
    const struct pack_unit *unit = preparation->runnable->unit;
    struct pack_region region = {.arena = preparation->arena};
    struct pack_strings list = pack_words(preparation->arena, names);
    PACK_EACH (name, list) {
        pack_region_add_file(&region, pack_file_find(unit->directory, *name));
        if (unit->tokenizer && unit->tokenizer->parent)
            pack_region_add_file(&region, pack_file_find(unit->tokenizer->parent, *name));
    }
    return region;
}

static struct pack_region adapters_of(const struct preparation *preparation)
{
    const struct pack_program *program = preparation->runnable->program;
    struct pack_region region = {.arena = preparation->arena};
    PACK_EACH (part, preparation->validation->inventory->parts) {
        if ((*part)->stem && pack_streq((*part)->role, "adapter"))
            pack_region_add_files(&region, &(*part)->files);
    }
    if (!program->adapters)
        return region;
    PACK_EACH (lora, program->adapters->loras)
        pack_lora_region(&region, program, lora);
    PACK_EACH (target, program->adapters->targets)
        pack_region_add_node(&region, target->node);
    return region;
}

/* An end id is needed whether or not there is text. */
static bool concerns_text(const struct pack_diag *diag)
{
    return pack_rule_matches(diag->rule, "tokenizer") &&
           diag->rule != &pack_rule_tokenizer_end_id_out_of_range;
}

/* Gives the errors that stop every request, and sets aside those that stop only some. */
static struct pack_faults sort_errors(const struct preparation *preparation,
                                      const struct pack_usage *usage)
{
    struct pack_runnable *runnable = preparation->runnable;
    struct pack_faults errors = errors_of(preparation, false), rest = {0};
    if (!errors.count)
        return rest;
    struct pack_region adapters = adapters_of(preparation);
    struct pack_region template = text_files(preparation, TEMPLATE_FILES);
    struct pack_region tokenizer = text_files(preparation, TOKENIZER_FILES);
    pack_region_add_file(&tokenizer, runnable->unit->tokenizer);
    PACK_EACH (item, errors) {
        const struct pack_diag *diag = *item;
        if (!pack_finding_stops_run(diag))
            continue;
        struct pack_faults *faults = &rest;
        if (pack_region_covers(&adapters, diag))
            faults = &runnable->adapter_faults;
        else if (pack_region_covers(&template, diag))
            faults = &runnable->template_faults;
        else if (pack_region_covers(&tokenizer, diag) || concerns_text(diag))
            faults = &runnable->tokenizer_faults;
        if (pack_usage_includes(usage, diag) || pack_region_covers(&tokenizer, diag))
            PACK_APPEND(preparation->arena, *faults, diag);
    }
    return rest;
}

static enum pack_status refuse_newer(const struct preparation *preparation,
                                     struct pack_error *error)
{
    PACK_EACH (item, preparation->validation->sink.diags) {
        const struct pack_diag *diag = *item;
        if (diag->rule == &pack_rule_doc_version_newer && is_own(preparation, diag))
            return pack_fail(error, PACK_UNSUPPORTED, "%s: %s", diag->span.file, diag->message);
    }
    return PACK_OK;
}

static const struct pack_part *part_named(const struct preparation *preparation, const char *name)
{
    PACK_EACH (part, preparation->validation->inventory->parts) {
        if ((*part)->status != PACK_PART_NOT_A_COMPONENT && pack_streq((*part)->name, name))
            return *part;
    }
    return NULL;
}

static enum pack_status refuse_obstacle(const struct pack_program *program,
                                        struct pack_error *error)
{
    struct pack_obstacle obstacle = program->obstacle;
    return obstacle.status ? pack_fail(error, obstacle.status, "%s", obstacle.message) : PACK_OK;
}

static enum pack_status find_program(struct preparation *preparation, struct pack_task task,
                                     struct pack_error *error)
{
    const struct pack_unit *unit = preparation->runnable->unit;
    PACK_TRY(refuse_newer(preparation, error));
    if (unit->metadata && !preparation->loaded->declared)
        return pack_fail(error, PACK_UNSUPPORTED, "%s cannot be read here", unit->metadata->path);
    const struct pack_program **program = &preparation->runnable->program;
    PACK_TRY(pack_choose_program(preparation->loaded, part_named(preparation, task.component),
                                 program, error));
    if (task.has_image && (*program)->with_image)
        *program = (*program)->with_image;
    return refuse_obstacle(*program, error);
}

/* Nothing but the graph and its data is used. */
static enum pack_status prepare_graph(struct preparation *preparation, const struct pack_part *part,
                                      struct pack_faults *out_refusals, struct pack_error *error)
{
    const struct pack_program *program = preparation->runnable->program = pack_lower_graph(part);
    preparation->runnable->unit = part->unit;
    struct pack_region used = {.arena = preparation->arena};
    pack_region_add_file(&used, part->graph);
    pack_region_add_files(&used, &part->files);
    pack_region_add_files(&used, &part->missing);
    struct pack_faults faults = {0};
    PACK_EACH (diag, preparation->validation->sink.diags) {
        if (pack_finding_stops_run(*diag) && pack_region_covers(&used, *diag))
            PACK_APPEND(preparation->arena, faults, *diag);
    }
    PACK_TRY(pack_faults_refuse(faults, "the graph", out_refusals, error));
    return refuse_obstacle(program, error);
}

enum pack_status pack_run_prepare(struct pack_arena *arena,
                                  const struct pack_validation *validation, struct pack_task task,
                                  struct pack_runnable *out_runnable,
                                  struct pack_faults *out_refusals, struct pack_error *error)
{
    struct preparation preparation = {arena, validation, out_runnable, NULL};
    if (!validation->inventory) {
        PACK_TRY(
            pack_faults_refuse(errors_of(&preparation, false), "the pack", out_refusals, error));
        return pack_fail(error, PACK_INVALID, "the pack cannot be opened");
    }
    if (task.graph)
        return prepare_graph(&preparation, task.graph, out_refusals, error);
    PACK_TRY(pack_choose_unit(validation->inventory, task.component, &out_runnable->unit, error));
    preparation.loaded = pack_loaded_unit(validation->loaded, out_runnable->unit);

    enum pack_status status = find_program(&preparation, task, error);
    if (status != PACK_OK && status != PACK_FAILED) {
        /* With no program there is no telling what is used, and an error is the likely cause. */
        bool alone = validation->loaded->units.count == 1 && !task.component;
        PACK_TRY(
            pack_faults_refuse(errors_of(&preparation, !alone), "the pack", out_refusals, error));
    }
    PACK_TRY(status);

    struct pack_usage usage =
        pack_usage_of(arena, validation->loaded, out_runnable->unit, out_runnable->program);
    out_runnable->idle_parts = usage.idle_parts;
    return pack_faults_refuse(sort_errors(&preparation, &usage), "the pack", out_refusals, error);
}
