/* What a model asks of a runtime: a release of ONNX Runtime, vendors' parts, and capabilities. */
#include <inttypes.h>

#include "inspect/facts.h"
#include "program/capabilities.h"
#include "runtime/target.h"

static int64_t default_opset(const struct pack_graph *graph)
{
    int64_t version = 0;
    PACK_EACH (opset, graph->opsets) {
        if (!*opset->domain && opset->version > version)
            version = opset->version;
    }
    return version;
}

static struct pack_runtime_floor floor_of(struct pack_arena *arena, int64_t ir, int64_t opset)
{
    struct pack_arena *scratch = pack_arena_child(arena);
    const char *release = pack_lowest_ort_release(scratch, ir, opset);
    struct pack_runtime_floor floor = {
        release ? pack_strdup(arena, release) : NULL,
        opset ? pack_format(arena, "IR %" PRId64 " and opset %" PRId64, ir, opset)
              : pack_format(arena, "IR %" PRId64, ir),
    };
    pack_arena_destroy(scratch);
    return floor;
}

static struct pack_capability_facts *capability_named(struct pack_arena *arena,
                                                      struct pack_model_facts *model,
                                                      struct pack_map *index, const char *name)
{
    struct pack_capability_facts *capability = pack_map_get(index, name);
    if (!capability) {
        capability = PACK_PUSH(arena, model->capabilities);
        capability->name = name;
        pack_map_put(arena, index, name, capability);
    }
    return capability;
}

static void gather_capabilities(struct pack_arena *arena, struct pack_model_facts *model,
                                const struct pack_program *program)
{
    struct pack_map index = {0};
    struct pack_needs needs = pack_program_needs(program);
    /* All at once, since the index points into it. */
    PACK_RESERVE(arena, model->capabilities, program->capabilities.count + needs.count);
    model->lists_capabilities = program->capabilities.count > 0;
    PACK_EACH (name, program->capabilities) {
        if (name->text)
            capability_named(arena, model, &index, name->text)->declared = true;
    }
    PACK_EACH (need, needs)
        capability_named(arena, model, &index, need->name)->needed = true;
}

void pack_gather_runtime(struct pack_arena *arena, struct pack_model_facts *model,
                         const struct pack_program *declared)
{
    struct pack_map needs = {0};
    int64_t ir = 0, opset = 0;
    PACK_EACH (item, model->components) {
        struct pack_component_facts *component = *item;
        PACK_EACH (need, component->part->needs) {
            if (pack_map_add(arena, &needs, *need))
                PACK_APPEND(arena, model->needs, *need);
        }
        const struct pack_graph *graph = component->graph;
        if (!graph)
            continue;
        component->floor = floor_of(arena, graph->ir_version, default_opset(graph));
        ir = graph->ir_version > ir ? graph->ir_version : ir;
        opset = default_opset(graph) > opset ? default_opset(graph) : opset;
    }
    if (ir)
        model->floor = floor_of(arena, ir, opset);
    if (declared)
        gather_capabilities(arena, model, declared);
}
