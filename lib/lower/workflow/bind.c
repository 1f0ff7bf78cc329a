/* Gives each component of a workflow its graph, and each invoke its component, unless their ports
 * show that they do not belong together. What is kept apart says nothing about the rest. */
#include "lower/workflow/lowering.h"
#include "program/ports.h"

/* Only the claims that the component does not meet, of `mismatched_of` in all. */
static struct pack_port_claims unmet(struct pack_arena *arena,
                                     const struct pack_port_claims *claims)
{
    const struct pack_stage *stage = claims->stage;
    struct pack_port_claims absent = {claims->kind, claims->graph, stage, .span = claims->span,
                                      .mismatched_of = claims->ports.count};
    bool is_call = claims->kind == PACK_CLAIMS_CALL;
    if (is_call && (stage->broken || (pack_stage_infers_ports(stage) && !stage->graph)))
        return absent;
    PACK_EACH (claim, claims->ports) {
        if (!pack_graph_port(stage->graph, claim->direction, claim->name.text) &&
            !(is_call && pack_stage_declared(stage, claim->direction, claim->name.text)))
            PACK_APPEND(arena, absent.ports, *claim);
    }
    return absent;
}

static size_t count_met(const struct pack_port_claims *absent)
{
    return absent->mismatched_of - absent->ports.count;
}

static bool is_mismatch(const struct pack_port_claims *absent)
{
    return absent->ports.count >= 2 && absent->ports.count >= count_met(absent);
}

/* A component that declares no ports is judged by `best`, the invoke that suits its graph most. */
static void bind_graph(struct pack_program *program, struct pack_stage *stage,
                       const struct pack_port_claims *best)
{
    struct pack_port_claims claims = pack_claim_declared(program->arena, stage);
    struct pack_port_claims absent =
        pack_stage_infers_ports(stage) ? *best : unmet(program->arena, &claims);
    if (is_mismatch(&absent)) {
        claims.ports = absent.ports;
        claims.mismatched_of = absent.mismatched_of;
        stage->graph = NULL;
    }
    PACK_APPEND(program->arena, program->claims, claims);
}

static void bind_component(struct pack_program *program, struct pack_step *step)
{
    struct pack_port_claims claims = pack_claim_bound(program->arena, step);
    struct pack_port_claims absent = unmet(program->arena, &claims);
    if (is_mismatch(&absent))
        step->invoke.component = NULL;
    PACK_APPEND(program->arena, program->claims, step->invoke.component ? claims : absent);
}

static void bind_graphs(struct pack_program *program)
{
    struct pack_stage *stages = program->components.items;
    PACK_EACH (stage, program->components) {
        if (stage->implementation == PACK_IMPL_ONNX && !pack_is_blank(stage->artifact.text))
            stage->graph =
                pack_readable_graph(pack_file_find(program->directory, stage->artifact.text));
    }
    struct pack_port_claims *best =
        PACK_NEW_ARRAY(program->arena, struct pack_port_claims, program->components.count);
    PACK_EACH (step, program->invokes) {
        if (!(*step)->invoke.component || !pack_stage_infers_ports((*step)->invoke.component))
            continue;
        struct pack_port_claims claims = pack_claim_bound(program->arena, *step);
        struct pack_port_claims absent = unmet(program->arena, &claims);
        if (count_met(&absent) >= count_met(&best[claims.stage - stages]))
            best[claims.stage - stages] = absent;
    }
    PACK_EACH (stage, program->components) {
        if (stage->graph)
            bind_graph(program, stage, &best[stage - stages]);
    }
    pack_program_bind_graphs(program);
}

void pack_lower_bind(struct pack_program *program, bool read_graphs)
{
    if (read_graphs)
        bind_graphs(program);
    PACK_EACH (step, program->invokes) {
        if ((*step)->invoke.component)
            bind_component(program, *step);
    }
    pack_claim_references(program);
}
