/* Names that look swapped. That is no proof, so these are warnings. */
#include "check/workflow/checker.h"

#include "diag/rules/abi.def"

static void warn(struct pack_workflow_checker *checker, struct pack_span span, const char *message)
{
    /* One swap shows at both of its ends and again downstream, so all are one finding. */
    struct pack_diag *diag = pack_report_cause(checker->sink, "swapped names",
                                               &pack_rule_abi_crossed_ports, span, "%s", message);
    diag->severity = PACK_WARNING;
    diag->help = "give each port its own value, or rename the values if the wiring is intended";
}

/* `by_origin` maps an origin's name to the binding that is fed from it. */
static void check_swap(struct pack_workflow_checker *checker, const struct pack_step *step,
                       const struct pack_binding *binding, const struct pack_map *by_origin)
{
    const struct pack_binding *other = pack_map_get(by_origin, binding->port.text);
    if (!other || other == binding ||
        !pack_streq(other->port.text, pack_workflow_origin(binding->ref.value)))
        return;
    if (binding < other)
        warn(checker, binding->ref.name.span,
             pack_format(checker->arena,
                         "input `%s` of `%s` is fed `%s`, and input `%s` is fed `%s`",
                         binding->port.text, step->invoke.component_name.text,
                         binding->ref.name.text, other->port.text, other->ref.name.text));
}

/* A result that bears the name of another output of its invoke, whose own result does not. */
static void check_outputs(struct pack_workflow_checker *checker, const struct pack_step *step,
                          struct pack_arena *scratch)
{
    struct pack_map by_port = {0};
    PACK_EACH (binding, step->invoke.outputs)
        pack_map_put(scratch, &by_port, binding->port.text, binding);
    PACK_EACH (binding, step->invoke.outputs) {
        const struct pack_binding *other =
            pack_map_get(&by_port, pack_name_last_part(binding->ref.name.text));
        if (!other || pack_streq(other->port.text, pack_name_last_part(other->ref.name.text)))
            continue;
        warn(checker, binding->ref.name.span,
             pack_format(checker->arena,
                         "output `%s` of `%s` is named `%s`, and output `%s` is named `%s`",
                         binding->port.text, step->invoke.component_name.text,
                         binding->ref.name.text, other->port.text, other->ref.name.text));
    }
}

static void check_invoke(struct pack_workflow_checker *checker, const struct pack_step *step)
{
    struct pack_arena *scratch = pack_arena_child(checker->arena);
    struct pack_map by_origin = {0};
    PACK_EACH (binding, step->invoke.inputs) {
        if (binding->ref.value)
            pack_map_put(scratch, &by_origin, pack_workflow_origin(binding->ref.value), binding);
    }
    PACK_EACH (binding, step->invoke.inputs) {
        if (binding->ref.value)
            check_swap(checker, step, binding, &by_origin);
    }
    check_outputs(checker, step, scratch);
    pack_arena_destroy(scratch);
}

static void check_contract(struct pack_workflow_checker *checker, const struct pack_stage *stage)
{
    struct pack_map ports = {0};
    PACK_EACH (pair, stage->contract_bindings) {
        const char *role = pair->key.text, *port = pair->value.text;
        if (pack_streq(pack_map_get(&ports, port), role))
            warn(checker, pair->value.span,
                 pack_format(checker->arena,
                             "the contract of `%s` gives the role `%s` to the port `%s`, and the "
                             "role `%s` to the port `%s`",
                             stage->name.text, role, port, port, role));
        pack_map_put(checker->arena, &ports, role, port);
    }
}

void pack_check_workflow_crossings(struct pack_workflow_checker *checker)
{
    PACK_EACH (stage, checker->program->components)
        check_contract(checker, stage);
    PACK_EACH (step, checker->program->invokes) {
        if ((*step)->invoke.component)
            check_invoke(checker, *step);
    }
}
