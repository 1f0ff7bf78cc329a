/* `dflash_flat_block`: a proposer that guesses a whole block from the target's hidden states. */
#include <inttypes.h>

#include "base/number.h"
#include "check/speculation/proposal.h"

#define FLOATS "float32 float16 bfloat16"

/* The ports of the proposer that the section names, and the types that they must have. */
static const struct {
    const char *map, *key, *dtypes;
    int rank;
    enum pack_direction side;
} ports[] = {
    {"conditioning", "proposer_input", FLOATS, 3, PACK_INWARD},
    {"block", "noise_embeddings_input", FLOATS, 3, PACK_INWARD},
    {"block", "masked_positions_input", "bool", 2, PACK_INWARD},
    {"block", "position_ids_input", "int64", 2, PACK_INWARD},
    {"block", "attention_mask_input", "bool int64", 2, PACK_INWARD},
    {"shared_weights.output_projection", "proposer_input", FLOATS, 2, PACK_INWARD},
    {"outputs", "candidate_tokens", "int64", 2, PACK_OUTWARD},
    {"outputs", "proposal_probabilities", FLOATS, 3, PACK_OUTWARD},
    {"structure.selector", "selected_tokens_output", "int64", 2, PACK_OUTWARD},
    {"structure.selector", "candidate_ids_output", "int64", 3, PACK_OUTWARD},
    {"structure.selector", "conditional_probabilities_output", FLOATS, 3, PACK_OUTWARD},
};

/* Numbers that the format has fields for, but only one value of. */
static const struct {
    const char *path;
    int64_t value;
} constants[] = {
    {"conditioning.combination.axis", 2},
    {"block.anchor_position", 0},
    {"block.first_candidate_position", 1},
};

#define REFUSE(proposal, span, ...)                                                                \
    pack_report((proposal)->check->sink, &pack_rule_speculative_method_invalid, span, __VA_ARGS__)

static bool require_type(const struct pack_proposal *proposal, const struct pack_port *port,
                         struct pack_span use, const char *dtypes, int rank)
{
    if (!port || PACK_IS_BLAMED(proposal->check->sink, &port->contract))
        return false;
    const struct pack_type *type = &port->contract.type;
    if (type->rank == rank && pack_is_one_of(pack_dtype_name(type->dtype), dtypes))
        return true;
    REFUSE(proposal, use, "port `%s` is %s, but here it must have rank %d and one of the types: %s",
           port->name.text, pack_type_format(proposal->check->arena, type), rank, dtypes);
    return false;
}

static void check_ports(const struct pack_proposal *proposal)
{
    for (size_t i = 0; i < PACK_COUNT_OF(ports); i++) {
        const struct pack_node *map = pack_node_path(proposal->execution, ports[i].map);
        require_type(
            proposal,
            pack_proposal_port(proposal, proposal->proposer, ports[i].side, map, ports[i].key),
            pack_node_name_at(map, ports[i].key).span, ports[i].dtypes, ports[i].rank);
    }
    const struct pack_node *logits = pack_node_path(proposal->execution, "outputs.verifier_logits");
    require_type(proposal,
                 pack_proposal_output(proposal, logits, "verifier_logits", proposal->target),
                 logits->span, FLOATS, 3);
}

static void check_settings(const struct pack_proposal *proposal)
{
    const struct pack_node *execution = proposal->execution;
    for (size_t i = 0; i < PACK_COUNT_OF(constants); i++) {
        const struct pack_node *node = pack_node_path(execution, constants[i].path);
        if (pack_node_int(node, PACK_UNKNOWN) != constants[i].value)
            REFUSE(proposal, node->span, "`%s` is %s, but must be %" PRId64, constants[i].path,
                   node->text, constants[i].value);
    }
    struct pack_name version = pack_node_name_at(execution, "version");
    const struct pack_node *selector = pack_node_path(execution, "structure.selector");
    const struct pack_node *probabilities =
        pack_node_path(execution, "outputs.proposal_probabilities");
    if (!pack_streq(version.text, selector ? "2" : "1"))
        REFUSE(proposal, version.span,
               "the `version` is `%s`, but that of this `structure` is `%s`", version.text,
               selector ? "2" : "1");
    else if (selector && probabilities)
        REFUSE(proposal, probabilities->span,
               "the selector gives the probabilities, so there can be no `proposal_probabilities`");
}

/* The width of one source's features; PACK_UNKNOWN if it is open or at fault. */
static int64_t check_source(const struct pack_proposal *proposal, const struct pack_node *source,
                            struct pack_map *seen)
{
    const struct pack_port *port =
        pack_proposal_output(proposal, source, "sources", proposal->target);
    if (!require_type(proposal, port, source->span, FLOATS, 3))
        return PACK_UNKNOWN;
    if (!pack_map_add(proposal->check->arena, seen, port->name.text))
        REFUSE(proposal, source->span, "`%s` is a source twice", port->name.text);
    else if (!pack_streq(pack_pairs_get(&proposal->target->roles, port->name.text),
                         "hidden_states"))
        REFUSE(proposal, source->span, "the source `%s` does not have the role `hidden_states`",
               port->name.text);
    else
        return pack_type_extent(&port->contract.type, 2);
    return PACK_UNKNOWN;
}

static void check_conditioning(const struct pack_proposal *proposal,
                               const struct pack_node *conditioning)
{
    struct pack_map seen = {0};
    int64_t total = 0;
    bool is_fixed = true;
    PACK_EACH_ITEM (source, pack_node_get(conditioning, "sources")) {
        int64_t width = check_source(proposal, source, &seen);
        is_fixed = is_fixed && width != PACK_UNKNOWN && pack_add_fits(total, width, &total);
    }
    struct pack_name name = pack_node_name_at(conditioning, "proposer_input");
    const struct pack_port *input = pack_map_get(&proposal->proposer->inputs.index, name.text);
    int64_t taken = input && input->contract.type.rank == 3
                        ? pack_type_extent(&input->contract.type, 2)
                        : PACK_UNKNOWN;
    if (is_fixed && taken != PACK_UNKNOWN && taken != total)
        REFUSE(proposal, name.span,
               "the sources have %" PRId64 " features in all, but `%s` takes %" PRId64, total,
               name.text, taken);
}

static void check_weight(const struct pack_proposal *proposal, const char *path, const char *key)
{
    const struct pack_node *reference = pack_node_path(proposal->execution, path);
    struct pack_name name = pack_node_name_at(reference, key);
    if (!pack_proposal_owns(proposal, reference, path, proposal->target))
        return;
    pack_proposal_initializer(proposal, proposal->target, reference, key, path);
    PACK_EACH_ITEM (item, pack_node_get(proposal->section, "shared_weights")) {
        if (pack_streq(pack_node_text_at(item, "initializer"), name.text))
            return;
    }
    if (pack_program_blame(proposal->check->program, proposal->check->sink, name.text))
        REFUSE(proposal, name.span,
               "`%s` is borrowed from the target, so `speculative.shared_weights` must list it",
               name.text);
}

static void check_prefix_state(const struct pack_proposal *proposal, const struct pack_node *key,
                               const struct pack_node *entry)
{
    const struct pack_program *program = proposal->check->program;
    struct pack_sink *sink = proposal->check->sink;
    const struct pack_cell *cell = pack_program_require_cell(program, sink, pack_node_name(key));
    const struct pack_node *source = pack_node_get(entry, "source"),
                           *axis = pack_node_get(entry, "axis");
    const struct pack_port *port = pack_proposal_port(
        proposal,
        pack_program_require_component(program, sink, pack_node_name_at(source, "component")),
        PACK_OUTWARD, source, "output");
    if (!cell || !port || PACK_IS_BLAMED(sink, cell) || PACK_IS_BLAMED(sink, &cell->contract) ||
        (cell->group_name.text && !cell->group))
        return;
    int rank = cell->contract.type.rank + (axis != NULL);
    if (!cell->group)
        REFUSE(proposal, key->span,
               "cell `%s` follows the accepted tokens, so it needs a `service_group`", key->text);
    else if ((cell->group->sequence_axis == PACK_UNKNOWN) != (axis != NULL))
        REFUSE(proposal, key->span,
               "the group of cell `%s` has %s `sequence_axis`, so the kind here is `%s`", key->text,
               axis ? "a" : "no", axis ? "sequence" : "prefix_snapshots");
    else if (axis &&
             !pack_node_bool(pack_node_path(cell->group->node, "capabilities.snapshot"), false))
        REFUSE(proposal, key->span,
               "cell `%s` is restored from a copy, so its group needs `snapshot: true`", key->text);
    else if (require_type(proposal, port, source->span, pack_dtype_name(cell->contract.type.dtype),
                          rank) &&
             axis && pack_node_real(axis, -1) >= rank)
        REFUSE(proposal, axis->span, "the copies of cell `%s` are on axis %s, but `%s` has rank %d",
               key->text, axis->text, port->name.text, rank);
}

static void check_state(const struct pack_proposal *proposal)
{
    const struct pack_program *program = proposal->check->program;
    struct pack_sink *sink = proposal->check->sink;
    const struct pack_node *states = pack_node_get(proposal->execution, "accepted_prefix_state");
    const struct pack_node *listed = pack_node_get(proposal->section, "rollback_state");
    PACK_EACH_ENTRY (key, entry, states)
        check_prefix_state(proposal, key, entry);
    PACK_EACH_ITEM (name, pack_node_get(proposal->execution, "draft_private_state"))
        pack_program_require_cell(program, sink, pack_node_name(name));
    PACK_EACH (cell, program->cells) {
        const char *name = cell->name.text;
        bool follows = pack_node_get(states, name),
             rolls_back = pack_map_get(&proposal->rolled_back, name);
        if (follows != rolls_back)
            REFUSE(proposal, follows || !listed ? pack_node_key_span(states, name) : listed->span,
                   "cell `%s` must be in both `accepted_prefix_state` and `rollback_state`, or in "
                   "neither",
                   name);
    }
}

void pack_check_flat_block(const struct pack_proposal *proposal)
{
    check_settings(proposal);
    check_ports(proposal);
    check_conditioning(proposal, pack_node_get(proposal->execution, "conditioning"));
    check_weight(proposal, "shared_weights.input_embedding", "table");
    check_weight(proposal, "shared_weights.output_projection", "initializer");
    check_state(proposal);
}
