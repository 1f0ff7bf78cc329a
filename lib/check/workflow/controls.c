/* The types of values that steer a step: counts, conditions and selectors. */
#include "check/workflow/claims.h"

/* The format wants a declared shape to be exactly `[1]`. A graph's symbol may well stand for 1. */
bool pack_claims_allow_many(const struct pack_sink *sink, const struct pack_claims *claims)
{
    int64_t rank = pack_claim_settled(claims->rank);
    if (rank != 1)
        return rank > 1;
    const struct pack_contract *contract = claims->rank->site->contract;
    const struct pack_claim *size = claims->sizes[0];
    if (size && pack_claim_settled(size) == PACK_UNKNOWN)
        return false;
    if (contract)
        return !PACK_IS_BLAMED(sink, contract) && pack_type_extent(&contract->type, 0) != 1;
    return size && size->value != 1;
}

static struct pack_claim *misfit(const struct pack_sink *sink, const struct pack_claims *claims,
                                 enum pack_control_use control)
{
    int64_t dtype = pack_claim_settled(claims->dtype);
    if (dtype != PACK_UNKNOWN) {
        bool is_bool = dtype == PACK_BOOL;
        bool is_integer = pack_dtype_is_integer((enum pack_dtype)dtype);
        bool fits = control == PACK_CONTROL_SELECTOR    ? is_bool || is_integer
                    : control == PACK_CONTROL_ROW_FLAGS ? is_bool
                                                        : is_integer;
        if (!fits)
            return claims->dtype;
    }
    if (pack_claim_settled(claims->rank) > 1)
        return claims->rank;
    bool is_single = control == PACK_CONTROL_COUNT || control == PACK_CONTROL_SELECTOR;
    if (is_single && pack_claims_allow_many(sink, claims))
        return claims->sizes[0] ? claims->sizes[0] : claims->rank;
    return NULL;
}

bool pack_check_workflow_control(struct pack_workflow_checker *checker,
                                 const struct pack_claims *claims, struct pack_name use,
                                 enum pack_control_use control, const struct pack_rule *rule,
                                 const char *purpose)
{
    static const char *const expected[] = {
        [PACK_CONTROL_COUNT] = "one integer, of rank 0 or shape [1]",
        [PACK_CONTROL_ROW_COUNTS] = "an integer of rank 0 or 1",
        [PACK_CONTROL_ROW_FLAGS] = "a bool of rank 0 or 1",
        [PACK_CONTROL_SELECTOR] = "one bool or integer, of rank 0 or shape [1]",
    };
    struct pack_claim *claim = misfit(checker->sink, claims, control);
    if (!claim)
        return true;
    /* An input that meets nothing else exists for this use, so it is declared wrongly. */
    const struct pack_input *input = pack_map_get(&checker->program->input_index, use.text);
    bool blames_declaration =
        input &&
        (!input->role.text ||
         pack_is_one_of(input->role.text, "max_iterations max_output_tokens")) &&
        claim->agreements == 0 && claim->site->contract == &input->contract;
    struct pack_span declared = pack_claim_span(claim);
    struct pack_type type = pack_claims_type(checker, claims);
    struct pack_diag *diag = pack_report_cause(
        checker->sink, pack_cause_in(checker->sink, "control", claim), rule,
        blames_declaration ? declared : use.span, "`%s` is %s, but as %s it must be %s", use.text,
        pack_type_format(checker->arena, &type), purpose, expected[control]);
    if (blames_declaration) {
        pack_diag_relate(checker->sink, diag, use.span, "used here");
        PACK_BLAME(checker->sink, claim->site->contract);
        claim->cause = purpose;
    } else if (declared.line) {
        pack_diag_relate(checker->sink, diag, declared, "declared here");
    }
    return false;
}

bool pack_check_workflow_control_ref(struct pack_workflow_checker *checker,
                                     const struct pack_ref *ref, enum pack_control_use control,
                                     const struct pack_rule *rule, const char *purpose)
{
    return !ref->value ||
           pack_check_workflow_control(checker, &checker->typing->values[ref->value->slot],
                                       ref->name, control, rule, purpose);
}
