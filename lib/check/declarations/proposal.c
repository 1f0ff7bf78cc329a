/* Speculative decoding: the ports and weights through which guesses are made and judged. */
#include "check/declarations/checker.h"

#include "diag/rules/speculative.def"

struct proposal {
    struct pack_declaration_checker *checker;
    const struct pack_node *section, *execution;
    const struct pack_stage *proposer, *target;
};

static bool require_port(const struct proposal *proposal, const struct pack_stage *stage,
                         bool is_output, const struct pack_node *map, const char *key)
{
    return pack_declaration_require_port(proposal->checker, &pack_rule_speculative_port_invalid,
                                         stage, is_output, pack_declaration_field(map, key),
                                         pack_format(proposal->checker->arena, "`%s`", key)) !=
           NULL;
}

static bool require_owner(const struct proposal *proposal, const struct pack_node *reference,
                          const char *key, const struct pack_stage *owner)
{
    struct pack_name name = pack_declaration_field(reference, "component");
    if (pack_streq(name.text, owner->name.text))
        return true;
    if (reference)
        pack_report(proposal->checker->sink, &pack_rule_speculative_port_invalid, name.span,
                    "`%s` names component `%s`, but must name the %s `%s`", key, name.text,
                    owner == proposal->target ? "target" : "proposer", owner->name.text);
    return false;
}

static void check_output_of(const struct proposal *proposal, const struct pack_node *map,
                            const char *key, const struct pack_stage *owner)
{
    if (require_owner(proposal, pack_node_get(map, key), key, owner))
        require_port(proposal, owner, true, pack_node_get(map, key), "output");
}

static void check_recurrent(const struct proposal *proposal, const struct pack_node *recurrent)
{
    struct pack_declaration_checker *checker = proposal->checker;
    const struct pack_node *rollback = pack_node_get(proposal->section, "rollback_state");
    struct pack_map rolled_back = {0}, aliases = {0}, seen = {0};
    bool in_doubt = !pack_declaration_is_intact(checker->program->workflow);
    for (size_t i = 0; i < pack_node_list_size(rollback); i++) {
        pack_map_add(checker->arena, &rolled_back, rollback->items[i]->text);
        in_doubt =
            in_doubt || !pack_map_get(&checker->program->cell_index, rollback->items[i]->text);
    }
    PACK_EACH (group, checker->program->groups) {
        PACK_EACH (alias, group->aliases) {
            in_doubt = in_doubt || PACK_IS_BLAMED(checker->sink, alias) || !alias->component ||
                       !alias->cell;
            if (alias->component == proposal->proposer && !alias->read_only)
                pack_map_put(checker->arena, &aliases, alias->cell_name.text, alias);
        }
    }
    for (size_t i = 0; i < pack_node_list_size(recurrent); i++) {
        const struct pack_node *entry = recurrent->items[i];
        struct pack_name state = pack_declaration_field(entry, "state");
        const struct pack_alias *alias = pack_map_get(&aliases, state.text);
        bool has_ports = require_port(proposal, proposal->proposer, false, entry, "input");
        has_ports = require_port(proposal, proposal->proposer, true, entry, "output") && has_ports;
        if (!pack_program_require_cell(checker->program, checker->sink, state) || in_doubt)
            continue;
        bool is_aliased =
            alias && pack_streq(alias->input.text, pack_declaration_field(entry, "input").text) &&
            pack_streq(alias->output.text, pack_declaration_field(entry, "output").text);
        const char *fault = !pack_map_add(checker->arena, &seen, state.text) ? "is listed twice"
                            : !pack_map_get(&rolled_back, state.text) ? "is not in `rollback_state`"
                            : has_ports && !is_aliased
                                ? "has no `read_write` alias on the proposer with these two ports"
                                : NULL;
        if (fault)
            pack_report(checker->sink, &pack_rule_speculative_chain_invalid, state.span,
                        "recurrent cell `%s` %s", state.text, fault);
    }
}

static void check_folded_carry(const struct proposal *proposal, bool has_embedding_port)
{
    struct pack_sink *sink = proposal->checker->sink;
    const struct pack_node *execution = proposal->execution;
    const struct pack_node *embedding = pack_node_get(execution, "token_embedding");
    struct pack_span span = pack_declaration_key(execution, "folded_carry_output");
    struct pack_name context =
        pack_node_name(pack_node_path(proposal->section, "port_bindings.target_hidden_context"));
    const char *port = pack_declaration_field(execution, "token_embedding_input").text;
    require_port(proposal, proposal->proposer, true, execution, "folded_carry_output");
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
    else if (require_owner(proposal, embedding, "token_embedding", proposal->target) &&
             (proposal->target->implementation != PACK_IMPL_ONNX ||
              pack_is_blank(pack_declaration_field(embedding, "table").text)))
        pack_report(sink, &pack_rule_speculative_chain_invalid,
                    pack_declaration_key(embedding, "table"),
                    "`token_embedding` must name a `table` in the graph of an `onnx` target");
}

static void check_chain(const struct proposal *proposal)
{
    const struct pack_node *execution = proposal->execution,
                           *recurrent = pack_node_get(execution, "recurrent");
    bool has_port =
        require_port(proposal, proposal->proposer, false, execution, "token_embedding_input");
    require_port(proposal, proposal->proposer, true, execution, "logits_output");
    check_recurrent(proposal, recurrent);
    if (pack_node_get(execution, "folded_carry_output"))
        check_folded_carry(proposal, has_port);
    else if (!pack_node_list_size(recurrent))
        pack_report(proposal->checker->sink, &pack_rule_speculative_chain_invalid,
                    pack_declaration_key(execution, "kind"),
                    "a `chained` proposal needs `recurrent` state or a `folded_carry_output`");
}

static void check_verification(const struct proposal *proposal,
                               const struct pack_node *verification)
{
    struct pack_declaration_checker *checker = proposal->checker;
    const struct pack_node *probabilities = pack_node_get(verification, "probabilities");
    const struct pack_node *path = pack_node_get(verification, "accepted_path");
    const struct pack_node *value = pack_node_get(path, "value");
    struct pack_name binding = pack_declaration_field(path, "binding");
    check_output_of(proposal, verification, "target_output", proposal->target);
    check_output_of(proposal, probabilities, "target", proposal->target);
    check_output_of(proposal, probabilities, "proposal", proposal->proposer);
    if (binding.text && pack_is_blank(binding.text))
        pack_report(checker->sink, &pack_rule_speculative_invalid, binding.span,
                    "`accepted_path` has a blank `binding`");
    require_port(proposal,
                 pack_program_require_component(checker->program, checker->sink,
                                                pack_declaration_field(value, "component")),
                 true, value, "output");
}

/* Readers do not look these up, so a port of the graph will do as well as a declared one. */
static void check_named_port(const struct proposal *proposal, const struct pack_stage *stage,
                             const struct pack_node *key, const struct pack_node *port)
{
    struct pack_declaration_checker *checker = proposal->checker;
    const struct pack_graph *graph = stage->graph;
    const char *name = pack_node_text(port);
    if (!name || pack_declaration_is_faulty(checker, stage) ||
        (pack_stage_infers_ports(stage) && !graph) || pack_map_get(&stage->inputs.index, name) ||
        pack_map_get(&stage->outputs.index, name) ||
        (graph && (pack_graph_input(graph, name) || pack_graph_output(graph, name))))
        return;
    pack_declaration_unknown(checker, &pack_rule_speculative_unknown_name, pack_node_name(port),
                             pack_format(checker->arena, "`%s`", key->text),
                             pack_format(checker->arena, "a port of `%s`", stage->name.text),
                             pack_node_path(stage->node, "ports.inputs"));
}

static void check_named_ports(const struct proposal *proposal)
{
    const struct pack_node *execution = proposal->execution;
    const struct pack_node *ours = pack_node_get(proposal->section, "port_bindings");
    const struct pack_node *theirs = pack_node_get(proposal->section, "target_port_bindings");
    for (size_t i = 0; i < pack_node_map_size(ours); i++) {
        if (!pack_node_get(execution, "folded_carry_output") ||
            !pack_streq(ours->keys[i]->text, "target_hidden_context"))
            check_named_port(proposal, proposal->proposer, ours->keys[i], ours->items[i]);
    }
    for (size_t i = 0; i < pack_node_map_size(theirs); i++)
        check_named_port(proposal, proposal->target, theirs->keys[i], theirs->items[i]);
}

static bool may_hold(const struct pack_stage *stage, const char *initializer)
{
    return !stage || !stage->graph || pack_graph_initializer(stage->graph, initializer);
}

static void check_shared_weight(const struct proposal *proposal, const struct pack_node *weight)
{
    struct pack_declaration_checker *checker = proposal->checker;
    struct pack_name name =
        weight->text ? pack_node_name(weight) : pack_declaration_field(weight, "initializer");
    const struct pack_stage *owner = pack_program_require_component(
        checker->program, checker->sink, pack_declaration_field(weight, "component"));
    if (weight->text
            ? may_hold(proposal->target, name.text) || may_hold(proposal->proposer, name.text)
            : may_hold(owner, name.text))
        return;
    pack_declaration_unknown(
        checker, &pack_rule_speculative_unknown_name, name, "`shared_weights`",
        owner ? pack_format(checker->arena, "an initializer of `%s`", owner->name.text)
              : "an initializer of the proposer or the target",
        NULL);
}

void pack_check_declared_proposal(struct pack_declaration_checker *checker,
                                  const struct pack_stage *proposer,
                                  const struct pack_stage *target)
{
    const struct pack_node *section = pack_node_get(checker->root, "speculative");
    const struct pack_node *weights = pack_node_get(section, "shared_weights");
    const struct proposal proposal = {
        checker, section, pack_node_get(section, "proposal_execution"), proposer, target};
    const char *kind = pack_declaration_field(proposal.execution, "kind").text;
    if (pack_streq(kind, "chained"))
        check_chain(&proposal);
    else if (pack_is_one_of(kind, "mtp candidate_tree"))
        pack_not_checked(checker->sink, "the ports of `speculative.proposal_execution`",
                         "the rules of `%s` are not known", kind);
    check_verification(&proposal, pack_node_get(section, "verification"));
    check_named_ports(&proposal);
    for (size_t i = 0; i < pack_node_list_size(weights); i++)
        check_shared_weight(&proposal, weights->items[i]);
}
