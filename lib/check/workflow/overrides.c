/* Components that an application may replace, and the graphs that could replace them. */
#include "check/workflow/checker.h"

#include "diag/rules/abi.def"

struct role_port {
    const struct pack_graph_port *port;
    enum pack_direction side;
};

static struct role_port find_port(const struct pack_stage *stage, const char *name)
{
    const struct pack_graph_port *input = pack_graph_port(stage->graph, PACK_INWARD, name);
    return input ? (struct role_port){input, PACK_INWARD}
                 : (struct role_port){pack_graph_port(stage->graph, PACK_OUTWARD, name),
                                      PACK_OUTWARD};
}

/* False also when a port of the component has been reported. */
static bool bindings_resolve(struct pack_workflow_checker *checker, const struct pack_stage *stage)
{
    PACK_EACH (pair, stage->contract_bindings) {
        if (!pack_stage_has_port(stage, PACK_DIRECTIONS, pair->value.text))
            return false;
    }
    return !pack_stage_lacks_ports(checker->sink, stage);
}

static bool has_contract(struct pack_workflow_checker *checker, const struct pack_stage *stage)
{
    return stage->implementation == PACK_IMPL_ONNX && !PACK_IS_BLAMED(checker->sink, stage) &&
           stage->contract_id.text && stage->contract_version.text &&
           bindings_resolve(checker, stage);
}

static void check_bound_ports(struct pack_workflow_checker *checker, const struct pack_stage *stage,
                              const struct pack_bindings *bindings, const struct pack_map *roles)
{
    PACK_EACH (binding, *bindings) {
        if (pack_map_get(roles, binding->port.text))
            continue;
        struct pack_diag *diag = pack_report_cause(
            checker->sink, pack_cause_in(checker->sink, "override", stage),
            &pack_rule_abi_port_without_role,
            pack_node_span(stage->node, "application_overridable"),
            "`%s` is overridable, but its contract gives no role to the port `%s`",
            stage->name.text, binding->port.text);
        pack_diag_relate(checker->sink, diag, binding->port.span, "bound here");
    }
}

static bool types_match(const struct pack_type *left, const struct pack_type *right)
{
    return left->dtype == right->dtype && pack_shapes_agree(left, right, PACK_UNKNOWN);
}

/* Why `stand_in` cannot take the place of `stage`, or NULL. */
static const char *why_unfit(struct pack_workflow_checker *checker, const struct pack_stage *stage,
                             const struct pack_stage *stand_in)
{
    struct pack_arena *arena = checker->arena;
    const struct pack_map *bound = &pack_workflow_side(checker, stage, PACK_INWARD)->bound;
    struct pack_map ports = {0}, fed = {0};
    PACK_EACH (pair, stand_in->contract_bindings)
        pack_map_put(arena, &ports, pair->key.text, pair->value.text);
    PACK_EACH (pair, stage->contract_bindings) {
        const char *name = pack_map_get(&ports, pair->key.text);
        if (!name)
            return pack_format(arena, "it does not bind the role `%s`", pair->key.text);
        struct role_port own = find_port(stage, pair->value.text),
                         other = find_port(stand_in, name);
        if (own.port && other.port &&
            (own.side != other.side || !types_match(&own.port->type, &other.port->type)))
            return pack_format(
                arena, "its `%s` is an %s of %s, not an %s of %s", pair->key.text,
                pack_direction_noun(other.side), pack_type_format(arena, &other.port->type),
                pack_direction_noun(own.side), pack_type_format(arena, &own.port->type));
        if (pack_map_get(bound, pair->value.text))
            pack_map_add(arena, &fed, name);
    }
    if (!stand_in->graph || stage->invocations == 0)
        return NULL;
    PACK_EACH (input, stand_in->graph->main->inputs) {
        if (!input->has_initializer && !pack_map_get(&fed, input->name))
            return pack_format(arena, "nothing would feed its input `%s`", input->name);
    }
    return NULL;
}

static const char *contract_key(struct pack_workflow_checker *checker,
                                const struct pack_stage *stage)
{
    return pack_format(checker->arena, "%s\n%s", stage->contract_id.text,
                       stage->contract_version.text);
}

static void check_replacements(struct pack_workflow_checker *checker,
                               const struct pack_map *by_contract)
{
    PACK_EACH (stand_in, checker->program->components) {
        if (!has_contract(checker, stand_in))
            continue;
        const struct pack_stage *stage = pack_map_get(by_contract, contract_key(checker, stand_in));
        const char *reason =
            stage && stage != stand_in ? why_unfit(checker, stage, stand_in) : NULL;
        if (!reason)
            continue;
        struct pack_diag *diag = pack_report(
            checker->sink, &pack_rule_abi_replacement_mismatch, stand_in->contract_id.span,
            "`%s` has the contract of the overridable `%s`, but %s", stand_in->name.text,
            stage->name.text, reason);
        pack_diag_relate(checker->sink, diag, stage->contract_id.span, "the overridable component");
        PACK_BLAME(checker->sink, stand_in);
    }
}

void pack_check_workflow_overrides(struct pack_workflow_checker *checker)
{
    const struct pack_program *program = checker->program;
    struct pack_map by_contract = {0};
    struct pack_map **roles =
        PACK_NEW_ARRAY(checker->arena, struct pack_map *, program->components.count);
    PACK_EACH (stage, program->components) {
        if (!stage->overridable || !has_contract(checker, stage))
            continue;
        struct pack_map *ports = PACK_NEW(checker->arena, struct pack_map);
        roles[stage - program->components.items] = ports;
        PACK_EACH (pair, stage->contract_bindings) {
            if (pair->value.text)
                pack_map_add(checker->arena, ports, pair->value.text);
        }
        pack_map_put(checker->arena, &by_contract, contract_key(checker, stage), stage);
    }
    if (by_contract.count == 0)
        return;
    PACK_EACH (step, program->invokes) {
        const struct pack_invoke *invoke = &(*step)->invoke;
        const struct pack_map *ports =
            invoke->component ? roles[invoke->component - program->components.items] : NULL;
        if (ports) {
            check_bound_ports(checker, invoke->component, &invoke->inputs, ports);
            check_bound_ports(checker, invoke->component, &invoke->outputs, ports);
        }
    }
    check_replacements(checker, &by_contract);
}
