/* Makes the claims of each declaration and graph port. */
#include <stddef.h>

#include "check/workflow/claims.h"
#include "format/metadata/limits.h"

static const struct pack_type unknown_type = {.rank = PACK_UNKNOWN};

struct pack_span pack_claim_span(const struct pack_claim *claim)
{
    const struct pack_contract *contract = claim->site->contract;
    if (!contract || !contract->node)
        return (struct pack_span){0};
    switch (claim->facet) {
    case PACK_FACET_DTYPE:
        return contract->dtype.span;
    case PACK_FACET_RANK:
        return pack_contract_rank_span(contract);
    case PACK_FACET_SIZE:
        return pack_contract_axis_span(contract, claim->axis);
    default:
        return pack_node_span(contract->node, "batch_layout.axis");
    }
}

const char *pack_site_describe(struct pack_workflow_checker *checker, const struct pack_site *site)
{
    if (!site->stage)
        return pack_format(checker->arena, "%s `%s`", site->kind, site->name);
    if (!site->actual)
        return pack_format(checker->arena, "%s `%s` of `%s`", site->kind, site->name,
                           site->stage->name.text);
    return pack_format(checker->arena, "%s `%s` of `%s` (`%s`)", site->kind, site->name,
                       site->stage->name.text, site->stage->artifact.text);
}

/* Where a declaration and its graph disagree, either may be the one that changed, so neither is
 * held against the neighbours. The port checker has reported it. */
static struct pack_claim *make_claim(struct pack_workflow_checker *checker, struct pack_site *site,
                                     enum pack_facet facet, int axis, int64_t declared,
                                     int64_t actual)
{
    if (declared == PACK_UNKNOWN && actual == PACK_UNKNOWN)
        return NULL;
    struct pack_claim *claim = PACK_NEW(checker->arena, struct pack_claim);
    *claim = (struct pack_claim){
        .site = site,
        .facet = facet,
        .axis = axis,
        .value = declared != PACK_UNKNOWN ? declared : actual,
        .from_graph = actual != PACK_UNKNOWN,
    };
    if (!site->contract || !claim->from_graph || claim->value == actual)
        return claim;
    PACK_BLAME(checker->sink, site->contract);
    return NULL;
}

static int64_t dtype_value(const struct pack_type *type)
{
    return type->dtype == PACK_DTYPE_UNKNOWN ? PACK_UNKNOWN : (int64_t)type->dtype;
}

static void make_claims(struct pack_workflow_checker *checker, struct pack_site *site)
{
    const struct pack_contract *contract =
        site->contract && !PACK_IS_BLAMED(checker->sink, site->contract) ? site->contract : NULL;
    const struct pack_type *declared = contract ? &contract->type : &unknown_type;
    const struct pack_type *actual =
        site->actual && site->actual->type.rank <= PACK_MAX_CONTRACT_RANK ? &site->actual->type
                                                                          : &unknown_type;
    struct pack_claims *claims = &site->claims;
    claims->dtype =
        make_claim(checker, site, PACK_FACET_DTYPE, 0, dtype_value(declared), dtype_value(actual));
    claims->rank = make_claim(checker, site, PACK_FACET_RANK, 0, declared->rank, actual->rank);
    claims->row_axis = make_claim(checker, site, PACK_FACET_ROW_AXIS, 0,
                                  pack_contract_row_axis(contract), PACK_UNKNOWN);
    int rank = pack_claims_rank(claims);
    claims->sizes = PACK_NEW_ARRAY(checker->arena, struct pack_claim *, (size_t)rank);
    for (int axis = 0; axis < rank; axis++)
        claims->sizes[axis] =
            make_claim(checker, site, PACK_FACET_SIZE, axis, pack_type_extent(declared, axis),
                       pack_type_extent(actual, axis));
}

static struct pack_site *find_site(const struct pack_workflow_checker *checker,
                                   const struct pack_site *like)
{
    return pack_map_get_bytes(&checker->typing->sites, like, offsetof(struct pack_site, kind));
}

static struct pack_site *add_site(struct pack_workflow_checker *checker,
                                  const struct pack_site *like)
{
    struct pack_site *site = PACK_NEW(checker->arena, struct pack_site);
    *site = *like;
    *pack_map_slot(checker->arena, &checker->typing->sites, site,
                   offsetof(struct pack_site, kind)) = site;
    make_claims(checker, site);
    return site;
}

struct pack_site *pack_site_of(struct pack_workflow_checker *checker,
                               const struct pack_contract *contract, const char *kind,
                               const char *name)
{
    const struct pack_site like = {
        .identity = contract, .kind = kind, .name = name, .contract = contract};
    struct pack_site *site = find_site(checker, &like);
    return site ? site : add_site(checker, &like);
}

struct pack_site *pack_site_of_port(struct pack_workflow_checker *checker,
                                    const struct pack_stage *stage, enum pack_direction side,
                                    const char *name)
{
    const struct pack_port *declared = pack_stage_declared(stage, side, name);
    const struct pack_graph_port *actual = pack_graph_port(stage->graph, side, name);
    const struct pack_site like = {
        .stage = stage,
        .identity = declared ? (const void *)declared : actual,
        .kind = pack_direction_noun(side),
        .name = name,
        .contract = declared ? &declared->contract : NULL,
        .actual = actual,
    };
    struct pack_site *site = find_site(checker, &like);
    return site || !like.identity ? site : add_site(checker, &like);
}
