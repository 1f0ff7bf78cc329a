/* The names of ports: whether a component declares them, and whether its graph has them. */
#include "check/workflow/checker.h"
#include "diag/suggest.h"
#include "format/onnx/flow.h"

#include "diag/rules/abi.def"
#include "diag/rules/graph.def"
#include "diag/rules/ssa.def"

static const struct pack_graph_ports *graph_ports(const struct pack_stage *stage,
                                                  enum pack_direction side)
{
    return side == PACK_INWARD ? &stage->graph->main->inputs : &stage->graph->main->outputs;
}

/* Whether the port is new to the findings about this component. Other families ask the program. */
static bool first_report(struct pack_workflow_checker *checker, const struct pack_stage *stage,
                         enum pack_direction side, const char *port)
{
    pack_program_blame(checker->program, checker->sink, port);
    return pack_map_add(checker->arena, &pack_workflow_side(checker, stage, side)->reported, port);
}

/* A port that nothing binds is the likelier match, so those are offered first. */
static void offer_ports(struct pack_workflow_checker *checker, const struct pack_stage *stage,
                        enum pack_direction side, bool of_graph, struct pack_suggestion *nearest)
{
    const struct pack_map *bound = &pack_workflow_side(checker, stage, side)->bound;
    size_t count =
        of_graph ? graph_ports(stage, side)->count : pack_stage_ports(stage, side)->count;
    for (int is_bound = 0; is_bound < 2 && pack_suggest_affordable(checker->sink); is_bound++) {
        for (size_t i = 0; i < count; i++) {
            const char *name = of_graph ? graph_ports(stage, side)->items[i].name
                                        : pack_stage_ports(stage, side)->items[i].name.text;
            if ((pack_map_get(bound, name) != NULL) == is_bound)
                pack_suggest_offer(nearest, name);
        }
    }
}

/* The ports of every layer go missing together, and so do declarations that were left out. */
static const char *cause_of(struct pack_workflow_checker *checker, const struct pack_stage *stage,
                            enum pack_direction side, const char *port)
{
    if (pack_stage_actual(stage, side, port) ||
        (!pack_stage_infers_ports(stage) && pack_stage_ports(stage, side)->count == 0))
        return pack_cause_in(checker->sink, "undeclared", stage);
    return pack_workflow_is_numbered(port) ? pack_cause_in(checker->sink, "layer ports", stage)
                                           : NULL;
}

/* The nodes of a graph may still use the name that its port has lost. */
static void fold_renaming(struct pack_workflow_checker *checker, struct pack_diag *diag,
                          const struct pack_stage *stage, enum pack_direction side,
                          const char *port)
{
    if (pack_stage_actual(stage, side, ""))
        pack_workflow_fold_graph(checker, diag, stage, &pack_rule_graph_port_unnamed, NULL);
    else if (side == PACK_INWARD)
        pack_workflow_fold_graph(checker, diag, stage, &pack_rule_graph_undefined_value, port);
    else if (pack_graph_producer(stage->graph, port))
        pack_workflow_fold_graph(checker, diag, stage, &pack_rule_graph_undefined_output, NULL);
}

static void report_unknown(struct pack_workflow_checker *checker, const struct pack_stage *stage,
                           enum pack_direction side, struct pack_name port, const char *user,
                           bool of_graph)
{
    const char *cause = cause_of(checker, stage, side, port.text);
    struct pack_diag *diag =
        of_graph
            ? pack_report_cause(checker->sink, cause, &pack_rule_abi_unknown_port, port.span,
                                "%s names the %s `%s`, which the graph `%s` does not have", user,
                                pack_direction_noun(side), port.text, stage->artifact.text)
            : pack_report_cause(checker->sink, cause, &pack_rule_ssa_undeclared_port, port.span,
                                "%s names the %s `%s`, which component `%s` does not declare", user,
                                pack_direction_noun(side), port.text, stage->name.text);
    if (of_graph)
        fold_renaming(checker, diag, stage, side, port.text);
    enum pack_direction other = side == PACK_INWARD ? PACK_OUTWARD : PACK_INWARD;
    struct pack_suggestion nearest = {.wanted = port.text};
    offer_ports(checker, stage, side, of_graph, &nearest);
    pack_diag_suggest(checker->sink, diag, &nearest);
    if (pack_stage_actual(stage, side, port.text))
        pack_diag_help(checker->sink, diag, "the graph has it: declare it under `ports.%ss`",
                       pack_direction_noun(side));
    else if (pack_stage_actual(stage, other, port.text))
        pack_diag_help(checker->sink, diag, "`%s` is an %s of the graph", port.text,
                       pack_direction_noun(other));
}

bool pack_workflow_require_port(struct pack_workflow_checker *checker,
                                const struct pack_stage *stage, enum pack_direction side,
                                struct pack_name port, const char *user)
{
    bool inferred = pack_stage_infers_ports(stage);
    const struct pack_port_notes *notes = pack_workflow_side(checker, stage, side);
    if (!port.text || pack_map_get(&notes->reported, port.text))
        return false;
    if (inferred ? !stage->graph || pack_stage_actual(stage, side, port.text)
                 : pack_stage_declared(stage, side, port.text) != NULL)
        return true;
    /* If a declared port is not in the graph, this may be the name that it should have had. */
    bool is_explained =
        notes->in_doubt && (!stage->graph || pack_stage_actual(stage, side, port.text));
    if (first_report(checker, stage, side, port.text) && !is_explained)
        report_unknown(checker, stage, side, port, user, inferred);
    return false;
}

bool pack_workflow_require_any_port(struct pack_workflow_checker *checker,
                                    const struct pack_stage *stage, struct pack_name port,
                                    const char *user)
{
    struct pack_suggestion nearest = {.wanted = port.text};
    bool is_explained = !port.text;
    for (enum pack_direction side = 0; side < PACK_DIRECTIONS; side++) {
        const struct pack_port_notes *notes = pack_workflow_side(checker, stage, side);
        if (pack_stage_actual(stage, side, port.text) ||
            pack_stage_declared(stage, side, port.text))
            return true;
        is_explained = is_explained || pack_map_get(&notes->reported, port.text) ||
                       (notes->in_doubt && !stage->graph);
    }
    if (!stage->graph && pack_stage_infers_ports(stage))
        return true;
    if (is_explained)
        return false;
    struct pack_diag *diag = pack_report(
        checker->sink, stage->graph ? &pack_rule_abi_unknown_port : &pack_rule_ssa_undeclared_port,
        port.span, "%s names the port `%s`, which %s `%s` does not %s", user, port.text,
        stage->graph ? "the graph" : "component",
        stage->graph ? stage->artifact.text : stage->name.text, stage->graph ? "have" : "declare");
    if (!stage->graph && stage->implementation == PACK_IMPL_ONNX)
        diag->severity = PACK_WARNING; /* the graph, unread, may have more ports */
    for (enum pack_direction side = 0; side < PACK_DIRECTIONS; side++)
        offer_ports(checker, stage, side, stage->graph != NULL, &nearest);
    pack_diag_suggest(checker->sink, diag, &nearest);
    return false;
}

void pack_check_workflow_declared_ports(struct pack_workflow_checker *checker,
                                        const struct pack_stage *stage, enum pack_direction side)
{
    struct pack_port_notes *notes = pack_workflow_side(checker, stage, side);
    notes->in_doubt = PACK_IS_BLAMED(checker->sink, stage);
    if (!stage->graph)
        return;
    pack_count_checked(checker->sink, "ports", graph_ports(stage, side)->count);
    PACK_EACH (port, *pack_stage_ports(stage, side)) {
        if (pack_stage_actual(stage, side, port->name.text))
            continue;
        first_report(checker, stage, side, port->name.text);
        report_unknown(checker, stage, side, port->name,
                       pack_format(checker->arena, "component `%s`", stage->name.text), true);
        notes->in_doubt = true;
        PACK_BLAME(checker->sink, &port->contract);
    }
}
