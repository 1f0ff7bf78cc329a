/* Cells that outlive one invocation. */
#include "check/workflow/claims.h"

#include "diag/rules/session.def"

struct updates {
    struct update {
        const struct pack_value *value;
        const struct pack_carry *carry;
    } * items;
    size_t count, capacity;
};

static void find_updates(struct pack_workflow_checker *checker, const struct pack_step *step,
                         struct updates *updates);

static void find_all_updates(struct pack_workflow_checker *checker, const struct pack_steps *steps,
                             struct updates *updates)
{
    PACK_EACH (step, *steps)
        find_updates(checker, step, updates);
}

/* Replaces each update made in the case by the branch output that passes it on. */
static void follow_case(struct pack_workflow_checker *checker, const struct pack_step *step,
                        size_t arm, struct updates *updates)
{
    const struct pack_branch *branch = &step->branch;
    size_t start = updates->count, kept = start;
    find_updates(checker, branch->arms.items[arm].step, updates);
    if (updates->count == start)
        return;
    struct pack_map passed = {0};
    bool in_doubt = step->node->has_rejected;
    PACK_EACH (phi, branch->phis) {
        in_doubt = in_doubt || !phi->sources[arm].value;
        if (phi->sources[arm].value)
            pack_map_put(checker->arena, &passed, phi->sources[arm].name.text, phi->self.value);
    }
    for (size_t i = start; i < updates->count; i++) {
        const struct update update = updates->items[i];
        const struct pack_value *output = pack_map_get(&passed, update.value->name.text);
        if (output)
            updates->items[kept++] = (struct update){output, update.carry};
        else if (!in_doubt)
            pack_report(checker->sink, &pack_rule_session_lost_update, update.value->name.span,
                        "a case updates the session cell `%s`, but no output of its branch takes "
                        "`%s`",
                        update.carry->self.name.text, update.value->name.text);
    }
    updates->count = kept;
}

static void find_updates(struct pack_workflow_checker *checker, const struct pack_step *step,
                         struct updates *updates)
{
    if (step->kind == PACK_STEP_SEQUENCE) {
        find_all_updates(checker, &step->sequence, updates);
    } else if (step->kind == PACK_STEP_BRANCH) {
        for (size_t arm = 0; arm < step->branch.arms.count; arm++)
            follow_case(checker, step, arm, updates);
    } else if (step->kind == PACK_STEP_LOOP) {
        find_all_updates(checker, &step->loop.setup, updates);
        size_t outside = updates->count;
        find_all_updates(checker, &step->loop.body, updates);
        updates->count = outside;
        PACK_EACH (carry, step->loop.carries) {
            if (carry->cell && carry->cell->session)
                PACK_APPEND(checker->arena, *updates, (struct update){carry->self.value, carry});
        }
    }
}

static void check_options(struct pack_workflow_checker *checker, const struct pack_cell *cell)
{
    const struct pack_node *options = pack_node_get(cell->node, "session");
    const char *unsupported = NULL;
    if (pack_streq(pack_node_text_at(options, "policy"), "copy_on_write"))
        unsupported = "policy";
    else if (pack_node_get(options, "ttl_seconds"))
        unsupported = "ttl_seconds";
    else if (pack_node_bool(pack_node_get(options, "optimistic_metadata_version"), false))
        unsupported = "optimistic_metadata_version";
    if (options && !cell->session)
        pack_report(checker->sink, &pack_rule_session_options_invalid,
                    pack_node_key(cell->node, "session")->span,
                    "cell `%s` has `session` settings, but its scope is `invocation`",
                    cell->name.text);
    else if (unsupported)
        pack_report(checker->sink, &pack_rule_session_options_invalid,
                    pack_node_span(options, unsupported),
                    "cell `%s` has `%s: %s`, which no runtime implements", cell->name.text,
                    unsupported, pack_node_text_at(options, unsupported));
}

/* Why the runtime could not hand the cell from one invocation to the next, or NULL. */
static const char *why_not_held(struct pack_workflow_checker *checker, const struct pack_cell *cell,
                                const struct pack_alias *alias)
{
    const struct pack_binding *input = pack_map_get(
        &pack_workflow_side(checker, alias->component, PACK_INWARD)->bound, alias->input.text);
    const struct pack_binding *output = pack_map_get(
        &pack_workflow_side(checker, alias->component, PACK_OUTWARD)->bound, alias->output.text);
    if (!input || (alias->output.text && !output))
        return pack_format(checker->arena, "no invoke binds the port `%s` of its alias",
                           input ? alias->output.text : alias->input.text);
    if (pack_workflow_cell(checker, cell)->carry)
        return NULL;
    if (!alias->output.text)
        return pack_format(checker->arena, "its alias on `%s` has no `output`",
                           alias->component_name.text);
    if (input->ref.value && input->ref.value->step)
        return pack_format(checker->arena,
                           "its port `%s` is fed `%s`, which a step computes afresh",
                           alias->input.text, input->ref.name.text);
    return NULL;
}

static void check_kept(struct pack_workflow_checker *checker, const struct pack_cell *cell)
{
    const struct pack_cell_notes *notes = pack_workflow_cell(checker, cell);
    const char *reason = NULL;
    if (cell->group && notes->aliases.count == 0 && !PACK_IS_BLAMED(checker->sink, cell->group))
        reason = "its group has no alias for it";
    else if (!cell->group_name.text && !notes->carry && !cell->advisory &&
             !checker->steps_in_doubt && !pack_node_path(cell->node, "session.continuation"))
        reason = "no loop carries it, no group holds it and it has no `continuation`";
    PACK_EACH (alias, notes->aliases) {
        if (!reason && !PACK_IS_BLAMED(checker->sink, (*alias)))
            reason = why_not_held(checker, cell, *alias);
    }
    if (reason)
        pack_workflow_late(
            checker,
            pack_report_cause(
                checker->sink,
                cell->group ? pack_cause_in(checker->sink, "kept", cell->group) : NULL,
                &pack_rule_session_not_kept, cell->name.span,
                "cell `%s` is to last for a session, but %s", cell->name.text, reason),
            PACK_NOTE);
}

static const char *continuation_cell_fault(struct pack_workflow_checker *checker,
                                           const struct pack_cell *cell)
{
    const struct pack_input *max = pack_map_get(&checker->program->input_index, cell->max.text);
    if (cell->advisory || !pack_streq(pack_node_text_at(cell->node, "management"), "runtime") ||
        !pack_streq(pack_node_text_at(cell->node, "release_boundary"), "session"))
        return "must be semantic, with `management: runtime` and `release_boundary: session`";
    if (pack_workflow_cell(checker, cell)->carry)
        return "must not be carried by a loop";
    if (cell->recurrence == PACK_RECUR_INVARIANT || cell->axis != cell->contract.type.rank - 1)
        return "must be `bounded` or `growing` on its last axis";
    if (max ? !max->required && !max->fallback
            : pack_program_blame(checker->program, checker->sink, cell->max.text))
        return "must have as its `max` a required input, or one with a default";
    return NULL;
}

static const char *continuation_link_fault(const struct pack_sink *sink,
                                           const struct pack_program *program,
                                           const struct pack_cell *cell,
                                           const struct pack_node *continuation)
{
    const struct pack_type *type = &cell->contract.type;
    const struct pack_input *prompt =
        pack_map_get(&program->input_index, pack_node_text_at(continuation, "prompt_input"));
    const struct pack_output *tokens =
        pack_map_get(&program->output_index, pack_node_text_at(continuation, "tokens_output"));
    if (!prompt ||
        (!PACK_IS_BLAMED(sink, prompt) && !PACK_IS_BLAMED(sink, &prompt->contract) &&
         (!pack_streq(prompt->role.text, "prompt_tokens") ||
          prompt->contract.type.dtype != type->dtype || prompt->contract.type.rank != type->rank)))
        return "must have as its `prompt_input` a `prompt_tokens` input of its own dtype and rank";
    if (!tokens ||
        (!PACK_IS_BLAMED(sink, tokens) && !PACK_IS_BLAMED(sink, &tokens->contract) &&
         (!pack_streq(tokens->role.text, "tokens") || tokens->contract.type.dtype != type->dtype)))
        return "must have as its `tokens_output` a `tokens` output of its own dtype";
    return NULL;
}

static void check_continuation(struct pack_workflow_checker *checker, const struct pack_cell *cell,
                               const struct pack_node *continuation, bool is_first)
{
    const struct pack_input *max = pack_map_get(&checker->program->input_index, cell->max.text);
    const char *fault =
        is_first ? continuation_cell_fault(checker, cell) : "must be the only one that does";
    fault = fault ? fault
                  : continuation_link_fault(checker->sink, checker->program, cell, continuation);
    if (fault)
        pack_report(checker->sink, &pack_rule_session_continuation,
                    pack_node_key(pack_node_get(cell->node, "session"), "continuation")->span,
                    "cell `%s` continues the prompt, so it %s", cell->name.text, fault);
    else if (max)
        pack_check_workflow_control_ref(checker, &(struct pack_ref){cell->max, max->self.value},
                                        PACK_CONTROL_COUNT, &pack_rule_session_continuation,
                                        "the `max` of a continuation");
}

void pack_check_workflow_sessions(struct pack_workflow_checker *checker)
{
    bool has_session = false, has_continuation = false;
    PACK_EACH (cell, checker->program->cells) {
        const struct pack_node *continuation = pack_node_path(cell->node, "session.continuation");
        has_session = has_session || cell->session;
        if (PACK_IS_BLAMED(checker->sink, cell))
            continue;
        check_options(checker, cell);
        if (!cell->session || PACK_IS_BLAMED(checker->sink, &cell->contract))
            continue;
        check_kept(checker, cell);
        if (continuation)
            check_continuation(checker, cell, continuation, !has_continuation);
        has_continuation = has_continuation || continuation;
    }
    if (has_session)
        find_all_updates(checker, &checker->program->steps, &(struct updates){0});
}
