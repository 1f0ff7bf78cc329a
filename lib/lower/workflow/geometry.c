/* The geometry that a metadata document states: the sizes in `model`, and a state for each alias.
 */
#include "lower/workflow/lowering.h"
#include "program/ports.h"

/* `type`, with what only `other` says. */
static struct pack_type completed(struct pack_arena *arena, struct pack_type type,
                                  const struct pack_type *other)
{
    const struct pack_type *shape = type.rank == PACK_UNKNOWN ? other : &type;
    struct pack_type whole = {type.dtype ? type.dtype : other->dtype, shape->rank, NULL};
    if (whole.rank == PACK_UNKNOWN)
        return whole;
    whole.dims = PACK_NEW_ARRAY(arena, struct pack_dim, (size_t)whole.rank);
    for (int axis = 0; axis < whole.rank; axis++) {
        whole.dims[axis].size = pack_type_extent(shape, axis);
        if (whole.dims[axis].size == PACK_UNKNOWN && other->rank == whole.rank)
            whole.dims[axis].size = pack_type_extent(other, axis);
    }
    return whole;
}

static int heads_axis_of(const struct pack_group *group, const struct pack_alias *alias, int rank)
{
    bool is_plain = rank == 4 && !group->broken && pack_is_one_of(alias->role.text, "key value") &&
                    pack_is_one_of(group->kind.text, "full_attention sliding_attention") &&
                    pack_group_axis(group, 's') == group->sequence_axis;
    return is_plain ? pack_group_axis(group, 'n') : PACK_UNKNOWN;
}

static void add_state(struct pack_arena *arena, struct pack_geometry *geometry,
                      const struct pack_group *group, const struct pack_alias *alias)
{
    const struct pack_stage *stage = alias->component;
    const struct pack_graph *graph = stage ? stage->graph : NULL;
    const struct pack_graph_port *port = pack_graph_port(graph, PACK_INWARD, alias->input.text);
    const struct pack_port *declared =
        stage ? pack_stage_declared(stage, PACK_INWARD, alias->input.text) : NULL;
    struct pack_type taken = port ? port->type : PACK_TYPE_UNKNOWN;
    if (declared)
        taken = completed(arena, taken, &declared->contract.type);
    struct pack_type type = completed(arena, taken, &alias->cell->contract.type);
    int rank = type.rank == PACK_UNKNOWN ? 0 : type.rank;
    int64_t rows = pack_contract_row_axis(&alias->cell->contract);
    struct pack_state *state = PACK_PUSH(arena, geometry->states);
    *state = (struct pack_state){
        .kind = pack_group_state_kind(group),
        .graph = graph,
        .taken = taken,
        .group = group,
        .alias = alias,
        .input = alias->input,
        .output = alias->output,
        .layer = alias->layer,
        .dtype = type.dtype,
        .rank = type.rank,
        .sizes = PACK_NEW_ARRAY(arena, struct pack_size, (size_t)rank),
        .batch_axis = rows >= 0 && rows < rank ? (int)rows : 0,
        .sequence_axis = group->sequence_axis < rank ? (int)group->sequence_axis : PACK_UNKNOWN,
        .heads_axis = heads_axis_of(group, alias, taken.rank),
        .window = PACK_SIZE(PACK_UNKNOWN),
    };
    for (int axis = 0; axis < rank; axis++)
        state->sizes[axis] = PACK_SIZE(pack_type_extent(&type, axis));
}

static struct pack_size size_at(const struct pack_node *root, const char *path)
{
    const struct pack_node *node = pack_node_path(root, path);
    return pack_node_int(node, 0) > 0 && !node->rejected
               ? (struct pack_size){node->integer, path, .span = node->span}
               : PACK_SIZE(PACK_UNKNOWN);
}

void pack_lower_geometry(struct pack_program *program)
{
    const struct pack_node *root = program->metadata->root;
    struct pack_geometry *geometry = pack_geometry_create(program->arena);
    geometry->heads = size_at(root, "model.attention.num_kv_heads");
    geometry->head_size = size_at(root, "model.attention.head_dim");
    geometry->vocabulary = size_at(root, "model.vocab_size");
    geometry->context = size_at(root, "model.max_sequence_length");
    PACK_EACH (group, program->groups) {
        PACK_EACH (alias, group->aliases) {
            if (alias->cell)
                add_state(program->arena, geometry, group, alias);
        }
    }
    program->geometry = geometry;
}
