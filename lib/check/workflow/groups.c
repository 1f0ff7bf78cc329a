/* State groups: their members, their sequence axis, their lengths and how they are updated. */
#include <inttypes.h>

#include "check/workflow/claims.h"
#include "diag/suggest.h"

#include "diag/rules/group.def"

static void require_group(struct pack_workflow_checker *checker, struct pack_name name)
{
    const struct pack_program *program = checker->program;
    const struct pack_node *serving =
        program->groups.count ? NULL : pack_node_get(program->workflow, "serving");
    if (pack_map_get(&program->group_index, name.text) ||
        !pack_program_blame(program, checker->sink, name.text) ||
        (serving && serving->has_rejected))
        return;
    struct pack_diag *diag = pack_report(checker->sink, &pack_rule_group_unknown, name.span,
                                         "state group `%s` is not declared", name.text);
    struct pack_suggestion nearest = {.wanted = name.text};
    for (size_t i = 0; i < program->groups.count && pack_suggest_affordable(checker->sink); i++)
        pack_suggest_offer(&nearest, program->groups.items[i].name.text);
    pack_diag_suggest(checker->sink, diag, &nearest);
}

static bool check_update(struct pack_workflow_checker *checker, const struct pack_group *group)
{
    bool replaces = pack_streq(group->update.text, "replace");
    if (!group->update.text || replaces == (group->sequence_axis == PACK_UNKNOWN))
        return true;
    pack_report(checker->sink, &pack_rule_group_sequence_axis,
                replaces ? pack_node_span(group->node, "sequence_axis") : group->update.span,
                "group `%s` is updated by `%s`, so it %s `sequence_axis`", group->name.text,
                group->update.text, replaces ? "takes no" : "needs a");
    return false;
}

static void check_settings(struct pack_workflow_checker *checker, const struct pack_group *group)
{
    const struct pack_node *rollback =
        pack_node_path(group->node, "capabilities.rollback_positions");
    const struct pack_node *cascade = pack_node_path(group->node, "capabilities.cascade");
    const struct pack_node *components = pack_node_get(group->node, "ports");
    const struct pack_node *checkpoint = pack_node_get(group->node, "checkpoint");
    if (pack_is_blank(group->layout.text))
        pack_report(checker->sink, &pack_rule_group_invalid, group->layout.span,
                    "the `layout` of group `%s` is blank", group->name.text);
    if (rollback && pack_node_int(rollback, 1) == 0)
        pack_report(checker->sink, &pack_rule_group_invalid, rollback->span,
                    "group `%s` can roll back 0 positions; leave the key out, or give at least 1",
                    group->name.text);
    if (checkpoint)
        pack_workflow_late(
            checker,
            pack_report(checker->sink, &pack_rule_group_checkpoint, checkpoint->span,
                        "group `%s` has a `checkpoint`, which current runtimes refuse",
                        group->name.text),
            PACK_NOTE);
    PACK_EACH_ITEM (item, cascade)
        require_group(checker, pack_node_name(item));
    PACK_EACH_ENTRY (name, value, components)
        pack_program_require_component(checker->program, checker->sink, pack_node_name(name));
    pack_program_require_cell(checker->program, checker->sink, group->total_length);
}

void pack_check_workflow_length_cell(struct pack_workflow_checker *checker, struct pack_name name,
                                     const char *field)
{
    const struct pack_cell *cell = pack_program_require_cell(checker->program, checker->sink, name);
    if (!cell || PACK_IS_BLAMED(checker->sink, cell) ||
        PACK_IS_BLAMED(checker->sink, &cell->contract))
        return;
    const struct pack_type *type = &cell->contract.type;
    if (pack_dtype_is_integer(type->dtype) && (type->rank == 1 || type->rank == PACK_UNKNOWN) &&
        !cell->advisory)
        return;
    struct pack_diag *diag = pack_report(
        checker->sink, &pack_rule_group_length_type, name.span,
        "cell `%s` is %s, but as `%s` it must be a semantic integer of rank 1", name.text,
        cell->advisory ? "advisory" : pack_type_format(checker->arena, type), field);
    pack_diag_relate(checker->sink, diag, cell->name.span, "the cell");
}

static bool changes_size(const struct pack_cell *cell)
{
    return cell->recurrence != PACK_RECUR_INVARIANT;
}

/* `confirmed` tells whether some member changes size on the group's axis. */
static void check_member_axis(struct pack_workflow_checker *checker, const struct pack_cell *cell,
                              bool confirmed)
{
    const struct pack_group *group = cell->group;
    const char *cause = pack_cause_in(checker->sink, "axis", group);
    struct pack_span stated = group->sequence_axis == PACK_UNKNOWN
                                  ? group->name.span
                                  : pack_node_span(group->node, "sequence_axis");
    int rank = cell->contract.type.rank;
    if (changes_size(cell) && group->sequence_axis == PACK_UNKNOWN)
        pack_report_cause(checker->sink, cause, &pack_rule_group_sequence_axis, stated,
                          "group `%s` has no `sequence_axis`, but its cell `%s` changes size on "
                          "axis %" PRId64,
                          group->name.text, cell->name.text, cell->axis);
    else if (changes_size(cell) && cell->axis != group->sequence_axis)
        pack_report_cause(checker->sink, cause, &pack_rule_group_sequence_axis,
                          confirmed ? pack_node_span(cell->node, "recurrence.axis") : stated,
                          "cell `%s` changes size on axis %" PRId64
                          ", but its group `%s` has `sequence_axis: %" PRId64 "`",
                          cell->name.text, cell->axis, group->name.text, group->sequence_axis);
    else if (!PACK_IS_BLAMED(checker->sink, &cell->contract) && rank != PACK_UNKNOWN &&
             group->sequence_axis >= rank)
        pack_report_cause(checker->sink, cause, &pack_rule_group_sequence_axis, stated,
                          "group `%s` has `sequence_axis: %" PRId64
                          "`, but its cell `%s` has rank %d",
                          group->name.text, group->sequence_axis, cell->name.text, rank);
}

static bool must_keep_size(const struct pack_cell *cell)
{
    const struct pack_group *group = cell->group;
    return pack_streq(group->update.text, "replace") ||
           (pack_streq(group->update.text, "indexed_scatter") &&
            !pack_streq(cell->name.text, group->write_indices.text) &&
            !pack_streq(cell->name.text, group->logical_lengths.text));
}

static void check_member(struct pack_workflow_checker *checker, const struct pack_cell *cell,
                         bool confirmed)
{
    const struct pack_group *group = cell->group;
    const struct pack_ref *accepted = &checker->program->accepted_len;
    if (!PACK_IS_BLAMED(checker->sink, &cell->contract) &&
        pack_contract_row_axis(&cell->contract) == PACK_UNKNOWN)
        pack_report_cause(checker->sink, pack_cause_in(checker->sink, "rows", group),
                          &pack_rule_group_member, cell->contract.span,
                          "cell `%s` is in the group `%s`, so it needs a request axis",
                          cell->name.text, group->name.text);
    if (changes_size(cell) && must_keep_size(cell))
        pack_report_cause(checker->sink, pack_cause_in(checker->sink, "recurrence", group),
                          &pack_rule_group_member, pack_node_span(cell->node, "recurrence.kind"),
                          "group `%s` is updated by `%s`, so its cell `%s` must be `invariant`",
                          group->name.text, group->update.text, cell->name.text);
    else
        check_member_axis(checker, cell, confirmed);
    if (accepted->value && pack_map_get(&checker->values, cell->increment.text) &&
        !pack_streq(cell->increment.text, accepted->name.text))
        pack_report_cause(checker->sink, pack_cause_in(checker->sink, "increment", group),
                          &pack_rule_group_member, cell->increment.span,
                          "cell `%s` grows by `%s`, but in a group it must grow by the "
                          "`accepted_len`, `%s`",
                          cell->name.text, cell->increment.text, accepted->name.text);
}

static void check_members(struct pack_workflow_checker *checker)
{
    const struct pack_program *program = checker->program;
    bool *confirmed = PACK_NEW_ARRAY(checker->arena, bool, program->groups.count);
    PACK_EACH (cell, program->cells) {
        if (cell->group && changes_size(cell) && cell->axis == cell->group->sequence_axis)
            confirmed[cell->group - program->groups.items] = true;
    }
    PACK_EACH (cell, program->cells) {
        if (!cell->group)
            require_group(checker, cell->group_name);
        else if (!PACK_IS_BLAMED(checker->sink, cell) &&
                 !PACK_IS_BLAMED(checker->sink, cell->group))
            check_member(checker, cell, confirmed[cell->group - program->groups.items]);
    }
}

/* A runtime that drives a lone decoder finds its prompt by role. */
static void check_lone_decoder(struct pack_workflow_checker *checker)
{
    const struct pack_stage *lone = NULL;
    PACK_EACH (stage, checker->program->components) {
        if (stage->implementation == PACK_IMPL_ONNX && lone)
            return;
        lone = stage->implementation == PACK_IMPL_ONNX ? stage : lone;
    }
    if (!lone || PACK_IS_BLAMED(checker->sink, lone) ||
        pack_stage_port_with_role(lone, "token_ids inputs_embeds"))
        return;
    PACK_EACH (group, checker->program->groups) {
        PACK_EACH (alias, group->aliases) {
            if (alias->component != lone || !pack_group_is_self_attention(group))
                continue;
            pack_report(checker->sink, &pack_rule_group_decoder_role, lone->name.span,
                        "`%s` owns the attention cache `%s`, but none of its ports has the role "
                        "`token_ids` or `inputs_embeds`",
                        lone->name.text, group->name.text);
            return;
        }
    }
}

void pack_check_workflow_groups(struct pack_workflow_checker *checker)
{
    PACK_EACH (group, checker->program->groups) {
        if (PACK_IS_BLAMED(checker->sink, group))
            continue;
        check_settings(checker, group);
        pack_check_workflow_length_cell(checker, group->logical_lengths, "logical_lengths");
        if (pack_streq(group->update.text, "indexed_scatter"))
            pack_check_workflow_scatter(checker, group);
        if (!check_update(checker, group))
            PACK_BLAME(checker->sink, group);
    }
    check_members(checker);
    check_lone_decoder(checker);
}
