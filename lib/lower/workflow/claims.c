/* The ports that a workflow names: in declarations, invokes, state groups and roles. */
#include "lower/workflow/lowering.h"
#include "program/ports.h"

static void add_claim(struct pack_arena *arena, struct pack_port_claims *claims,
                      enum pack_direction side, struct pack_name port, const char *user)
{
    if (port.text)
        PACK_APPEND(arena, claims->ports, (struct pack_port_claim){port, side, .user = user});
}

struct pack_port_claims pack_claim_declared(struct pack_arena *arena,
                                            const struct pack_stage *stage)
{
    struct pack_port_claims claims = {PACK_CLAIMS_DECLARATION, stage->graph, stage,
                                      .span = stage->artifact.span};
    const char *user = pack_format(arena, "component `%s` declares", stage->name.text);
    for (enum pack_direction side = 0; side < PACK_DIRECTIONS; side++) {
        PACK_EACH (port, *pack_stage_ports(stage, side))
            add_claim(arena, &claims, side, port->name, user);
    }
    return claims;
}

struct pack_port_claims pack_claim_bound(struct pack_arena *arena, const struct pack_step *step)
{
    const struct pack_invoke *invoke = &step->invoke;
    struct pack_port_claims claims = {
        .graph = invoke->component->graph,
        .stage = invoke->component,
        .step = step,
        .span = invoke->component_name.span,
        .feeding = step->node->has_rejected ? PACK_FED_IN_UNKNOWN_WAYS : PACK_FED_AS_LISTED,
    };
    PACK_RESERVE(arena, claims.ports, invoke->inputs.count + invoke->outputs.count);
    for (enum pack_direction side = 0; side < PACK_DIRECTIONS; side++) {
        PACK_EACH (binding, *pack_invoke_bindings(invoke, side))
            add_claim(arena, &claims, side, binding->port, "this invoke names");
    }
    return claims;
}

/* `references` is parallel to the program's components. */
static void claim_group(const struct pack_program *program, const struct pack_group *group,
                        struct pack_port_claims *references)
{
    struct pack_arena *arena = program->arena;
    PACK_EACH (alias, group->aliases) {
        if (alias->broken || !alias->cell || !alias->component)
            continue;
        struct pack_port_claims *claims = &references[alias->component - program->components.items];
        const char *user =
            pack_format(arena, "the alias of cell `%s` names", alias->cell_name.text);
        add_claim(arena, claims, PACK_INWARD, alias->input, user);
        add_claim(arena, claims, PACK_OUTWARD, alias->output, user);
    }
    const struct pack_pairs *steering[] = {&group->write_indices_ports, &group->kv_length_ports};
    for (size_t i = 0; i < PACK_COUNT_OF(steering) && !group->broken; i++) {
        PACK_EACH (pair, *steering[i]) {
            const struct pack_stage *stage =
                pack_map_get(&program->component_index, pair->key.text);
            if (stage)
                add_claim(arena, &references[stage - program->components.items], PACK_INWARD,
                          pair->value,
                          i ? "`kv_length_ports` names" : "`write_indices_ports` names");
        }
    }
}

static void claim_roles(struct pack_arena *arena, struct pack_port_claims *claims)
{
    const struct pack_stage *stage = claims->stage;
    PACK_EACH (pair, stage->roles) {
        if (pair->value.text)
            add_claim(arena, claims, PACK_DIRECTIONS, pair->key,
                      pack_format(arena, "the role `%s` names", pair->value.text));
    }
    /* Against declared ports, a contract has rules of its own. */
    if (!pack_stage_infers_ports(stage))
        return;
    PACK_EACH (pair, stage->contract_bindings)
        add_claim(arena, claims, PACK_DIRECTIONS, pair->value,
                  pack_format(arena, "the contract's role `%s` names", pair->key.text));
}

void pack_claim_references(struct pack_program *program)
{
    size_t first = program->claims.count;
    PACK_EACH (stage, program->components)
        PACK_APPEND(program->arena, program->claims,
                    (struct pack_port_claims){PACK_CLAIMS_REFERENCE, stage->graph, stage,
                                              .span = stage->name.span});
    for (size_t i = 0; i < program->groups.count && program->components.count; i++)
        claim_group(program, &program->groups.items[i], &program->claims.items[first]);
    for (size_t i = first; i < program->claims.count; i++)
        claim_roles(program->arena, &program->claims.items[i]);
}
