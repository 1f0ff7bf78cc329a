/* Chooses the program, and decides which of the pack's errors stand in its way. */
#include "run/prepare.h"

#include "discover/choose.h"
#include "run/lora/factors.h"

#include "diag/rules/doc.def"

struct preparation {
    struct pack_arena *arena;
    const struct pack_validation *validation;
    struct pack_runnable *runnable;
    const struct pack_loaded_unit *loaded;
    struct pack_territory used; /* the graphs that are invoked, with their data */
};

/* Whether the finding points into the unit that is to run, and not into one below it. */
static bool is_own(const struct preparation *preparation, const struct pack_diag *diag)
{
    const struct pack_loaded *loaded = preparation->validation->loaded;
    if (!diag->span.file)
        return false;
    struct pack_file *root = pack_store_root(loaded->inventory->store);
    for (struct pack_file *file = pack_file_find(root, diag->span.file); file;
         file = file->parent) {
        const struct pack_loaded_unit *owner = pack_map_get(&loaded->by_directory, file->path);
        if (owner)
            return owner == preparation->loaded;
    }
    return false;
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

static void add_graph(struct pack_territory *territory, const struct pack_program *program,
                      const struct pack_stage *stage)
{
    if (stage->graph) {
        pack_territory_add_file(territory, stage->graph->file);
        PACK_EACH (name, stage->graph->data_files)
            pack_territory_add_file(territory, pack_file_find(stage->graph->file->parent, *name));
    } else if (stage->artifact.text) {
        pack_territory_add_file(territory,
                                pack_file_find(program->directory, stage->artifact.text));
    }
}

static void add_files(struct pack_territory *territory, const struct pack_files *files)
{
    PACK_EACH (file, *files)
        pack_territory_add_file(territory, *file);
}

static void add_idle_parts(const struct preparation *preparation, struct pack_territory *idle)
{
    struct pack_runnable *runnable = preparation->runnable;
    PACK_EACH (entry, preparation->validation->inventory->parts) {
        const struct pack_part *part = *entry;
        if (part->unit != runnable->unit || part->status == PACK_PART_NOT_A_COMPONENT ||
            pack_streq(part->role, "adapter") ||
            (part->graph && pack_map_get(&preparation->used.files, part->graph->path)))
            continue;
        bool declared = pack_map_get(&runnable->program->component_index, part->name);
        if (!declared)
            PACK_APPEND(preparation->arena, runnable->idle_parts, part->name);
        if (declared && runnable->program->workflow)
            continue;
        pack_territory_add_file(idle, part->graph);
        add_files(idle, &part->files);
        add_files(idle, &part->support_files);
        add_files(idle, &part->missing);
    }
}

static struct pack_territory idle_territory(const struct preparation *preparation)
{
    const struct pack_program *program = preparation->runnable->program;
    const struct pack_unit *unit = preparation->runnable->unit;
    struct pack_territory idle = {.arena = preparation->arena};
    PACK_EACH (stage, program->components) {
        if (stage->invocations > 0 || stage->implementation != PACK_IMPL_ONNX)
            continue;
        add_graph(&idle, program, stage);
        pack_territory_add_node(&idle, stage->node);
        pack_territory_add_place(&idle, stage->name.span);
    }
    add_idle_parts(preparation, &idle);
    pack_territory_add_file(&idle, pack_file_find(unit->directory, "STATE_LAYOUT.json"));
    return idle;
}

/* The unit's own errors but for those of idle parts, and any other error about a file in use. */
static struct pack_faults relevant_errors(const struct preparation *preparation)
{
    const struct pack_runnable *runnable = preparation->runnable;
    const struct pack_file *other_manifest =
        runnable->program->workflow ? runnable->unit->genai_config : NULL;
    struct pack_territory idle = idle_territory(preparation);
    struct pack_faults faults = {0};
    for (size_t i = 0; i < preparation->validation->sink.diags.count; i++) {
        const struct pack_diag *diag = preparation->validation->sink.diags.items[i];
        if (diag->severity != PACK_ERROR ||
            (other_manifest && pack_streq(diag->span.file, other_manifest->path)))
            continue;
        bool own = is_own(preparation, diag);
        if (pack_rule_matches(diag->rule, "archive") ||
            pack_territory_covers(&preparation->used, diag) ||
            (own && !pack_territory_covers(&idle, diag)))
            PACK_APPEND(preparation->arena, faults, diag);
    }
    return faults;
}

static struct pack_faults set_aside(struct pack_faults *faults,
                                    const struct pack_territory *territory)
{
    struct pack_faults covered = pack_faults_filter(*faults, territory, true);
    *faults = pack_faults_filter(*faults, territory, false);
    return covered;
}

static void set_aside_optional(const struct preparation *preparation, struct pack_faults *faults)
{
    static const char *const template_files[] = {"chat_template.jinja", "chat_template.json",
                                                 "tokenizer_config.json"};
    struct pack_runnable *runnable = preparation->runnable;
    const struct pack_program *program = runnable->program;
    struct pack_arena *arena = preparation->arena;
    struct pack_territory adapters = {.arena = arena}, template = {.arena = arena},
                          tokenizer = {.arena = arena};
    if (program->adapters) {
        PACK_EACH (lora, program->adapters->loras)
            pack_lora_territory(&adapters, program, lora);
        PACK_EACH (target, program->adapters->targets)
            pack_territory_add_node(&adapters, target->node);
    }
    for (size_t i = 0; i < PACK_COUNT_OF(template_files); i++)
        pack_territory_add_file(&template,
                                pack_file_find(runnable->unit->directory, template_files[i]));
    pack_territory_add_file(&tokenizer, runnable->unit->tokenizer);
    runnable->adapter_faults = set_aside(faults, &adapters);
    runnable->template_faults = set_aside(faults, &template);
    runnable->tokenizer_faults = set_aside(faults, &tokenizer);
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
    if (task.has_image)
        *program = pack_lower_with_image(preparation->loaded, *program);
    return refuse_obstacle(*program, error);
}

/* Nothing but the graph and its data is used. */
static enum pack_status prepare_graph(struct preparation *preparation, const struct pack_part *part,
                                      struct pack_faults *out_refusals, struct pack_error *error)
{
    const struct pack_program *program = preparation->runnable->program = pack_lower_graph(part);
    preparation->runnable->unit = part->unit;
    pack_territory_add_file(&preparation->used, part->graph);
    add_files(&preparation->used, &part->files);
    add_files(&preparation->used, &part->missing);
    PACK_TRY(pack_faults_refuse(
        pack_faults_filter(errors_of(preparation, false), &preparation->used, true), "the graph",
        out_refusals, error));
    return refuse_obstacle(program, error);
}

enum pack_status pack_run_prepare(struct pack_arena *arena,
                                  const struct pack_validation *validation, struct pack_task task,
                                  struct pack_runnable *out_runnable,
                                  struct pack_faults *out_refusals, struct pack_error *error)
{
    struct preparation preparation = {arena, validation, out_runnable, .used.arena = arena};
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

    PACK_EACH (stage, out_runnable->program->components) {
        if (stage->invocations > 0)
            add_graph(&preparation.used, out_runnable->program, stage);
    }
    struct pack_faults faults = relevant_errors(&preparation);
    if (faults.count > 0)
        set_aside_optional(&preparation, &faults);
    return pack_faults_refuse(faults, "the pack", out_refusals, error);
}
