/* Compares claims, and decides which side of each conflict is at fault. */
#include <inttypes.h>

#include "check/workflow/claims.h"
#include "format/metadata/limits.h"

#include "diag/rules/abi.def"
#include "diag/rules/emit.def"
#include "diag/rules/type.def"

int64_t pack_claim_settled(const struct pack_claim *claim)
{
    return claim && claim->conflicts == 0 && !claim->cause ? claim->value : PACK_UNKNOWN;
}

int pack_claims_rank(const struct pack_claims *claims)
{
    return claims->rank ? (int)claims->rank->value : 0;
}

uint64_t pack_axis_bit(int64_t axis)
{
    return axis >= 0 && axis < PACK_MAX_CONTRACT_RANK ? UINT64_C(1) << axis : 0;
}

static bool agree(struct pack_workflow_checker *checker, const struct pack_meeting *meeting,
                  struct pack_claim *given, struct pack_claim *wanted)
{
    if (!given || !wanted || given == wanted)
        return true;
    if (given->value == wanted->value) {
        given->agreements++;
        wanted->agreements++;
        return true;
    }
    given->conflicts++;
    wanted->conflicts++;
    given->rival = wanted->value;
    wanted->rival = given->value;
    PACK_APPEND(checker->arena, checker->typing->conflicts,
                (struct pack_conflict){*meeting, given, wanted, NULL});
    return false;
}

/* The format's reader knows short names for the wider floats, but compares these as text. */
static void check_spelling(struct pack_workflow_checker *checker, const struct pack_claim *given,
                           const struct pack_claim *wanted)
{
    if (!given || !wanted ||
        !pack_starts_with(pack_dtype_name((enum pack_dtype)given->value), "float8"))
        return;
    const struct pack_contract *one = given->site->contract, *other = wanted->site->contract;
    if (!one || !other || PACK_IS_BLAMED(checker->sink, one) ||
        PACK_IS_BLAMED(checker->sink, other) || pack_streq(one->dtype.text, other->dtype.text))
        return;
    const struct pack_claim *odd = pack_starts_with(one->dtype.text, "fp8") ? given : wanted;
    const struct pack_site *rest = (odd == given ? wanted : given)->site;
    struct pack_diag *diag =
        pack_report_cause(checker->sink, "fp8 spelling", &pack_rule_type_dtype_mismatch,
                          pack_claim_span(odd), "%s is declared `%s`, but %s is `%s`",
                          pack_site_describe(checker, odd->site), odd->site->contract->dtype.text,
                          pack_site_describe(checker, rest), rest->contract->dtype.text);
    diag->help = "spell both alike: the format takes two spellings of an 8-bit float for two types";
}

bool pack_claims_meet(struct pack_workflow_checker *checker, const struct pack_meeting *meeting)
{
    const struct pack_claims *given = &meeting->given, *wanted = &meeting->wanted;
    if (!agree(checker, meeting, given->dtype, wanted->dtype) ||
        !agree(checker, meeting, given->rank, wanted->rank))
        return false;
    check_spelling(checker, given->dtype, wanted->dtype);
    for (int axis = 0; given->rank && axis < pack_claims_rank(wanted); axis++) {
        if (!(meeting->free_axes & pack_axis_bit(axis)) &&
            !agree(checker, meeting, given->sizes[axis], wanted->sizes[axis]))
            return false;
    }
    agree(checker, meeting, given->row_axis, wanted->row_axis);
    return true;
}

struct pack_type pack_claims_type(struct pack_workflow_checker *checker,
                                  const struct pack_claims *claims)
{
    struct pack_type type = PACK_TYPE_UNKNOWN;
    if (claims->dtype)
        type.dtype = (enum pack_dtype)claims->dtype->value;
    if (!claims->rank)
        return type;
    const struct pack_site *site = claims->rank->site;
    const struct pack_dim *named = NULL;
    type.rank = pack_claims_rank(claims);
    if (site->contract && site->contract->type.rank == type.rank)
        named = site->contract->type.dims;
    if (!named && site->actual && site->actual->type.rank == type.rank)
        named = site->actual->type.dims;
    type.dims = PACK_NEW_ARRAY(checker->arena, struct pack_dim, (size_t)type.rank);
    for (int axis = 0; axis < type.rank; axis++) {
        const struct pack_claim *size = claims->sizes[axis];
        type.dims[axis].size = size ? size->value : PACK_UNKNOWN;
        type.dims[axis].symbol = !size && named ? named[axis].symbol : NULL;
    }
    return type;
}

/* How likely the claim is the wrong one; 0 if another agrees with it. Blame a graph's port only if
 * two or more claims disagree with it, and prefer a declaration that as many disagree with. */
static size_t blame_score(const struct pack_claim *claim)
{
    if (claim->agreements > 0 || (claim->from_graph && claim->conflicts < 2))
        return 0;
    return claim->conflicts * 2 + !claim->from_graph;
}

/* NULL when the wiring is at fault, or nothing tells the sides apart. */
static struct pack_claim *culprit_of(const struct pack_conflict *conflict)
{
    if (conflict->swap)
        return NULL;
    size_t given = blame_score(conflict->given), wanted = blame_score(conflict->wanted);
    return given == wanted ? NULL : given > wanted ? conflict->given : conflict->wanted;
}

static const void *place_of(const struct pack_conflict *conflict)
{
    const struct pack_site *wanted = conflict->wanted->site;
    return wanted->stage ? (const void *)wanted->stage : wanted;
}

/* The cells and ports of all layers drift together, so there the two values are the cause. */
static const char *cause_of(struct pack_workflow_checker *checker,
                            const struct pack_conflict *conflict, struct pack_claim *culprit)
{
    const struct pack_claim *low = conflict->given, *high = conflict->wanted;
    if (low->value > high->value) {
        low = conflict->wanted;
        high = conflict->given;
    }
    const char *cause;
    if (conflict->swap)
        cause = conflict->swap;
    else if (culprit && culprit->cause)
        cause = culprit->cause;
    else if (pack_name_is_numbered(low->site->name) || pack_name_is_numbered(high->site->name))
        cause = pack_format(checker->arena, "layers %d %" PRId64 " %" PRId64, low->facet,
                            low->value, high->value);
    else if (culprit && !culprit->from_graph) /* an anchor can give many sites one contract */
        cause = pack_format(checker->arena, "declared %u:%u", culprit->site->contract->span.line,
                            culprit->site->contract->span.column);
    else if (culprit)
        cause = pack_cause_in(checker->sink, "site", culprit->site);
    else
        cause = pack_format(checker->arena, "wiring %p %d %" PRId64 " %" PRId64, place_of(conflict),
                            low->facet, low->value, high->value);
    if (culprit)
        culprit->cause = cause;
    return cause;
}

static const struct pack_rule *rule_of(const struct pack_conflict *conflict)
{
    static const struct pack_rule *const rules[][2] = {
        [PACK_FACET_DTYPE] = {&pack_rule_type_dtype_mismatch, &pack_rule_abi_dtype_mismatch},
        [PACK_FACET_RANK] = {&pack_rule_type_rank_mismatch, &pack_rule_abi_rank_mismatch},
        [PACK_FACET_SIZE] = {&pack_rule_type_dimension_mismatch, &pack_rule_abi_dimension_mismatch},
    };
    return rules[conflict->given->facet]
                [conflict->given->from_graph || conflict->wanted->from_graph];
}

static const char *format_claims(struct pack_workflow_checker *checker,
                                 const struct pack_claims *claims)
{
    struct pack_type type = pack_claims_type(checker, claims);
    return pack_type_format(checker->arena, &type);
}

static void relate_claim(struct pack_workflow_checker *checker, struct pack_diag *diag,
                         const struct pack_claim *claim)
{
    struct pack_span span = pack_claim_span(claim);
    const struct pack_site *site = claim->site;
    const struct pack_graph *graph = site->stage ? site->stage->graph : NULL;
    bool is_output = site->actual && site->actual == pack_graph_output(graph, site->name);
    if (claim->from_graph && claim->facet != PACK_FACET_RANK &&
        (is_output || (claim->facet == PACK_FACET_DTYPE && claim->agreements == 0)))
        pack_fold_retyped_port(checker->sink, diag, graph, site->actual);
    if (span.line)
        pack_diag_relate(checker->sink, diag, span, "%s is declared here",
                         pack_site_describe(checker, claim->site));
}

static void report_declaration(struct pack_workflow_checker *checker,
                               const struct pack_conflict *conflict, struct pack_claim *culprit)
{
    const struct pack_claim *other =
        culprit == conflict->given ? conflict->wanted : conflict->given;
    const char *sizes = "";
    if (culprit->facet == PACK_FACET_SIZE)
        sizes = pack_format(checker->arena, ": axis %d is %" PRId64 ", not %" PRId64, culprit->axis,
                            other->value, culprit->value);
    struct pack_diag *diag = pack_report_cause(
        checker->sink, cause_of(checker, conflict, culprit), rule_of(conflict),
        pack_claim_span(culprit), "%s is declared %s, but %s is %s%s",
        pack_site_describe(checker, culprit->site), format_claims(checker, &culprit->site->claims),
        pack_site_describe(checker, other->site), format_claims(checker, &other->site->claims),
        sizes);
    pack_diag_relate(checker->sink, diag, conflict->meeting.value.span,
                     "they meet here, through `%s`", conflict->meeting.value.text);
    relate_claim(checker, diag, other);
    if (culprit->facet == PACK_FACET_SIZE && other->from_graph)
        pack_diag_edit(checker->sink, diag, pack_claim_span(culprit), "%" PRId64, other->value);
    PACK_BLAME(checker->sink, culprit->site->contract);
}

static void report_meeting(struct pack_workflow_checker *checker,
                           const struct pack_conflict *conflict, struct pack_claim *culprit)
{
    const struct pack_meeting *meeting = &conflict->meeting;
    const struct pack_site *origin = conflict->given->site;
    const char *from = "";
    if (origin->stage)
        from = pack_format(checker->arena, ", from %s,", pack_site_describe(checker, origin));
    struct pack_diag *diag = pack_report_cause(
        checker->sink, cause_of(checker, conflict, culprit), rule_of(conflict), meeting->value.span,
        "`%s`%s is %s, but %s %s", meeting->value.text, from,
        format_claims(checker, &meeting->given),
        meeting->target
            ? pack_format(checker->arena, "%s takes", pack_site_describe(checker, meeting->target))
            : "another case gives",
        format_claims(checker, &meeting->wanted));
    relate_claim(checker, diag, conflict->given);
    relate_claim(checker, diag, conflict->wanted);
}

/* A finding that stands for several should point at a declaration, and cite a graph. */
enum precedence {
    DECLARATION_AGAINST_GRAPH,
    DECLARATION,
    MEETING,
    PRECEDENCES,
};

static enum precedence precedence_of(const struct pack_conflict *conflict,
                                     const struct pack_claim *culprit)
{
    if (!culprit || culprit->from_graph || !culprit->site->contract->node)
        return MEETING;
    return conflict->given->from_graph || conflict->wanted->from_graph ? DECLARATION_AGAINST_GRAPH
                                                                       : DECLARATION;
}

static const char *swap_key(struct pack_workflow_checker *checker, const struct pack_stage *stage,
                            const struct pack_claim *from, const struct pack_claim *to)
{
    return pack_format(checker->arena, "swap %p %d %" PRId64 " %" PRId64, (const void *)stage,
                       from->facet, from->value, to->value);
}

/* Two values that have changed places each have the type that the other's place wants. `by_giver`
 * looks among the outputs of each component, else among its inputs. */
static void find_swaps(struct pack_workflow_checker *checker, bool by_giver)
{
    struct pack_map seen = {0};
    PACK_EACH (conflict, checker->typing->conflicts) {
        const struct pack_claim *given = conflict->given, *wanted = conflict->wanted;
        const struct pack_stage *stage = (by_giver ? given : wanted)->site->stage;
        if (!stage || conflict->swap || given->facet == PACK_FACET_ROW_AXIS)
            continue;
        struct pack_conflict *mirror = pack_map_get(&seen, swap_key(checker, stage, wanted, given));
        const char *key = swap_key(checker, stage, given, wanted);
        /* One wrong declaration is mirrored too, between what fills it and what reads it. */
        if (mirror && mirror->given != wanted && mirror->wanted != given) {
            mirror->swap = mirror->swap ? mirror->swap : key;
            conflict->swap = mirror->swap;
        }
        pack_map_put(checker->arena, &seen, key, conflict);
    }
}

void pack_report_conflicts(struct pack_workflow_checker *checker)
{
    find_swaps(checker, false);
    find_swaps(checker, true);
    for (enum precedence turn = 0; turn < PRECEDENCES; turn++) {
        PACK_EACH (conflict, checker->typing->conflicts) {
            struct pack_claim *culprit = culprit_of(conflict);
            if (conflict->given->facet == PACK_FACET_ROW_AXIS ||
                precedence_of(conflict, culprit) != turn || (turn != MEETING && culprit->cause))
                continue;
            if (turn == MEETING)
                report_meeting(checker, conflict, culprit);
            else
                report_declaration(checker, conflict, culprit);
        }
    }
}

void pack_check_workflow_row_axes(struct pack_workflow_checker *checker)
{
    if (pack_workflow_find(checker, &pack_rule_emit_layout_mismatch))
        return;
    PACK_EACH (conflict, checker->typing->conflicts) {
        struct pack_claim *given = conflict->given, *wanted = conflict->wanted;
        if (given->facet != PACK_FACET_ROW_AXIS ||
            PACK_IS_BLAMED(checker->sink, given->site->contract) ||
            PACK_IS_BLAMED(checker->sink, wanted->site->contract))
            continue;
        struct pack_claim *culprit = culprit_of(conflict);
        if (!culprit) /* axis 0 is the usual one */
            culprit = given->value > wanted->value ? given : wanted;
        struct pack_diag *diag =
            pack_report_cause(checker->sink, cause_of(checker, conflict, culprit),
                              &pack_rule_type_layout_mismatch, pack_claim_span(culprit),
                              "%s keeps its requests on axis %" PRId64 ", but %s on axis %" PRId64,
                              pack_site_describe(checker, given->site), given->value,
                              pack_site_describe(checker, wanted->site), wanted->value);
        relate_claim(checker, diag, culprit == given ? wanted : given);
    }
}
