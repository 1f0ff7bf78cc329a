/* Gives each component of a workflow its graph, unless their ports show that they do not belong
 * together. */
#include "lower/workflow/lowering.h"
#include "program/ports.h"

#include "diag/rules/abi.def"
#include "diag/rules/ssa.def"

enum {
    NAMES_SHOWN = 4
};

/* How well the ports that the document names match those that a component has. */
struct likeness {
    size_t found;
    struct pack_strings missing;
};

static void tally(struct pack_lowering *lowering, struct likeness *likeness, const char *port,
                  bool found)
{
    if (found)
        likeness->found++;
    else
        PACK_APPEND(lowering->arena, likeness->missing, port);
}

static struct likeness likeness_of_invoke(struct pack_lowering *lowering,
                                          const struct pack_invoke *invoke)
{
    const struct pack_stage *stage = invoke->component;
    bool is_unknown = stage->broken || (pack_stage_infers_ports(stage) && !stage->graph);
    struct likeness likeness = {0};
    for (enum pack_direction side = 0; side < PACK_DIRECTIONS; side++) {
        PACK_EACH (binding, *pack_invoke_bindings(invoke, side))
            tally(lowering, &likeness, binding->port.text,
                  is_unknown || binding->declared ||
                      pack_stage_actual(stage, side, binding->port.text));
    }
    return likeness;
}

static bool is_unlike(const struct likeness *likeness)
{
    return likeness->missing.count >= 2 && likeness->missing.count >= likeness->found;
}

/* A graph that lacks most of the ports is the wrong file, and says nothing about the rest. If none
 * are declared, `likeness` is that of the component's best invoke. */
static void check_graph_identity(struct pack_lowering *lowering, struct pack_stage *stage,
                                 struct likeness likeness)
{
    if (!pack_stage_infers_ports(stage))
        likeness = (struct likeness){0};
    for (enum pack_direction side = 0; side < PACK_DIRECTIONS; side++) {
        PACK_EACH (port, *pack_stage_ports(stage, side))
            tally(lowering, &likeness, port->name.text,
                  pack_stage_actual(stage, side, port->name.text) != NULL);
    }
    if (!is_unlike(&likeness))
        return;
    struct pack_diag *diag = pack_report(
        lowering->sink, &pack_rule_abi_unknown_port, stage->artifact.span,
        "the graph `%s` lacks %zu of the %zu ports of component `%s`: %s", stage->artifact.text,
        likeness.missing.count, likeness.missing.count + likeness.found, stage->name.text,
        pack_quote_list(lowering->arena, &likeness.missing, NAMES_SHOWN));
    pack_diag_help(lowering->sink, diag,
                   "check that this is the graph the metadata was written for");
    stage->graph = NULL;
}

/* Likewise, an invoke that gets most of its ports wrong names the wrong component. */
static void check_component_identity(struct pack_lowering *lowering, struct pack_invoke *invoke)
{
    struct likeness likeness = likeness_of_invoke(lowering, invoke);
    if (!is_unlike(&likeness))
        return;
    struct pack_diag *diag = pack_report(
        lowering->sink,
        invoke->component->graph ? &pack_rule_abi_unknown_port : &pack_rule_ssa_undeclared_port,
        invoke->component_name.span, "component `%s` lacks %zu of the %zu ports bound here: %s",
        invoke->component_name.text, likeness.missing.count,
        likeness.missing.count + likeness.found,
        pack_quote_list(lowering->arena, &likeness.missing, NAMES_SHOWN));
    pack_diag_help(lowering->sink, diag, "check that this is the component to invoke");
    invoke->component = NULL;
}

static const struct pack_graph *read_graph(const struct pack_program *program,
                                           const struct pack_stage *stage)
{
    if (stage->implementation != PACK_IMPL_ONNX || pack_is_blank(stage->artifact.text))
        return NULL;
    struct pack_file *file = pack_file_find(program->directory, stage->artifact.text);
    const struct pack_graph *graph = pack_file_is_usable(file) ? pack_graph_read(file) : NULL;
    return graph && graph->problem.kind == PACK_PROBLEM_NONE ? graph : NULL;
}

static bool is_resolved_invoke(const struct pack_step *step)
{
    return step->kind == PACK_STEP_INVOKE && step->invoke.component;
}

void pack_lower_bind(struct pack_lowering *lowering, bool read_graphs)
{
    struct pack_program *program = lowering->program;
    struct pack_stage *stages = program->components.items;
    for (size_t i = 0; read_graphs && i < program->components.count; i++)
        stages[i].graph = read_graph(program, &stages[i]);
    struct likeness *best =
        PACK_NEW_ARRAY(lowering->arena, struct likeness, program->components.count);
    PACK_EACH (step, program->all_steps) {
        if (!is_resolved_invoke(*step))
            continue;
        struct likeness likeness = likeness_of_invoke(lowering, &(*step)->invoke);
        struct likeness *so_far = &best[(*step)->invoke.component - stages];
        if (likeness.found >= so_far->found)
            *so_far = likeness;
    }
    for (size_t i = 0; i < program->components.count; i++) {
        if (stages[i].graph)
            check_graph_identity(lowering, &stages[i], best[i]);
    }
    pack_program_bind_graphs(program);
    PACK_EACH (step, program->all_steps) {
        if (is_resolved_invoke(*step))
            check_component_identity(lowering, &(*step)->invoke);
    }
}
