/* Speculative decoding: the ports and weights through which guesses are made and verified. */
#include "check/speculation/proposal.h"

const struct pack_port *pack_proposal_port(const struct pack_proposal *proposal,
                                           const struct pack_stage *stage, enum pack_direction side,
                                           const struct pack_node *map, const char *key)
{
    return pack_declaration_require_port(proposal->check, &pack_rule_speculative_port_invalid,
                                         stage, side, pack_node_name_at(map, key),
                                         pack_format(proposal->check->arena, "`%s`", key));
}

bool pack_proposal_owns(const struct pack_proposal *proposal, const struct pack_node *reference,
                        const char *key, const struct pack_stage *owner)
{
    struct pack_name name = pack_node_name_at(reference, "component");
    if (pack_streq(name.text, owner->name.text))
        return true;
    if (reference)
        pack_report(proposal->check->sink, &pack_rule_speculative_port_invalid, name.span,
                    "`%s` names component `%s`, but must name the %s `%s`", key, name.text,
                    owner == proposal->target ? "target" : "proposer", owner->name.text);
    return false;
}

const struct pack_port *pack_proposal_output(const struct pack_proposal *proposal,
                                             const struct pack_node *reference, const char *key,
                                             const struct pack_stage *owner)
{
    return pack_proposal_owns(proposal, reference, key, owner)
               ? pack_proposal_port(proposal, owner, PACK_OUTWARD, reference, "output")
               : NULL;
}

static void check_output_of(const struct pack_proposal *proposal, const struct pack_node *map,
                            const char *key, const struct pack_stage *owner)
{
    pack_proposal_output(proposal, pack_node_get(map, key), key, owner);
}

/* Only readers of the current dialect look these names up as they load. */
static void report_unknown(const struct pack_proposal *proposal, struct pack_name name,
                           const char *user, const char *kind, const struct pack_node *declared)
{
    struct pack_diag *diag = pack_declaration_unknown(
        proposal->check, &pack_rule_speculative_unknown_name, name, user, kind, declared);
    if (diag)
        diag->severity = pack_metadata_late_severity(proposal->check->program->metadata);
}

static bool may_hold(const struct pack_stage *stage, const char *initializer)
{
    return !stage || !stage->graph || pack_graph_initializer(stage->graph, initializer);
}

void pack_proposal_initializer(const struct pack_proposal *proposal, const struct pack_stage *owner,
                               const struct pack_node *reference, const char *key, const char *user)
{
    struct pack_arena *arena = proposal->check->arena;
    struct pack_name name = pack_node_name_at(reference, key);
    if (name.text && !may_hold(owner, name.text))
        report_unknown(proposal, name, pack_format(arena, "`%s`", user),
                       pack_format(arena, "an initializer of `%s`", owner->name.text), NULL);
}

static void check_recurrent(const struct pack_proposal *proposal, const struct pack_node *recurrent)
{
    struct pack_check *check = proposal->check;
    struct pack_map aliases = {0}, seen = {0};
    bool in_doubt = !pack_declaration_is_intact(check->program->workflow);
    PACK_EACH_ITEM (name, pack_node_get(proposal->section, "rollback_state"))
        in_doubt |= !pack_map_get(&check->program->cell_index, name->text);
    PACK_EACH (group, check->program->groups) {
        PACK_EACH (alias, group->aliases) {
            in_doubt =
                in_doubt || PACK_IS_BLAMED(check->sink, alias) || !alias->component || !alias->cell;
            if (alias->component == proposal->proposer && !alias->read_only)
                pack_map_put(check->arena, &aliases, alias->cell_name.text, alias);
        }
    }
    PACK_EACH_ITEM (entry, recurrent) {
        struct pack_name state = pack_node_name_at(entry, "state");
        const struct pack_alias *alias = pack_map_get(&aliases, state.text);
        bool has_ports =
            pack_proposal_port(proposal, proposal->proposer, PACK_INWARD, entry, "input");
        has_ports &=
            pack_proposal_port(proposal, proposal->proposer, PACK_OUTWARD, entry, "output") != NULL;
        if (!pack_program_require_cell(check->program, check->sink, state) || in_doubt)
            continue;
        bool is_aliased = alias &&
                          pack_streq(alias->input.text, pack_node_text_at(entry, "input")) &&
                          pack_streq(alias->output.text, pack_node_text_at(entry, "output"));
        const char *fault = !pack_map_add(check->arena, &seen, state.text) ? "is listed twice"
                            : !pack_map_get(&proposal->rolled_back, state.text)
                                ? "is not in `rollback_state`"
                            : has_ports && !is_aliased
                                ? "has no `read_write` alias on the proposer with these two ports"
                                : NULL;
        if (fault)
            pack_report(check->sink, &pack_rule_speculative_chain_invalid, state.span,
                        "recurrent cell `%s` %s", state.text, fault);
    }
}

static void check_folded_carry(const struct pack_proposal *proposal, bool has_embedding_port)
{
    struct pack_sink *sink = proposal->check->sink;
    const struct pack_node *execution = proposal->execution;
    const struct pack_node *embedding = pack_node_get(execution, "token_embedding");
    struct pack_span span = pack_node_key_span(execution, "folded_carry_output");
    struct pack_name context =
        pack_node_name(pack_node_path(proposal->section, "port_bindings.target_hidden_context"));
    const char *port = pack_node_text_at(execution, "token_embedding_input");
    pack_proposal_port(proposal, proposal->proposer, PACK_OUTWARD, execution,
                       "folded_carry_output");
    if (has_embedding_port && !pack_streq(context.text, port))
        pack_report(sink, &pack_rule_speculative_chain_invalid, context.text ? context.span : span,
                    "with a folded carry, `port_bindings.target_hidden_context` must be the "
                    "embedding port `%s`",
                    port);
    if (!pack_node_get(execution, "folded_carry_seed"))
        pack_report(sink, &pack_rule_speculative_chain_invalid, span,
                    "a folded carry needs `folded_carry_seed`");
    check_output_of(proposal, execution, "folded_carry_seed", proposal->target);
    if (!embedding)
        pack_report(sink, &pack_rule_speculative_chain_invalid, span,
                    "a folded carry needs `token_embedding`");
    else if (pack_proposal_owns(proposal, embedding, "token_embedding", proposal->target) &&
             (proposal->target->implementation != PACK_IMPL_ONNX ||
              pack_is_blank(pack_node_text_at(embedding, "table"))))
        pack_report(sink, &pack_rule_speculative_chain_invalid,
                    pack_node_key_span(embedding, "table"),
                    "`token_embedding` must name a `table` in the graph of an `onnx` target");
}

static void check_chain(const struct pack_proposal *proposal)
{
    const struct pack_node *execution = proposal->execution,
                           *recurrent = pack_node_get(execution, "recurrent");
    bool has_port = pack_proposal_port(proposal, proposal->proposer, PACK_INWARD, execution,
                                       "token_embedding_input");
    pack_proposal_port(proposal, proposal->proposer, PACK_OUTWARD, execution, "logits_output");
    check_recurrent(proposal, recurrent);
    if (pack_node_get(execution, "folded_carry_output"))
        check_folded_carry(proposal, has_port);
    else if (!pack_node_list_size(recurrent))
        pack_report(proposal->check->sink, &pack_rule_speculative_chain_invalid,
                    pack_node_key_span(execution, "kind"),
                    "a `chained` proposal needs `recurrent` state or a `folded_carry_output`");
}

static void check_verification(const struct pack_proposal *proposal,
                               const struct pack_node *verification)
{
    struct pack_check *check = proposal->check;
    const struct pack_node *probabilities = pack_node_get(verification, "probabilities");
    const struct pack_node *path = pack_node_get(verification, "accepted_path");
    const struct pack_node *value = pack_node_get(path, "value");
    struct pack_name binding = pack_node_name_at(path, "binding");
    check_output_of(proposal, verification, "target_output", proposal->target);
    check_output_of(proposal, probabilities, "target", proposal->target);
    check_output_of(proposal, probabilities, "proposal", proposal->proposer);
    if (binding.text && pack_is_blank(binding.text))
        pack_report(check->sink, &pack_rule_speculative_invalid, binding.span,
                    "`accepted_path` has a blank `binding`");
    pack_proposal_port(proposal,
                       pack_program_require_component(check->program, check->sink,
                                                      pack_node_name_at(value, "component")),
                       PACK_OUTWARD, value, "output");
}

/* Older readers do not look these up, so a port of the graph will do as well as a declared one. */
static void check_named_port(const struct pack_proposal *proposal, const struct pack_stage *stage,
                             const struct pack_node *key, const struct pack_node *port)
{
    struct pack_check *check = proposal->check;
    if (!pack_declaration_is_faulty(check, stage))
        pack_require_port(check, &pack_rule_speculative_unknown_name, stage, pack_node_name(port),
                          pack_format(check->arena, "`%s` names", key->text));
}

static void check_named_ports(const struct pack_proposal *proposal)
{
    const struct pack_node *execution = proposal->execution;
    PACK_EACH_ENTRY (key, port, pack_node_get(proposal->section, "port_bindings")) {
        if (!pack_node_get(execution, "folded_carry_output") ||
            !pack_streq(key->text, "target_hidden_context"))
            check_named_port(proposal, proposal->proposer, key, port);
    }
    PACK_EACH_ENTRY (name, value, pack_node_get(proposal->section, "target_port_bindings"))
        check_named_port(proposal, proposal->target, name, value);
}

static void check_shared_weight(const struct pack_proposal *proposal,
                                const struct pack_node *weight)
{
    struct pack_check *check = proposal->check;
    if (!weight->text)
        pack_proposal_initializer(
            proposal,
            pack_program_require_component(check->program, check->sink,
                                           pack_node_name_at(weight, "component")),
            weight, "initializer", "shared_weights");
    else if (!may_hold(proposal->target, weight->text) &&
             !may_hold(proposal->proposer, weight->text))
        report_unknown(proposal, pack_node_name(weight), "`shared_weights`",
                       "an initializer of the proposer or the target", NULL);
}

static void check_tree(const struct pack_proposal *proposal)
{
    pack_proposal_port(proposal, proposal->proposer, PACK_OUTWARD, proposal->execution,
                       "candidate_tokens");
    pack_proposal_port(proposal, proposal->proposer, PACK_OUTWARD,
                       pack_node_get(proposal->execution, "topology"), "output");
}

static void check_mtp_state(const struct pack_proposal *proposal)
{
    struct pack_sink *sink = proposal->check->sink;
    const struct pack_rule *rule = &pack_rule_speculative_method_invalid;
    const struct pack_node *state = pack_node_get(proposal->execution, "state");
    const struct pack_node *output = pack_node_get(proposal->execution, "state_output");
    const struct pack_node *recurrent = pack_node_get(state, "recurrent");
    bool outlasts = pack_streq(pack_node_text_at(state, "kind"), "accepted_prefix");
    if (output && !outlasts)
        pack_report(sink, rule, output->span,
                    "with a `state_output`, `state` must be of the kind `accepted_prefix`");
    else if (outlasts && !pack_node_list_size(recurrent))
        pack_report(sink, rule, state->span,
                    "`accepted_prefix` state must list its `recurrent` cells");
    PACK_EACH_ITEM (entry, recurrent) {
        struct pack_name cell = pack_node_name_at(entry, "state");
        if (pack_program_require_cell(proposal->check->program, sink, cell) &&
            !pack_map_get(&proposal->rolled_back, cell.text))
            pack_report(sink, rule, cell.span, "recurrent cell `%s` is not in `rollback_state`",
                        cell.text);
    }
}

static void check_mtp(const struct pack_proposal *proposal)
{
    struct pack_sink *sink = proposal->check->sink;
    const struct pack_node *execution = proposal->execution,
                           *weights = pack_node_get(execution, "weights");
    const struct pack_node *lanes = pack_node_get(execution, "hc_mult"),
                           *width = pack_node_get(execution, "hidden_size");
    check_output_of(proposal, execution, "target_hidden", proposal->target);
    pack_proposal_port(proposal, proposal->proposer, PACK_INWARD, execution, "target_hidden_input");
    pack_proposal_port(proposal, proposal->proposer, PACK_INWARD, execution,
                       "token_embedding_input");
    pack_proposal_port(proposal, proposal->proposer, PACK_OUTWARD, execution, "hidden_output");
    pack_proposal_port(proposal, proposal->proposer, PACK_OUTWARD, execution, "state_output");
    if (pack_node_int(lanes, 1) != 1 &&
        !pack_streq(pack_node_text_at(execution, "hidden_layout"), "bshc"))
        pack_report(sink, &pack_rule_speculative_method_invalid, lanes->span,
                    "`hc_mult` is %s, but only the `hidden_layout` `bshc` has lanes", lanes->text);
    if (pack_node_int(width, 1) == 0)
        pack_report(sink, &pack_rule_speculative_method_invalid, width->span, "`hidden_size` is 0");
    PACK_EACH_ENTRY (key, weight, weights) {
        if (pack_proposal_owns(proposal, weight, key->text, proposal->target))
            pack_proposal_initializer(proposal, proposal->target, weight, "initializer", key->text);
    }
    check_mtp_state(proposal);
}

void pack_check_declared_proposal(struct pack_check *check, const struct pack_stage *proposer,
                                  const struct pack_stage *target)
{
    const struct pack_node *section = pack_declared(check, "speculative");
    struct pack_proposal proposal = {check, section, pack_node_get(section, "proposal_execution"),
                                     proposer, .target = target};
    PACK_EACH_ITEM (name, pack_node_get(section, "rollback_state"))
        pack_map_add(check->arena, &proposal.rolled_back, name->text);
    const char *kind = pack_node_text_at(proposal.execution, "kind");
    if (pack_streq(kind, "chained"))
        check_chain(&proposal);
    else if (pack_streq(kind, "mtp"))
        check_mtp(&proposal);
    else if (pack_streq(kind, "candidate_tree"))
        check_tree(&proposal);
    else if (pack_streq(kind, "dflash_flat_block"))
        pack_check_flat_block(&proposal);
    check_verification(&proposal, pack_node_get(section, "verification"));
    check_named_ports(&proposal);
    PACK_EACH_ITEM (weight, pack_node_get(section, "shared_weights"))
        check_shared_weight(&proposal, weight);
}
