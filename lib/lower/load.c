#include "lower/load.h"

#include "lower/lowerings.h"
#include "lower/model_io.h"
#include "lower/runtime_driven.h"

struct loader {
    struct pack_arena *arena;
    struct pack_loaded_unit *loaded;
    struct pack_map lowered; /* paths of the graphs that some program has */
};

/* What the metadata of a pack without a workflow says holds for whichever decoder it runs. */
static void apply_metadata(struct pack_program *program, const struct pack_program *declared)
{
    if (!declared || declared->workflow || program->kind != PACK_PROGRAM_GENERATOR)
        return;
    if (declared->end_ids.count)
        program->end_ids = declared->end_ids;
    if (declared->context_length > 0 && (program->context_length == PACK_UNKNOWN ||
                                         declared->context_length < program->context_length))
        program->context_length = declared->context_length;
}

static void add_program(struct loader *loader, struct pack_program *program)
{
    if (!program)
        return;
    apply_metadata(program, loader->loaded->declared);
    PACK_APPEND(loader->arena, loader->loaded->programs, program);
    PACK_EACH (state, program->geometry->states) {
        if (!program->workflow && !pack_loaded_geometry(loader->loaded, state->graph))
            pack_map_put(loader->arena, &loader->loaded->geometries, state->graph->file->path,
                         program->geometry);
    }
    PACK_EACH (stage, program->components) {
        if (stage->implementation == PACK_IMPL_ONNX && !pack_is_blank(stage->artifact.text))
            pack_map_add(loader->arena, &loader->lowered,
                         pack_file_find(program->directory, stage->artifact.text)->path);
    }
}

static bool is_left(const struct loader *loader, const struct pack_part *part)
{
    return !pack_map_get(&loader->lowered, part->graph->path) && pack_readable_graph(part->graph);
}

static void lower_genai(struct loader *loader)
{
    struct pack_loaded_unit *loaded = loader->loaded;
    loaded->genai = pack_lower_genai(loaded);
    pack_genai_claim_ports(loaded->genai, loaded->unit->genai_config);
    add_program(loader, loaded->genai);
    struct pack_program *with_image = pack_lower_genai_image(loaded);
    if (with_image)
        apply_metadata(with_image, loaded->declared);
    loaded->genai->with_image = with_image;
    loaded->draft = pack_lower_genai_draft(loaded);
    add_program(loader, loaded->draft);
}

static void lower_layouts(struct loader *loader)
{
    const struct pack_loaded_unit *loaded = loader->loaded;
    const struct pack_program *declared = loaded->declared;
    if (declared && !declared->workflow && pack_model_io(declared->metadata) &&
        !pack_model_io_rivals(loaded->inventory, loaded->unit).count)
        add_program(loader, pack_lower_model_io(loaded, pack_bare_decoder(loaded->unit)));
    if (loaded->unit->genai_config)
        lower_genai(loader);
    add_program(loader, pack_lower_diffusers(loaded));
    PACK_EACH (part, loaded->graphs) {
        struct pack_program *program =
            is_left(loader, *part) ? pack_lower_optimum(loaded, *part) : NULL;
        if (program)
            pack_hf_claim_ports(program, *part);
        add_program(loader, program);
    }
    PACK_EACH (part, loaded->graphs) {
        if (!is_left(loader, *part))
            continue;
        struct pack_program *encoder = pack_lower_encoder(*part);
        add_program(loader, encoder ? encoder : pack_lower_graph(*part));
    }
}

static struct pack_program *runnable_workflow(const struct pack_loaded_unit *loaded)
{
    const struct pack_stage *decoder = pack_runtime_driven_decoder(loaded->declared);
    return decoder && decoder->graph ? pack_lower_runtime_driven(loaded, decoder)
                                     : loaded->declared;
}

static void load_unit(struct pack_loaded_unit *loaded, struct pack_sink *sink, bool metadata_only)
{
    struct loader loader = {.arena = sink->arena, .loaded = loaded};
    struct pack_file *file = loaded->unit->metadata;
    const struct pack_metadata *metadata =
        pack_file_is_usable(file) ? pack_metadata_read(sink, file) : NULL;
    if (metadata)
        loaded->declared = pack_lower_metadata(sink, metadata, !metadata_only);
    if (metadata && loaded->declared->workflow && metadata_only)
        PACK_APPEND(loader.arena, loaded->programs, loaded->declared);
    if (metadata_only)
        return;
    if (metadata && loaded->declared->workflow)
        add_program(&loader, runnable_workflow(loaded));
    lower_layouts(&loader);
    loaded->config_geometry = pack_lower_config(loaded);
}

static struct pack_loaded_unit *add_unit(struct pack_arena *arena, struct pack_loaded *loaded,
                                         const struct pack_unit *unit)
{
    struct pack_loaded_unit *added = PACK_NEW(arena, struct pack_loaded_unit);
    added->inventory = loaded->inventory;
    added->unit = unit;
    pack_map_put(arena, &loaded->by_directory, unit->directory->path, added);
    return added;
}

static void add_part(struct pack_arena *arena, struct pack_loaded *loaded, struct pack_part *part)
{
    struct pack_loaded_unit *unit =
        pack_map_get(&loaded->by_directory, part->unit->directory->path);
    if (!unit) {
        unit = add_unit(arena, loaded, part->unit);
        PACK_APPEND(arena, loaded->strays, unit);
    }
    if (!part->graph || part->status == PACK_PART_NOT_A_COMPONENT)
        return;
    PACK_APPEND(arena, unit->graphs, part);
    if (!pack_map_get(&unit->by_path, part->graph->path))
        pack_map_put(arena, &unit->by_path, part->graph->path, part);
}

struct pack_loaded *pack_load_programs(struct pack_store *store, struct pack_sink *sink,
                                       bool metadata_only)
{
    struct pack_arena *arena = pack_store_arena(store);
    struct pack_loaded *loaded = PACK_NEW(arena, struct pack_loaded);
    loaded->inventory = pack_discover_units(store);
    if (!metadata_only)
        pack_discover_parts(loaded->inventory);
    PACK_EACH (unit, loaded->inventory->units) {
        struct pack_loaded_unit *added = add_unit(arena, loaded, *unit);
        PACK_APPEND(arena, loaded->units, added);
    }
    PACK_EACH (part, loaded->inventory->parts)
        add_part(arena, loaded, *part);
    PACK_EACH (unit, loaded->units)
        load_unit(*unit, sink, metadata_only);
    PACK_EACH (unit, loaded->strays)
        load_unit(*unit, sink, metadata_only);
    return loaded;
}

const struct pack_loaded_unit *pack_loaded_unit(const struct pack_loaded *loaded,
                                                const struct pack_unit *unit)
{
    return pack_map_get(&loaded->by_directory, unit->directory->path);
}

const struct pack_geometry *pack_loaded_geometry(const struct pack_loaded_unit *loaded,
                                                 const struct pack_graph *graph)
{
    return pack_map_get(&loaded->geometries, graph->file->path);
}
