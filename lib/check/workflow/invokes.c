/* What each invoke binds, against what its component has and needs. */
#include <string.h>

#include "check/workflow/checker.h"

#include "diag/rules/abi.def"
#include "diag/rules/ssa.def"

enum {
    NAMES_SHOWN = 4
};

static void note_bindings(struct pack_workflow_checker *checker, const struct pack_invoke *invoke)
{
    /* By name: an invoke that gets most ports wrong has been cut off from its component. */
    const struct pack_stage *stage =
        pack_map_get(&checker->program->component_index, invoke->component_name.text);
    for (enum pack_direction side = 0; stage && side < PACK_DIRECTIONS; side++) {
        struct pack_port_notes *notes = pack_workflow_side(checker, stage, side);
        pack_map_reserve(checker->arena, &notes->bound, pack_invoke_bindings(invoke, side)->count);
        PACK_EACH (binding, *pack_invoke_bindings(invoke, side)) {
            if (!pack_map_get(&notes->bound, binding->port.text))
                PACK_APPEND(checker->arena, notes->used, binding->port.text);
            pack_map_put(checker->arena, &notes->bound, binding->port.text, binding);
        }
    }
}

/* The ports that each invoke of a component must bind. */
static struct pack_strings required_ports(struct pack_workflow_checker *checker,
                                          const struct pack_stage *stage, enum pack_direction side)
{
    const struct pack_port_notes *notes = pack_workflow_side(checker, stage, side);
    struct pack_strings names = {0};
    if (notes->in_doubt || stage->invocations == 0)
        return names;
    PACK_EACH (port, *pack_stage_ports(stage, side)) {
        if (!port->contract.optional)
            PACK_APPEND(checker->arena, names, port->name.text);
    }
    if (!stage->graph || side != PACK_INWARD)
        return names;
    /* Many components can share one huge graph, and no finding needs more of its inputs than this.
     */
    size_t enough = 2 * notes->used.count + NAMES_SHOWN + 1;
    PACK_EACH (input, stage->graph->main->inputs) {
        if (names.count >= enough)
            break;
        if (input->has_initializer)
            continue;
        const struct pack_port *declared = pack_stage_declared(stage, side, input->name);
        if (!declared || declared->contract.optional)
            PACK_APPEND(checker->arena, names, input->name);
    }
    return names;
}

/* Whether `name` could be what the invoke called the result of `port`. The results of one invoke
 * tend to start alike. */
static bool could_define(const struct pack_invoke *invoke, const char *port, const char *name)
{
    size_t length = strcspn(name, ".") + 1;
    PACK_EACH (sibling, invoke->outputs) {
        if (sibling->ref.name.text && strncmp(sibling->ref.name.text, name, length) == 0)
            return true;
    }
    return invoke->outputs.count == 0 || strstr(name, port) ||
           strstr(port, pack_workflow_last_part(name));
}

static void report_unbound(struct pack_workflow_checker *checker, const struct pack_step *step,
                           enum pack_direction side, const struct pack_strings *unbound,
                           bool has_more)
{
    const struct pack_stage *stage = step->invoke.component;
    const char *first = unbound->items[0];
    const char *names = pack_quote_list(checker->arena, unbound, NAMES_SHOWN);
    const char *cause =
        pack_cause_in(checker->sink, first, pack_workflow_side(checker, stage, side));
    const char *more = has_more ? " and more" : "";
    struct pack_span span = step->invoke.component_name.span;
    const struct pack_port *declared = pack_stage_declared(stage, side, first);
    const char *lost = checker->program->undefined_name;
    struct pack_diag *undefined =
        side == PACK_OUTWARD && lost && could_define(&step->invoke, first, lost)
            ? pack_sink_find(checker->sink, &pack_rule_ssa_undefined_value, span.file, lost)
            : NULL;
    if (undefined &&
        pack_cause_explain(checker->sink, pack_cause_in(checker->sink, "unbound", undefined))) {
        /* The binding that is gone is the one that defined the value. */
        pack_diag_relate(checker->sink, undefined, span,
                         "this invoke of `%s` does not bind the output%s %s%s", stage->name.text,
                         pack_plural(unbound->count), names, more);
        undefined->help = "bind the output that is to define it";
    } else if (declared && !declared->contract.optional) {
        struct pack_diag *diag =
            pack_report_cause(checker->sink, cause, &pack_rule_ssa_unbound_port, span,
                              "this invoke of `%s` does not bind the %s%s %s%s", stage->name.text,
                              pack_direction_noun(side), pack_plural(unbound->count), names, more);
        pack_diag_relate(checker->sink, diag, declared->name.span, "declared here");
    } else {
        pack_report_cause(checker->sink, cause, &pack_rule_abi_unfed_input, span,
                          "this invoke of `%s` does not feed the input%s %s%s of the graph `%s`",
                          stage->name.text, pack_plural(unbound->count), names, more,
                          stage->artifact.text);
    }
}

/* `binder` maps a port to the last bindings that were seen to hold it. */
static void check_bindings(struct pack_workflow_checker *checker, const struct pack_step *step,
                           enum pack_direction side, const struct pack_strings *required,
                           struct pack_map *binder)
{
    const struct pack_stage *stage = step->invoke.component;
    const struct pack_bindings *bindings = pack_invoke_bindings(&step->invoke, side);
    size_t unknown = 0;
    PACK_EACH (binding, *bindings) {
        pack_map_put(checker->arena, binder, binding->port.text, bindings);
        unknown += !pack_workflow_require_port(checker, stage, side, binding->port, "this invoke");
    }
    if (step->node->has_rejected)
        return;

    /* A misspelt port accounts for one that is left unbound. The search ends early, so that many
     * empty invokes of a component with many ports cost little. */
    struct pack_strings unbound = {0};
    size_t next = 0;
    for (; next < required->count && unbound.count < unknown + NAMES_SHOWN; next++) {
        if (pack_map_get(binder, required->items[next]) != bindings)
            PACK_APPEND(checker->arena, unbound, required->items[next]);
    }
    if (unbound.count > unknown)
        report_unbound(checker, step, side, &unbound, next < required->count);
}

void pack_check_workflow_invokes(struct pack_workflow_checker *checker)
{
    const struct pack_program *program = checker->program;
    size_t count = program->components.count;
    PACK_EACH (step, program->all_steps) {
        if ((*step)->kind == PACK_STEP_INVOKE)
            note_bindings(checker, &(*step)->invoke);
    }

    struct pack_strings *required =
        PACK_NEW_ARRAY(checker->arena, struct pack_strings, count * PACK_DIRECTIONS);
    for (size_t i = 0; i < count; i++) {
        const struct pack_stage *stage = &program->components.items[i];
        for (enum pack_direction side = 0; side < PACK_DIRECTIONS; side++) {
            pack_check_workflow_declared_ports(checker, stage, side);
            required[i * PACK_DIRECTIONS + side] = required_ports(checker, stage, side);
        }
    }

    struct pack_map binder = {0};
    PACK_EACH (step, program->all_steps) {
        if ((*step)->kind != PACK_STEP_INVOKE || !(*step)->invoke.component)
            continue;
        size_t index = (size_t)((*step)->invoke.component - program->components.items);
        for (enum pack_direction side = 0; side < PACK_DIRECTIONS; side++)
            check_bindings(checker, *step, side, &required[index * PACK_DIRECTIONS + side],
                           &binder);
    }
}
