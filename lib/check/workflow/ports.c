/* The names of ports: what components declare, invokes bind and graphs have. */
#include "check/workflow/audit.h"
#include "diag/suggest.h"

#include "diag/rules/abi.def"
#include "diag/rules/ssa.def"

enum {
    NAMES_SHOWN = 4
};

static const struct pack_bindings *bindings_of(const struct pack_invoke *invoke,
                                               enum pack_side side)
{
    return side == PACK_SIDE_INPUT ? &invoke->inputs : &invoke->outputs;
}

static const struct pack_graph_ports *graph_ports(const struct pack_stage *stage,
                                                  enum pack_side side)
{
    return side == PACK_SIDE_INPUT ? &stage->graph->main->inputs : &stage->graph->main->outputs;
}

/* Whether the port is new to the findings about this component. Other families ask the program. */
static bool first_report(struct pack_audit *audit, const struct pack_stage *stage,
                         enum pack_side side, const char *port)
{
    pack_program_blame(audit->program, port);
    return pack_map_add(audit->arena, &pack_audit_side(audit, stage, side)->reported, port);
}

/* A port that nothing binds is the likelier match, so those are offered first. */
static void offer_ports(struct pack_audit *audit, const struct pack_stage *stage,
                        enum pack_side side, bool of_graph, struct pack_suggestion *nearest)
{
    const struct pack_map *bound = &pack_audit_side(audit, stage, side)->bound;
    size_t count = of_graph ? graph_ports(stage, side)->count : pack_side_ports(stage, side)->count;
    for (int is_bound = 0; is_bound < 2 && pack_suggest_affordable(audit->sink); is_bound++) {
        for (size_t i = 0; i < count; i++) {
            const char *name = of_graph ? graph_ports(stage, side)->items[i].name
                                        : pack_side_ports(stage, side)->items[i].name.text;
            if ((pack_map_get(bound, name) != NULL) == is_bound)
                pack_suggest_offer(nearest, name);
        }
    }
}

/* The ports of every layer go missing together. */
static const char *cause_of(struct pack_audit *audit, const struct pack_stage *stage,
                            const char *port)
{
    return pack_audit_is_numbered(port) ? pack_audit_cause(audit, "layer ports", stage) : NULL;
}

static void report_unknown(struct pack_audit *audit, const struct pack_stage *stage,
                           enum pack_side side, struct pack_name port, const char *user,
                           bool of_graph)
{
    const char *cause = cause_of(audit, stage, port.text);
    struct pack_diag *diag =
        of_graph ? pack_audit_report(audit, cause, &pack_rule_abi_unknown_port, port.span,
                                     "%s names the %s `%s`, which the graph `%s` does not have",
                                     user, pack_side_name(side), port.text, stage->artifact.text)
                 : pack_audit_report(audit, cause, &pack_rule_ssa_undeclared_port, port.span,
                                     "%s names the %s `%s`, which component `%s` does not declare",
                                     user, pack_side_name(side), port.text, stage->name.text);
    enum pack_side other = side == PACK_SIDE_INPUT ? PACK_SIDE_OUTPUT : PACK_SIDE_INPUT;
    struct pack_suggestion nearest = {.wanted = port.text};
    offer_ports(audit, stage, side, of_graph, &nearest);
    pack_diag_suggest(audit->sink, diag, &nearest);
    if (pack_side_actual(stage, side, port.text))
        pack_diag_help(audit->sink, diag, "the graph has it: declare it under `ports.%ss`",
                       pack_side_name(side));
    else if (pack_side_actual(stage, other, port.text))
        pack_diag_help(audit->sink, diag, "`%s` is an %s of the graph", port.text,
                       pack_side_name(other));
}

bool pack_audit_require_port(struct pack_audit *audit, const struct pack_stage *stage,
                             enum pack_side side, struct pack_name port, const char *user)
{
    bool inferred = pack_stage_infers_ports(stage);
    const struct pack_side_notes *notes = pack_audit_side(audit, stage, side);
    if (!port.text || pack_map_get(&notes->reported, port.text))
        return false;
    if (inferred ? !stage->graph || pack_side_actual(stage, side, port.text)
                 : pack_side_declared(stage, side, port.text) != NULL)
        return true;
    /* While a declaration is in doubt, this may be the name that it should have had. */
    bool excused = notes->in_doubt && (!stage->graph || pack_side_actual(stage, side, port.text));
    if (first_report(audit, stage, side, port.text) && !excused)
        report_unknown(audit, stage, side, port, user, inferred);
    return false;
}

bool pack_audit_require_any_port(struct pack_audit *audit, const struct pack_stage *stage,
                                 struct pack_name port, const char *user)
{
    struct pack_suggestion nearest = {.wanted = port.text};
    bool excused = !port.text;
    for (enum pack_side side = 0; side < PACK_SIDES; side++) {
        const struct pack_side_notes *notes = pack_audit_side(audit, stage, side);
        if (pack_side_actual(stage, side, port.text) || pack_side_declared(stage, side, port.text))
            return true;
        excused = excused || pack_map_get(&notes->reported, port.text) ||
                  (notes->in_doubt && !stage->graph);
    }
    if (!stage->graph && pack_stage_infers_ports(stage))
        return true;
    if (excused)
        return false;
    struct pack_diag *diag = pack_report(
        audit->sink, stage->graph ? &pack_rule_abi_unknown_port : &pack_rule_ssa_undeclared_port,
        port.span, "%s names the port `%s`, which %s `%s` does not %s", user, port.text,
        stage->graph ? "the graph" : "component",
        stage->graph ? stage->artifact.text : stage->name.text, stage->graph ? "have" : "declare");
    if (!stage->graph && stage->implementation == PACK_IMPL_ONNX)
        diag->severity = PACK_WARNING; /* the graph, unread, may have more ports */
    for (enum pack_side side = 0; side < PACK_SIDES; side++)
        offer_ports(audit, stage, side, stage->graph != NULL, &nearest);
    pack_diag_suggest(audit->sink, diag, &nearest);
    return false;
}

static void note_bindings(struct pack_audit *audit, const struct pack_invoke *invoke)
{
    for (enum pack_side side = 0; side < PACK_SIDES; side++) {
        struct pack_map *bound = &pack_audit_side(audit, invoke->component, side)->bound;
        pack_map_reserve(audit->arena, bound, bindings_of(invoke, side)->count);
        PACK_EACH (binding, *bindings_of(invoke, side))
            pack_map_put(audit->arena, bound, binding->port.text, binding);
    }
}

/* How well the ports that the document names for a component match its graph. */
struct likeness {
    size_t found;
    struct pack_strings missing;
};

static void compare_name(struct pack_audit *audit, const struct pack_stage *stage,
                         enum pack_side side, const char *port, struct likeness *likeness)
{
    if (pack_side_actual(stage, side, port))
        likeness->found++;
    else
        PACK_APPEND(audit->arena, likeness->missing, port);
}

/* A graph that lacks most of the ports is the wrong file, and says nothing about the rest. */
static void check_likeness(struct pack_audit *audit, struct pack_stage *stage,
                           const struct pack_invoke *invoke)
{
    struct likeness likeness = {0};
    for (enum pack_side side = 0; side < PACK_SIDES; side++) {
        PACK_EACH (port, *pack_side_ports(stage, side))
            compare_name(audit, stage, side, port->name.text, &likeness);
        if (!invoke || !pack_stage_infers_ports(stage))
            continue;
        PACK_EACH (binding, *bindings_of(invoke, side))
            compare_name(audit, stage, side, binding->port.text, &likeness);
    }
    if (likeness.missing.count < 2 || likeness.missing.count < likeness.found)
        return;
    struct pack_diag *diag = pack_report(
        audit->sink, &pack_rule_abi_unknown_port, stage->artifact.span,
        "the graph `%s` lacks %zu of the %zu ports of component `%s`: %s", stage->artifact.text,
        likeness.missing.count, likeness.missing.count + likeness.found, stage->name.text,
        pack_quote_list(audit->arena, &likeness.missing, NAMES_SHOWN));
    pack_diag_help(audit->sink, diag, "check that this is the graph the metadata was written for");
    stage->graph = NULL;
}

static void check_declared(struct pack_audit *audit, struct pack_stage *stage, enum pack_side side)
{
    struct pack_side_notes *notes = pack_audit_side(audit, stage, side);
    notes->in_doubt = stage->broken;
    if (!stage->graph)
        return;
    pack_count_checked(audit->sink, "ports", graph_ports(stage, side)->count);
    PACK_EACH (port, *pack_side_ports(stage, side)) {
        if (pack_side_actual(stage, side, port->name.text))
            continue;
        first_report(audit, stage, side, port->name.text);
        report_unknown(audit, stage, side, port->name,
                       pack_format(audit->arena, "component `%s`", stage->name.text), true);
        notes->in_doubt = port->contract.broken = true;
    }
}

/* The ports that each invoke of a component must bind. */
static struct pack_strings required_ports(struct pack_audit *audit, const struct pack_stage *stage,
                                          enum pack_side side)
{
    struct pack_strings names = {0};
    if (pack_audit_side(audit, stage, side)->in_doubt)
        return names;
    PACK_EACH (port, *pack_side_ports(stage, side)) {
        if (!port->contract.optional)
            PACK_APPEND(audit->arena, names, port->name.text);
    }
    if (!stage->graph || side != PACK_SIDE_INPUT)
        return names;
    PACK_EACH (input, stage->graph->main->inputs) {
        const struct pack_port *declared = pack_side_declared(stage, side, input->name);
        if (!input->has_initializer && (!declared || declared->contract.optional))
            PACK_APPEND(audit->arena, names, input->name);
    }
    return names;
}

static void report_unbound(struct pack_audit *audit, const struct pack_step *step,
                           enum pack_side side, const struct pack_strings *unbound, bool has_more)
{
    const struct pack_stage *stage = step->invoke.component;
    const char *first = unbound->items[0];
    const char *names = pack_quote_list(audit->arena, unbound, NAMES_SHOWN);
    const char *cause = pack_audit_cause(audit, first, pack_audit_side(audit, stage, side));
    const char *more = has_more ? " and more" : "";
    struct pack_span span = step->invoke.component_name.span;
    const struct pack_port *declared = pack_side_declared(stage, side, first);
    if (declared && !declared->contract.optional) {
        struct pack_diag *diag =
            pack_audit_report(audit, cause, &pack_rule_ssa_unbound_port, span,
                              "this invoke of `%s` does not bind the %s%s %s%s", stage->name.text,
                              pack_side_name(side), pack_plural(unbound->count), names, more);
        pack_diag_relate(audit->sink, diag, declared->name.span, "declared here");
    } else {
        pack_audit_report(audit, cause, &pack_rule_abi_unfed_input, span,
                          "this invoke of `%s` does not feed the input%s %s%s of the graph `%s`",
                          stage->name.text, pack_plural(unbound->count), names, more,
                          stage->artifact.text);
    }
}

/* `binder` maps a port to the last bindings that were seen to hold it. */
static void check_bindings(struct pack_audit *audit, const struct pack_step *step,
                           enum pack_side side, const struct pack_strings *required,
                           struct pack_map *binder)
{
    const struct pack_stage *stage = step->invoke.component;
    const struct pack_bindings *bindings = bindings_of(&step->invoke, side);
    size_t unknown = 0;
    PACK_EACH (binding, *bindings) {
        pack_map_put(audit->arena, binder, binding->port.text, bindings);
        unknown += !pack_audit_require_port(audit, stage, side, binding->port, "this invoke");
    }
    if (step->node->tainted)
        return;

    /* A misspelt port accounts for one that is left unbound. The search ends early, so that many
     * empty invokes of a component with many ports cost little. */
    struct pack_strings unbound = {0};
    size_t next = 0;
    for (; next < required->count && unbound.count < unknown + NAMES_SHOWN; next++) {
        if (pack_map_get(binder, required->items[next]) != bindings)
            PACK_APPEND(audit->arena, unbound, required->items[next]);
    }
    if (unbound.count > unknown)
        report_unbound(audit, step, side, &unbound, next < required->count);
}

static bool is_resolved_invoke(const struct pack_step *step)
{
    return step->kind == PACK_STEP_INVOKE && step->invoke.component;
}

void pack_audit_ports(struct pack_audit *audit)
{
    struct pack_program *program = audit->program;
    size_t count = program->components.count;
    const struct pack_invoke **sample =
        PACK_NEW_ARRAY(audit->arena, const struct pack_invoke *, count);
    PACK_EACH (step, program->all_steps) {
        if (!is_resolved_invoke(*step))
            continue;
        note_bindings(audit, &(*step)->invoke);
        sample[(*step)->invoke.component - program->components.items] = &(*step)->invoke;
    }

    struct pack_strings *required =
        PACK_NEW_ARRAY(audit->arena, struct pack_strings, count * PACK_SIDES);
    for (size_t i = 0; i < count; i++) {
        struct pack_stage *stage = &program->components.items[i];
        if (stage->graph)
            check_likeness(audit, stage, sample[i]);
        for (enum pack_side side = 0; side < PACK_SIDES; side++) {
            check_declared(audit, stage, side);
            required[i * PACK_SIDES + side] = required_ports(audit, stage, side);
        }
    }
    pack_program_bind_graphs(program);

    struct pack_map binder = {0};
    PACK_EACH (step, program->all_steps) {
        if (!is_resolved_invoke(*step))
            continue;
        size_t index = (size_t)((*step)->invoke.component - program->components.items);
        for (enum pack_side side = 0; side < PACK_SIDES; side++)
            check_bindings(audit, *step, side, &required[index * PACK_SIDES + side], &binder);
    }
}
