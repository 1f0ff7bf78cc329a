/* Groups that a graph writes by index: their capacity, and the ports that steer the writes. */
#include <inttypes.h>

#include "check/workflow/claims.h"

#include "diag/rules/group.def"

static void check_capacity(struct pack_workflow_checker *checker, struct pack_name name)
{
    const struct pack_input *input = pack_map_get(&checker->program->input_index, name.text);
    const struct pack_cell *cell = pack_map_get(&checker->program->cell_index, name.text);
    if (input || cell) {
        const struct pack_site *site =
            pack_site_of(checker, input ? &input->contract : &cell->contract,
                         input ? "input" : "cell", name.text);
        pack_check_workflow_control(checker, &site->claims, name, PACK_CONTROL_COUNT,
                                    &pack_rule_group_length_type, "a `capacity`");
    } else if (pack_program_blame(checker->program, checker->sink, name.text)) {
        pack_report(checker->sink, &pack_rule_group_scatter, name.span,
                    "the capacity `%s` is neither an input nor a cell", name.text);
    }
}

/* `needs_role` limits the components that must be listed to those with a key or a value. */
static void check_scatter_ports(struct pack_workflow_checker *checker,
                                const struct pack_group *group, const struct pack_pairs *ports,
                                const char *field, bool needs_role)
{
    struct pack_map listed = {0};
    bool resolved = true;
    PACK_EACH (pair, *ports) {
        const struct pack_stage *stage =
            pack_program_require_component(checker->program, checker->sink, pair->key);
        pack_map_add(checker->arena, &listed, pair->key.text);
        resolved = resolved && stage;
    }
    PACK_EACH (alias, group->aliases) {
        if (resolved && alias->component &&
            (!needs_role || pack_is_one_of(alias->role.text, "key value")) &&
            pack_map_add(checker->arena, &listed, alias->component_name.text))
            pack_report(checker->sink, &pack_rule_group_scatter, group->update.span,
                        "group `%s` binds the component `%s`, which `%s` does not list",
                        group->name.text, alias->component_name.text, field);
    }
}

/* The type of a buffer's port: the graph's, else the declared one. NULL if neither is known. */
static const struct pack_type *buffer_type(const struct pack_sink *sink,
                                           const struct pack_alias *alias)
{
    if (PACK_IS_BLAMED(sink, alias) || !alias->component)
        return NULL;
    const struct pack_graph_port *actual =
        pack_graph_port(alias->component->graph, PACK_INWARD, alias->input.text);
    const struct pack_port *declared =
        pack_stage_declared(alias->component, PACK_INWARD, alias->input.text);
    return actual ? &actual->type : declared ? &declared->contract.type : NULL;
}

/* A run requires each buffer to be exactly as long as the capacity. */
static void check_buffers(struct pack_workflow_checker *checker, const struct pack_group *group)
{
    const struct pack_node *literal =
        pack_workflow_literal(checker->sink, pack_map_get(&checker->values, group->capacity.text));
    int64_t capacity = pack_node_int(literal, PACK_UNKNOWN);
    if (capacity == PACK_UNKNOWN || group->sequence_axis < 0)
        return;
    PACK_EACH (alias, group->aliases) {
        const struct pack_type *type = buffer_type(checker->sink, alias);
        if (!type || group->sequence_axis >= type->rank)
            continue;
        int64_t slots = pack_type_extent(type, (int)group->sequence_axis);
        if (slots == PACK_UNKNOWN || slots == capacity)
            continue;
        struct pack_diag *diag =
            pack_report(checker->sink, &pack_rule_group_capacity, literal->span,
                        "group `%s` has a capacity of %" PRId64
                        ", but input `%s` of `%s` is %s, with %" PRId64 " on the sequence axis",
                        group->name.text, capacity, alias->input.text, alias->component_name.text,
                        pack_type_format(checker->arena, type), slots);
        pack_diag_relate(checker->sink, diag, pack_node_span(group->node, "sequence_axis"),
                         "the axis");
        return;
    }
}

void pack_check_workflow_scatter(struct pack_workflow_checker *checker,
                                 const struct pack_group *group)
{
    if (!group->logical_lengths.text)
        pack_report(checker->sink, &pack_rule_group_scatter, group->update.span,
                    "group `%s` is updated by `indexed_scatter`, so it needs `logical_lengths`",
                    group->name.text);
    pack_check_workflow_length_cell(checker, group->write_indices, "write_indices");
    check_capacity(checker, group->capacity);
    if (checker->typing->conflicts.count == 0)
        check_buffers(checker, group);
    check_scatter_ports(checker, group, &group->write_indices_ports, "write_indices_ports", false);
    check_scatter_ports(checker, group, &group->kv_length_ports, "kv_length_ports", true);
}
