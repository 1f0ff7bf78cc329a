#include "check/usage.h"

#include "discover/state_layout.h"
#include "format/onnx/data.h"

static void add_graph(struct pack_region *region, const struct pack_program *program,
                      const struct pack_stage *stage)
{
    if (stage->graph) {
        pack_region_add_file(region, stage->graph->file);
        PACK_EACH (name, stage->graph->data_files)
            pack_region_add_file(region, pack_graph_data_file(stage->graph, *name));
    } else if (stage->artifact.text) {
        pack_region_add_file(region, pack_file_find(program->directory, stage->artifact.text));
    }
}

/* A program that could not be given steps would use all its graphs. */
static void add_components(struct pack_usage *usage)
{
    const struct pack_program *program = usage->program;
    PACK_EACH (stage, program->components) {
        if (stage->invocations > 0 || !program->steps.count) {
            add_graph(&usage->used, program, stage);
        } else if (stage->implementation == PACK_IMPL_ONNX) {
            add_graph(&usage->idle, program, stage);
            pack_region_add_node(&usage->idle, stage->node);
            pack_region_add_place(&usage->idle, stage->name.span);
        }
    }
}

static void add_idle_parts(struct pack_usage *usage)
{
    PACK_EACH (entry, usage->loaded->inventory->parts) {
        const struct pack_part *part = *entry;
        if (part->unit != usage->unit || part->status == PACK_PART_NOT_A_COMPONENT ||
            pack_streq(part->role, "adapter") ||
            (part->graph && pack_map_get(&usage->used.files, part->graph->path)))
            continue;
        bool declared = pack_map_get(&usage->program->component_index, part->name);
        if (!declared && !pack_streq(part->form, "builtin")) /* a host step takes its place */
            PACK_APPEND(usage->idle.arena, usage->idle_parts, part->name);
        if (declared && usage->program->workflow)
            continue;
        pack_region_add_file(&usage->idle, part->graph);
        pack_region_add_files(&usage->idle, &part->files);
        pack_region_add_files(&usage->idle, &part->support_files);
        pack_region_add_files(&usage->idle, &part->missing);
    }
}

struct pack_usage pack_usage_of(struct pack_arena *arena, const struct pack_loaded *loaded,
                                const struct pack_unit *unit, const struct pack_program *program)
{
    struct pack_usage usage = {loaded, unit, program, .used.arena = arena, .idle.arena = arena};
    add_components(&usage);
    add_idle_parts(&usage);
    pack_region_add_file(&usage.idle, pack_file_find(unit->directory, PACK_STATE_LAYOUT_FILE));
    return usage;
}

bool pack_usage_includes(const struct pack_usage *usage, const struct pack_diag *diag)
{
    const struct pack_file *config = usage->unit->genai_config;
    if (config && config != usage->program->manifest && pack_streq(diag->span.file, config->path))
        return false;
    return pack_rule_matches(diag->rule, "archive") || pack_region_covers(&usage->used, diag) ||
           (pack_finding_is_in_unit(usage->loaded, usage->unit, diag) &&
            !pack_region_covers(&usage->idle, diag));
}

bool pack_finding_is_in_unit(const struct pack_loaded *loaded, const struct pack_unit *unit,
                             const struct pack_diag *diag)
{
    struct pack_file *root = pack_store_root(loaded->inventory->store);
    struct pack_file *file = diag->span.file ? pack_file_find(root, diag->span.file) : NULL;
    while (file && !pack_map_get(&loaded->by_directory, file->path))
        file = file->parent;
    return file == unit->directory;
}
