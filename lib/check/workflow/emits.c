/* Each emit: its mode, its axis, its controls, and the rows of what it publishes. */
#include <inttypes.h>

#include "check/workflow/claims.h"

#include "diag/rules/emit.def"
#include "diag/rules/type.def"

enum {
    MINOR_WITH_COMPANIONS = 1,
    RANK_THAT_NEEDS_AN_AXIS = 4,
};

struct emits {
    struct pack_workflow_checker *checker;
    bool is_served;
    struct pack_map emitted;    /* the outputs that some step emits into */
    struct pack_map companions; /* what those name as offsets, owners or valid lengths */
};

static bool is_signal(const struct pack_emit *emit)
{
    return emit->mode == PACK_EMIT_RETRACT || emit->mode == PACK_EMIT_FINALIZE;
}

static bool fits_family(const struct pack_emit *emit, const char *family)
{
    if (pack_streq(family, "materialized"))
        return emit->mode == PACK_EMIT_REPLACE || emit->mode == PACK_EMIT_APPEND;
    return !family || pack_streq(family, "events") == (emit->mode == PACK_EMIT_EVENT);
}

static bool check_mode(struct pack_workflow_checker *checker, const struct pack_step *step)
{
    static const char *const payload[] = {"value", "when", "valid_length", "axis"};
    const struct pack_emit *emit = &step->emit;
    const char *mode = pack_node_text_at(step->node, "mode"), *output = emit->output_name.text;
    const char *family = emit->output ? emit->output->family.text : NULL;
    for (size_t i = 0; is_signal(emit) && i < PACK_COUNT_OF(payload); i++) {
        if (!pack_node_get(step->node, payload[i]))
            continue;
        pack_report(checker->sink, &pack_rule_emit_fields_invalid,
                    pack_node_span(step->node, payload[i]), "an emit with mode `%s` takes no `%s`",
                    mode, payload[i]);
        return false;
    }
    if (!is_signal(emit) && !emit->value.name.text)
        pack_report(checker->sink, &pack_rule_emit_fields_invalid, step->span,
                    "an emit with mode `%s` needs a `value`", mode);
    else if (!fits_family(emit, family))
        pack_report_cause(checker->sink, pack_cause_in(checker->sink, "family", emit->output),
                          &pack_rule_emit_mode_mismatch, pack_node_span(step->node, "mode"),
                          "output `%s` is of the family `%s`, which has no mode `%s`", output,
                          family, mode);
    else if (pack_streq(emit->stream.text, ""))
        pack_report(checker->sink, &pack_rule_emit_fields_invalid, emit->stream.span,
                    "the `stream` of this emit is empty");
    else if (emit->stream.text && pack_streq(family, "materialized"))
        pack_report_cause(checker->sink, pack_cause_in(checker->sink, "family", emit->output),
                          &pack_rule_emit_mode_mismatch, emit->stream.span,
                          "output `%s` is of the family `materialized`, which has no streams",
                          output);
    else
        return true;
    return false;
}

static void check_axis(struct pack_workflow_checker *checker, const struct pack_step *step)
{
    const struct pack_emit *emit = &step->emit;
    const struct pack_value *value = emit->value.value;
    int64_t rank = pack_claim_settled(checker->typing->values[value->slot].rank);
    bool has_extent = emit->mode == PACK_EMIT_APPEND || emit->valid_length.name.text;
    if (rank == PACK_UNKNOWN)
        return;
    if (emit->axis >= rank) {
        struct pack_diag *diag = pack_report(
            checker->sink, &pack_rule_emit_axis_invalid, pack_node_span(step->node, "axis"),
            "the emit has `axis: %" PRId64 "`, but `%s` has rank %" PRId64, emit->axis,
            value->name.text, rank);
        if (!has_extent) /* nothing reads the axis */
            pack_workflow_late(checker, diag, PACK_WARNING);
    } else if (rank == 0 && emit->valid_length.name.text) {
        pack_report(checker->sink, &pack_rule_emit_axis_invalid, emit->valid_length.name.span,
                    "`%s` has rank 0, so there is no axis for `valid_length` to cut",
                    value->name.text);
    } else if (has_extent && rank >= RANK_THAT_NEEDS_AN_AXIS && emit->axis == PACK_UNKNOWN &&
               checker->program->metadata->minor >= MINOR_WITH_COMPANIONS) {
        struct pack_diag *diag = pack_report(
            checker->sink, &pack_rule_emit_axis_invalid, emit->value.name.span,
            "`%s` has rank %" PRId64 ", so the emit must name the `axis` that grows or is cut",
            value->name.text, rank);
        if (!value->contract) /* only its graph shows the rank */
            diag->severity = PACK_WARNING;
    }
}

static bool has_rows(const struct pack_sink *sink, const struct pack_value *value)
{
    return pack_contract_row_axis(value->contract) != PACK_UNKNOWN ||
           pack_contract_row_axis(pack_workflow_final_contract(sink, value)) != PACK_UNKNOWN;
}

static bool check_control(struct pack_workflow_checker *checker, const struct pack_emit *emit,
                          const struct pack_ref *ref, enum pack_control_use control,
                          const char *field)
{
    const struct pack_value *value = emit->value.value;
    const struct pack_contract *output = emit->output ? &emit->output->contract : NULL;
    if (!ref->value)
        return true;
    if (!pack_check_workflow_control_ref(checker, ref, control, &pack_rule_emit_control_type,
                                         field))
        return false;
    if (output && !PACK_IS_BLAMED(checker->sink, output) &&
        pack_contract_row_axis(output) == PACK_UNKNOWN) {
        struct pack_diag *diag =
            pack_report(checker->sink, &pack_rule_emit_needs_rows, emit->output->name.span,
                        "output `%s` has no request axis, but an emit into it has %s",
                        emit->output_name.text, field);
        pack_diag_relate(checker->sink, diag, ref->name.span, "the emit");
        PACK_BLAME(checker->sink, output);
        return false;
    }
    if (!value || !ref->value->contract || has_rows(checker->sink, value) ||
        !pack_claims_allow_many(checker->sink, &checker->typing->values[ref->value->slot]) ||
        (value->contract ? PACK_IS_BLAMED(checker->sink, value->contract)
                         : !pack_workflow_is_sound(checker)))
        return true;
    struct pack_diag *diag =
        pack_report(checker->sink, &pack_rule_emit_needs_rows, ref->name.span,
                    "%s has an entry for each row, but `%s` is not declared with a request axis",
                    field, value->name.text);
    if (value->contract)
        pack_diag_relate(checker->sink, diag, value->contract->span, "its contract");
    return false;
}

static const char *describe_layout(struct pack_workflow_checker *checker,
                                   const struct pack_contract *contract)
{
    const char *kind = pack_node_text(pack_node_path(contract->node, "batch_layout.kind"));
    if (contract->axis == PACK_UNKNOWN)
        return pack_format(checker->arena, "`%s`", kind ? kind : "shared");
    const char *factor =
        contract->factor > 1 ? pack_format(checker->arena, " by %" PRId64, contract->factor) : "";
    return pack_format(checker->arena, "`%s`%s on axis %" PRId64, kind, factor, contract->axis);
}

/* The format's own reader sees only the values that outlive the last step. */
static void check_layout(const struct emits *emits, const struct pack_emit *emit)
{
    struct pack_workflow_checker *checker = emits->checker;
    const struct pack_value *value = emit->value.value;
    bool is_seen = pack_map_get(&checker->program->final_scope, value->name.text) == value;
    const struct pack_contract *given = pack_workflow_final_contract(checker->sink, value);
    const struct pack_contract *wanted = &emit->output->contract;
    bool is_companion = pack_map_get(&emits->companions, emit->output_name.text) != NULL;
    if (!given || PACK_IS_BLAMED(checker->sink, wanted))
        return;
    struct pack_diag *diag;
    if (given->layout != wanted->layout || given->axis != wanted->axis ||
        given->factor != wanted->factor) {
        diag = pack_report_cause(checker->sink, pack_cause_in(checker->sink, "layout", wanted),
                                 &pack_rule_emit_layout_mismatch, emit->value.name.span,
                                 "`%s` is %s, but output `%s` is %s", value->name.text,
                                 describe_layout(checker, given), emit->output_name.text,
                                 describe_layout(checker, wanted));
        pack_diag_relate(checker->sink, diag, emit->output->name.span, "the output");
    } else if (given->layout == PACK_LAYOUT_SHARED && given->type.rank > 0 && !is_companion &&
               emits->is_served) {
        diag = pack_report(checker->sink, &pack_rule_emit_shared_value, emit->value.name.span,
                           "`%s` has no request axis, so a server cannot tell whose result it is",
                           value->name.text);
    } else {
        return;
    }
    diag->severity = is_seen ? PACK_ERROR : PACK_WARNING;
}

static void check_cut(struct pack_workflow_checker *checker, const struct pack_emit *emit)
{
    const struct pack_contract *given = emit->value.value->contract;
    const struct pack_contract *wanted = &emit->output->contract;
    if (wanted->padding.count > 0)
        pack_report(checker->sink, &pack_rule_emit_fields_invalid, emit->valid_length.name.span,
                    "output `%s` has `padding`, so an emit into it takes no `valid_length`",
                    emit->output_name.text);
    else if (given && !PACK_IS_BLAMED(checker->sink, given) &&
             !PACK_IS_BLAMED(checker->sink, wanted) && given->dtype.text &&
             given->type.dtype == wanted->type.dtype &&
             !pack_streq(given->dtype.text, wanted->dtype.text))
        pack_report(checker->sink, &pack_rule_type_dtype_mismatch, wanted->dtype.span,
                    "output `%s` is declared `%s`, but with `valid_length` it must be spelled as "
                    "the value is: `%s`",
                    emit->output_name.text, wanted->dtype.text, given->dtype.text);
}

static void check_emit(const struct emits *emits, const struct pack_step *step)
{
    struct pack_workflow_checker *checker = emits->checker;
    const struct pack_emit *emit = &step->emit;
    if (step->node->has_rejected || !check_mode(checker, step) ||
        !check_control(checker, emit, &emit->when, PACK_CONTROL_ROW_FLAGS, "`when`") ||
        !check_control(checker, emit, &emit->valid_length, PACK_CONTROL_ROW_COUNTS,
                       "`valid_length`") ||
        !emit->value.value || !emit->output)
        return;
    check_axis(checker, step);
    check_layout(emits, emit);
    if (emit->valid_length.name.text)
        check_cut(checker, emit);
}

/* A companion that names nothing at all is reported with the layouts. */
static void check_companion(struct emits *emits, const struct pack_output *output,
                            struct pack_name companion)
{
    struct pack_workflow_checker *checker = emits->checker;
    const struct pack_program *program = checker->program;
    if (!companion.text || !pack_map_add(checker->arena, &emits->companions, companion.text) ||
        pack_map_get(&emits->emitted, companion.text))
        return;
    bool is_output = pack_map_get(&program->output_index, companion.text) != NULL;
    if (is_output ? !checker->steps_in_doubt
                  : pack_map_get(&checker->values, companion.text) ||
                        pack_map_get(&program->cell_index, companion.text))
        pack_report(checker->sink, &pack_rule_emit_missing_companion, companion.span,
                    "output `%s` cannot be read without `%s`, which %s", output->name.text,
                    companion.text, is_output ? "no step emits" : "is not an output");
}

static void check_companions(struct emits *emits)
{
    PACK_EACH (output, emits->checker->program->outputs) {
        if (!pack_map_get(&emits->emitted, output->name.text))
            continue;
        PACK_EACH (level, output->contract.levels) {
            check_companion(emits, output, level->offsets);
            check_companion(emits, output, level->owner);
        }
        PACK_EACH (pair, output->contract.padding)
            check_companion(emits, output, pair->value);
    }
}

void pack_check_workflow_emits(struct pack_workflow_checker *checker)
{
    struct emits emits = {.checker = checker,
                          .is_served =
                              pack_node_get(checker->program->workflow, "serving") != NULL};
    PACK_EACH (step, checker->program->emits) {
        if ((*step)->emit.output)
            pack_map_add(checker->arena, &emits.emitted, (*step)->emit.output_name.text);
    }
    if (checker->program->metadata->minor >= MINOR_WITH_COMPANIONS)
        check_companions(&emits);
    PACK_EACH (step, checker->program->emits)
        check_emit(&emits, *step);
}
