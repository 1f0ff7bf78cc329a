/* Takes each set of claims through the checks, in the order that names a cause best. */
#include "check/ports/checker.h"

static void take_bound_inputs(struct pack_port_checker *checker)
{
    PACK_EACH (step, checker->program->invokes) {
        const struct pack_invoke *invoke = &(*step)->invoke;
        if (!invoke->component || invoke->component->graph != checker->claims->graph)
            continue;
        PACK_EACH (binding, invoke->inputs)
            pack_side_take(&checker->sides[PACK_INWARD], binding->port.text);
    }
}

/* A reference accounts for no port, since many may name the same one. */
static void account_for_claims(struct pack_port_checker *checker)
{
    const struct pack_port_claims *claims = checker->claims;
    struct pack_sink *sink = checker->check->sink;
    for (enum pack_direction side = 0; side < PACK_DIRECTIONS; side++) {
        checker->sides[side] = pack_side_of(sink, &checker->expected, claims, side);
        if (!claims->stage || claims->kind == PACK_CLAIMS_DECLARATION)
            pack_count_checked(sink, "ports", pack_graph_side(claims->graph, side)->count);
    }
    if (claims->kind == PACK_CLAIMS_REFERENCE)
        return;
    PACK_EACH (claim, claims->ports) {
        if (!claim->is_template)
            pack_side_take(&checker->sides[claim->direction], claim->name.text);
    }
    if (!claims->stage && claims->feeding != PACK_FED_AS_LISTED)
        take_bound_inputs(checker);
}

static bool check_claims(struct pack_port_checker *checker)
{
    const struct pack_port_claims *claims = checker->claims;
    account_for_claims(checker);
    bool has_whole_layers = pack_check_port_layers(checker);
    bool names_all = pack_check_port_names(checker) && !checker->rules->leaves_inputs_unnamed;
    pack_check_port_contents(checker);
    if (claims->kind == PACK_CLAIMS_DECLARATION)
        pack_check_declared_types(checker);
    else if (names_all && claims->feeding != PACK_FED_IN_UNKNOWN_WAYS)
        pack_check_unfed_ports(checker);
    return has_whole_layers;
}

bool pack_check_ports(struct pack_check *check, const struct pack_program *program,
                      const struct pack_port_rules *rules)
{
    struct pack_port_checker checker = {check, program, .rules = rules};
    bool whole = true;
    PACK_EACH (claims, program->claims) {
        checker.claims = claims;
        if (claims->mismatched_of)
            pack_report_port_mismatch(&checker);
        else
            whole &= check_claims(&checker);
    }
    return (!rules->state || pack_check_port_states(&checker)) && whole;
}

/* `graph` is the component's, or NULL to go by its declarations alone. */
static struct pack_diag *report_reference(struct pack_check *check, const struct pack_rule *rule,
                                          const struct pack_stage *stage,
                                          const struct pack_graph *graph,
                                          struct pack_port_claim claim)
{
    if (!pack_program_blame(check->program, check->sink, claim.name.text))
        return NULL;
    const struct pack_port_claims claims = {PACK_CLAIMS_REFERENCE, graph, .stage = stage};
    const struct pack_port_rules rules = {.missing = rule, .undeclared = rule};
    struct pack_port_checker checker = {check, check->program, &rules, .claims = &claims};
    account_for_claims(&checker);
    return pack_claim_report_absent(&checker, &claim);
}

void pack_require_port(struct pack_check *check, const struct pack_rule *rule,
                       const struct pack_stage *stage, struct pack_name port, const char *user)
{
    if (!pack_stage_has_port(stage, PACK_DIRECTIONS, port.text))
        report_reference(check, rule, stage, stage->graph,
                         (struct pack_port_claim){port, PACK_DIRECTIONS, .user = user});
}

const struct pack_port *pack_require_declared_port(struct pack_check *check,
                                                   const struct pack_rule *rule,
                                                   const struct pack_stage *stage,
                                                   enum pack_direction side, struct pack_name port,
                                                   const char *user)
{
    const struct pack_port *declared = NULL;
    for (enum pack_direction each = 0; each < PACK_DIRECTIONS && !declared; each++)
        declared = side == each || side == PACK_DIRECTIONS
                       ? pack_stage_declared(stage, each, port.text)
                       : NULL;
    struct pack_diag *diag =
        declared ? NULL
                 : report_reference(check, rule, stage, NULL,
                                    (struct pack_port_claim){port, side, .user = user});
    if (diag && pack_stage_infers_ports(stage))
        diag->help = "declare the component's ports: those of its graph do not count here";
    return declared;
}

const struct pack_program *pack_check_program_of(const struct pack_check *check,
                                                 const struct pack_file *file)
{
    PACK_EACH (program, check->loaded_unit->programs) {
        if ((*program)->manifest == file)
            return *program;
    }
    return NULL;
}
