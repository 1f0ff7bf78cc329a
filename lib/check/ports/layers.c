/* Templates that name a port for each layer. Every layer must have all the ports of its set. */
#include "check/ports/checker.h"
#include "format/onnx/port_names.h"

/* Reports the first layer that has the port of `claim`, but not that of `partner`. */
static bool check_partner(struct pack_port_checker *checker, const struct pack_port_claim *claim,
                          const struct pack_port_claim *partner)
{
    struct pack_arena *arena = checker->check->arena;
    const struct pack_graph *graph = checker->claims->graph;
    PACK_EACH (port, *pack_graph_side(graph, claim->direction)) {
        int64_t layer = pack_template_match(claim->name.text, port->name);
        const char *name =
            layer < 0 ? NULL : pack_template_expand(arena, partner->name.text, layer);
        if (!name || pack_graph_port(graph, partner->direction, name))
            continue;
        pack_claim_report_absent(
            checker,
            &(struct pack_port_claim){{name, partner->name.span},
                                      partner->direction,
                                      .user = pack_format(arena, "goes with `%s`", port->name)});
        return false;
    }
    return true;
}

static bool report_unused(struct pack_port_checker *checker, const struct pack_port_claim *claim)
{
    pack_claim_report_absent(checker, claim);
    return false;
}

/* Whether the template names every layer that another of its set does. */
static bool check_template(struct pack_port_checker *checker, const struct pack_port_claim *claim,
                           const size_t *found)
{
    const struct pack_port_claim *first = checker->claims->ports.items;
    PACK_EACH (other, checker->claims->ports) {
        if (other == claim || other->set != claim->set || !found[other - first])
            continue;
        if (!found[claim - first])
            return report_unused(checker, claim);
        if (!check_partner(checker, other, claim))
            return false;
    }
    return true;
}

/* A graph without a single port of any state is one mistake, however many templates miss. */
static bool check_sets(struct pack_port_checker *checker, const size_t *found)
{
    const struct pack_port_claims *claims = checker->claims;
    const struct pack_port_claim *first = NULL;
    size_t total = 0;
    bool whole = true;
    PACK_EACH (claim, claims->ports) {
        if (!claim->set)
            continue;
        first = first ? first : claim;
        total += found[claim - claims->ports.items];
        whole = whole && check_template(checker, claim, found);
    }
    return first && !total && claims->needs_state ? report_unused(checker, first) : whole;
}

bool pack_check_port_layers(struct pack_port_checker *checker)
{
    const struct pack_port_claims *claims = checker->claims;
    size_t *found = PACK_NEW_ARRAY(checker->check->arena, size_t, claims->ports.count);
    bool in_doubt = false;
    PACK_EACH (claim, claims->ports) {
        if (!claim->is_template)
            continue;
        in_doubt = in_doubt || pack_claim_in_doubt(checker, claim);
        found[claim - claims->ports.items] =
            pack_side_take_layers(&checker->sides[claim->direction], claim->name.text);
    }
    if (!in_doubt && check_sets(checker, found))
        return true;
    /* Any port with a number in its name may be one that a faulty template meant. */
    pack_side_take_numbered(&checker->sides[PACK_INWARD]);
    pack_side_take_numbered(&checker->sides[PACK_OUTWARD]);
    return false;
}
