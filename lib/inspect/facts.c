#include "inspect/facts.h"

#include "diag/suggest.h"
#include "discover/state_layout.h"

static enum pack_status find_part(struct pack_arena *arena, const struct pack_inventory *inventory,
                                  const char *name, const struct pack_part **out_part,
                                  struct pack_error *error)
{
    struct pack_suggestion nearest = {.wanted = name};
    struct pack_strings names = {0};
    PACK_EACH (part, inventory->parts) {
        if ((*part)->status == PACK_PART_NOT_A_COMPONENT)
            continue;
        if (pack_streq((*part)->name, name)) {
            *out_part = *part;
            return PACK_OK;
        }
        pack_suggest_offer(&nearest, (*part)->name);
        PACK_APPEND(arena, names, (*part)->name);
    }
    if (nearest.best)
        return pack_fail(error, PACK_FAILED, "unknown component `%s`; did you mean `%s`?", name,
                         nearest.best);
    return pack_fail(error, PACK_FAILED, "unknown component `%s`; the pack has %s", name,
                     names.count ? pack_quote_list(arena, &names, 12) : "none");
}

/* What `run` would execute. A model that it would refuse is still described, without a program. */
static const struct pack_program *program_of(const struct pack_loaded_unit *loaded)
{
    const struct pack_program *program;
    struct pack_error ignored;
    enum pack_status status = pack_choose_program(loaded, NULL, &program, &ignored);
    return status == PACK_OK && program->kind != PACK_PROGRAM_GRAPH ? program : NULL;
}

static const char *manifest_of(const struct pack_unit *unit)
{
    const struct pack_file *file = unit->metadata       ? unit->metadata
                                   : unit->genai_config ? unit->genai_config
                                                        : unit->config;
    return file ? file->path : NULL;
}

static void index_graphs(struct pack_arena *arena, const struct pack_program *program,
                         struct pack_map *stages)
{
    PACK_EACH (stage, program->components) {
        if (stage->graph)
            pack_map_put(arena, stages, stage->graph->file->path, stage);
    }
}

/* A part is renamed where its name would not be unique, and is then known by its graph. */
static const struct pack_stage *stage_of(const struct pack_program *program,
                                         const struct pack_map *by_graph,
                                         const struct pack_part *part)
{
    const struct pack_stage *named =
        program ? pack_map_get(&program->component_index, part->name) : NULL;
    return named ? named : pack_map_get(by_graph, part->graph ? part->graph->path : NULL);
}

static void add_component(struct pack_arena *arena, struct pack_facts *facts,
                          struct pack_model_facts *model, const struct pack_map *by_graph,
                          const struct pack_part *part)
{
    const struct pack_stage *stage = stage_of(model->program, by_graph, part);
    struct pack_component_facts *component = pack_gather_component(arena, part, stage);
    PACK_APPEND(arena, facts->components, component);
    PACK_APPEND(arena, model->components, component);
    if (stage && stage->name.text)
        pack_map_put(arena, &model->by_stage, stage->name.text, component);
    facts->bytes += part->total_bytes;
    if (pack_component_is_model(component))
        facts->parameters += component->total.elements;
}

/* A key is stated once: the last one in `map`, unless `outer` has it too. */
static void add_statements(struct pack_arena *arena, struct pack_model_facts *model,
                           const struct pack_node *map, const struct pack_node *outer)
{
    for (size_t i = 0; i < pack_node_map_size(map); i++) {
        struct pack_statement statement = {map->keys[i]->text, map->items[i]};
        if (statement.value->text && pack_node_key(map, statement.key) == map->keys[i] &&
            !pack_node_key(outer, statement.key))
            PACK_APPEND(arena, model->state_layout, statement);
    }
}

static void gather_state_layouts(struct pack_arena *arena, const struct pack_inventory *inventory,
                                 const struct pack_map *models)
{
    PACK_EACH (folder, inventory->folders) {
        struct pack_model_facts *model = pack_map_get(models, (*folder)->unit->directory->path);
        const struct pack_node *root =
            pack_file_tree(pack_file_if_present((*folder)->directory, PACK_STATE_LAYOUT_FILE));
        if (model && !model->state_layout.count) {
            add_statements(arena, model, pack_node_get(root, "counts"), root);
            add_statements(arena, model, root, NULL);
        }
    }
}

static void finish_model(struct pack_arena *arena, const struct pack_facts *facts,
                         struct pack_model_facts *model, const struct pack_loaded_unit *loaded)
{
    if (facts->one_component) {
        model->program = NULL;
        pack_gather_runtime(arena, model, NULL);
        return;
    }
    pack_gather_runtime(arena, model, loaded->declared);
    pack_gather_adapters(arena, model, loaded->declared);
    pack_gather_caches(arena, model, loaded);
    if (model->program)
        model->listing = pack_list_workflow(arena, model->program);
}

enum pack_status pack_facts_gather(struct pack_arena *arena,
                                   const struct pack_validation *validation, const char *component,
                                   struct pack_facts *out, struct pack_error *error)
{
    const struct pack_part *wanted = NULL;
    if (component)
        PACK_TRY(find_part(arena, validation->inventory, component, &wanted, error));
    *out =
        (struct pack_facts){validation->path, &validation->sink, .one_component = wanted != NULL};

    struct pack_map by_directory = {0}, by_graph = {0};
    PACK_RESERVE(arena, out->models, validation->loaded->units.count);
    PACK_EACH (unit, validation->loaded->units) {
        struct pack_model_facts *model = PACK_PUSH(arena, out->models);
        *model = (struct pack_model_facts){(*unit)->unit, manifest_of((*unit)->unit),
                                           .program = program_of(*unit)};
        pack_map_put(arena, &by_directory, (*unit)->unit->directory->path, model);
        if (model->program)
            index_graphs(arena, model->program, &by_graph);
    }
    PACK_EACH (item, validation->inventory->parts) {
        const struct pack_part *part = *item;
        struct pack_model_facts *model =
            pack_map_get(&by_directory, part->unit ? part->unit->directory->path : NULL);
        if (wanted ? part == wanted : part->status != PACK_PART_NOT_A_COMPONENT)
            add_component(arena, out, model ? model : out->models.items, &by_graph, part);
    }
    gather_state_layouts(arena, validation->inventory, &by_directory);

    size_t kept = 0;
    for (size_t i = 0; i < validation->loaded->units.count; i++) {
        struct pack_model_facts *model = &out->models.items[i];
        finish_model(arena, out, model, validation->loaded->units.items[i]);
        if (model->components.count || model->program || model->state_layout.count)
            out->models.items[kept++] = *model;
    }
    out->models.count = kept;
    return PACK_OK;
}
