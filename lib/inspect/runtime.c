/* What a model asks of a runtime: a release of ONNX Runtime, vendors' parts, and capabilities. */
#include <inttypes.h>

#include "inspect/facts.h"
#include "program/capabilities.h"
#include "runtime/node.h"

/* A release that is needed, or 0 if none will do, and for what. */
struct need {
    int32_t release;
    const char *because;
};

static struct need need_of_versions(struct pack_arena *arena, const struct pack_graph *graph)
{
    const struct pack_opset *standard = pack_opset_find(&graph->opsets, "");
    const char *because = pack_format(arena, "IR %" PRId64, graph->ir_version);
    if (standard)
        because = pack_format(arena, "%s and opset %" PRId64, because, standard->version);
    return (struct need){pack_graph_first_release(graph), because};
}

static const char *describe_node(struct pack_arena *arena, const struct pack_graph_node *node,
                                 const struct pack_signature *earlier)
{
    const char *op =
        pack_format(arena, "`%s%s%s`", node->domain, *node->domain ? "." : "", node->op);
    if (!earlier)
        return op;
    struct pack_misfit misfit = pack_node_misfit(node, earlier);
    if (!misfit.kind)
        return pack_format(arena, "the CPU kernel of %s", op);
    if (misfit.kind == PACK_MISFIT_UNKNOWN_ATTRIBUTE)
        return pack_format(arena, "`%s` of %s", misfit.name, op);
    if (misfit.kind == PACK_MISFIT_OPERAND_COUNT && !misfit.is_output)
        return pack_format(arena, "%s with %zu inputs", op, node->inputs.count);
    return pack_format(arena, "this form of %s", op);
}

/* A node that no release takes is for `validate` to judge, and counts for nothing here. */
static void add_node(struct pack_arena *arena, struct need *need, const struct pack_graph *graph,
                     const struct pack_graph_body *body, const struct pack_graph_node *node)
{
    int32_t from = need->release;
    if (*node->domain && from < pack_ort_oldest_with_operators())
        from = pack_ort_oldest_with_operators();
    int32_t release = pack_node_first_release(graph, body, node, from);
    if (release <= need->release)
        return;
    const struct pack_signature *earlier =
        release > from ? pack_node_signature(graph, body, node, release - 1) : NULL;
    *need = (struct need){release, describe_node(arena, node, earlier)};
}

static struct need need_of(struct pack_arena *arena, const struct pack_graph *graph)
{
    struct need need = need_of_versions(arena, graph);
    if (!need.release)
        return need;
    PACK_EACH (body, graph->bodies)
        PACK_EACH (node, (*body)->nodes)
            add_node(arena, &need, graph, *body, node);
    return need;
}

static struct pack_runtime_floor floor_of(struct pack_arena *arena, struct need need)
{
    return (struct pack_runtime_floor){
        need.release ? pack_release_format(arena, need.release) : NULL, need.because};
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
    struct need latest = {0};
    PACK_EACH (item, model->components) {
        struct pack_component_facts *component = *item;
        PACK_EACH (need, component->part->needs) {
            if (pack_map_add(arena, &needs, *need))
                PACK_APPEND(arena, model->needs, *need);
        }
        const struct pack_graph *graph = component->graph;
        if (!graph)
            continue;
        struct need own = need_of(arena, graph);
        component->floor = floor_of(arena, own);
        if (!latest.because || !own.release || (latest.release && own.release > latest.release))
            latest = own;
    }
    model->floor = floor_of(arena, latest);
    if (declared)
        gather_capabilities(arena, model, declared);
}
