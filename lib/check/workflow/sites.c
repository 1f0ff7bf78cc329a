/* Makes the claims of each declaration and graph port, and holds the two against each other. */
#include <inttypes.h>
#include <stddef.h>

#include "check/workflow/claims.h"
#include "format/metadata/limits.h"

#include "diag/rules/abi.def"
#include "diag/rules/graph.def"

static const struct pack_type unknown_type = {.rank = PACK_UNKNOWN};

static struct pack_span field_span(const struct pack_contract *contract, enum pack_facet facet,
                                   int axis)
{
    switch (facet) {
    case PACK_FACET_DTYPE:
        return contract->dtype.span;
    case PACK_FACET_RANK:
        return pack_node_span(contract->node,
                              pack_node_get(contract->node, "rank") ? "rank" : "shape");
    case PACK_FACET_SIZE:
        return pack_workflow_axis_span(contract, axis);
    default:
        return pack_node_span(contract->node, "batch_layout.axis");
    }
}

struct pack_span pack_claim_span(const struct pack_claim *claim)
{
    const struct pack_contract *contract = claim->site->contract;
    return contract && contract->node ? field_span(contract, claim->facet, claim->axis)
                                      : (struct pack_span){0};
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

/* An input's dtype travels until it meets another operand, or reaches an output. */
static void fold_input_dtype(struct pack_workflow_checker *checker, struct pack_diag *diag,
                             const struct pack_stage *stage)
{
    pack_workflow_fold_graph(checker, diag, stage, &pack_rule_graph_operand_mismatch, NULL);
    pack_workflow_fold_graph(checker, diag, stage, &pack_rule_graph_port_mismatch, NULL);
}

void pack_claim_fold_graph(struct pack_workflow_checker *checker, struct pack_diag *diag,
                           const struct pack_claim *claim)
{
    const struct pack_site *site = claim->site;
    if (!claim->from_graph || claim->facet == PACK_FACET_RANK)
        return;
    if (site->actual == pack_stage_actual(site->stage, PACK_OUTWARD, site->name))
        pack_workflow_fold_graph(checker, diag, site->stage,
                                 claim->facet == PACK_FACET_DTYPE ? &pack_rule_graph_port_mismatch
                                                                  : &pack_rule_graph_output_width,
                                 site->name);
    else if (claim->facet == PACK_FACET_DTYPE && claim->agreements == 0)
        fold_input_dtype(checker, diag, site->stage);
}

static void report_drift(struct pack_workflow_checker *checker, const struct pack_site *site,
                         const struct pack_claim *declared, int64_t actual)
{
    static const struct pack_rule *const rules[] = {
        [PACK_FACET_DTYPE] = &pack_rule_abi_dtype_mismatch,
        [PACK_FACET_RANK] = &pack_rule_abi_rank_mismatch,
        [PACK_FACET_SIZE] = &pack_rule_abi_dimension_mismatch,
    };
    const char *cause = NULL;
    if (pack_workflow_is_numbered(site->name))
        cause = pack_format(checker->arena, "drift %p %d %" PRId64 " %" PRId64,
                            (const void *)site->stage, declared->facet, declared->value, actual);
    struct pack_diag *diag = pack_report_cause(
        checker->sink, cause, rules[declared->facet], pack_claim_span(declared),
        "%s `%s` of `%s` is declared %s, but the graph `%s` has %s", site->kind, site->name,
        site->stage->name.text, pack_type_format(checker->arena, &site->contract->type),
        site->stage->artifact.text, pack_type_format(checker->arena, &site->actual->type));
    pack_claim_fold_graph(checker, diag, declared);
    if (declared->facet == PACK_FACET_SIZE)
        pack_diag_edit(checker->sink, diag, pack_claim_span(declared), "%" PRId64, actual);
}

/* Where a declaration and its graph disagree, either may be the one that changed, so neither is
 * held against the neighbours. */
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
    if (!PACK_IS_BLAMED(checker->sink, site->contract))
        report_drift(checker, site, claim, actual);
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

/* Two declarations that are true of the graph, and that the format's loader refuses even so. */
static void check_loader_quirks(struct pack_workflow_checker *checker, const struct pack_site *site,
                                enum pack_direction side)
{
    const struct pack_contract *contract = site->contract;
    if (PACK_IS_BLAMED(checker->sink, contract))
        return;
    if (pack_is_one_of(contract->dtype.text, "float8_e4m3 fp8_e4m3")) {
        struct pack_diag *diag =
            pack_report_cause(checker->sink, pack_cause_in(checker->sink, "fp8", site->stage),
                              &pack_rule_abi_dtype_mismatch, contract->dtype.span,
                              "%s is declared `%s`, a spelling that matches no graph",
                              pack_site_describe(checker, site), contract->dtype.text);
        pack_diag_help(checker->sink, diag, "write `float8_e4m3fn`");
        PACK_BLAME(checker->sink, site->contract);
    } else if (side == PACK_INWARD && site->actual->is_tensor &&
               site->actual->type.rank == PACK_UNKNOWN && contract->type.rank > 0) {
        struct pack_diag *diag = pack_report_cause(
            checker->sink, pack_cause_in(checker->sink, "no shape", site->stage),
            &pack_rule_abi_rank_mismatch, field_span(contract, PACK_FACET_RANK, 0),
            "%s is declared with rank %d, but the graph states no shape, which some loaders read "
            "as rank 0",
            pack_site_describe(checker, site), contract->type.rank);
        diag->severity = PACK_WARNING;
    }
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
    const struct pack_graph_port *actual = pack_stage_actual(stage, side, name);
    const struct pack_site like = {
        .stage = stage,
        .identity = declared ? (const void *)declared : actual,
        .kind = pack_direction_noun(side),
        .name = name,
        .contract = declared ? &declared->contract : NULL,
        .actual = actual,
    };
    struct pack_site *site = find_site(checker, &like);
    if (site || !like.identity)
        return site;
    site = add_site(checker, &like);
    if (declared && actual)
        check_loader_quirks(checker, site, side);
    return site;
}
