/* Caches and recurrent states, as the pack's own runtime allocates them. */
#include "infer/program/machine.h"

/* A key is not behind a size that the graph's port states too. */
static struct pack_num size_on(struct pack_dry_machine *machine, const struct pack_state *state,
                               int axis)
{
    const struct pack_size *size = &state->sizes[axis];
    bool is_declared = size->value >= 0 && state->taken.rank == state->rank &&
                       pack_type_extent(&state->taken, axis) == size->value;
    struct pack_num number = is_declared ? PACK_NUM(size->value) : pack_dry_stated(machine, size);
    return axis == state->batch_axis ? pack_num_mul(machine->arena, number, machine->rows) : number;
}

/* A buffer has its full length from the start, and any other cache is as long as what it holds. */
static struct pack_num length_of(struct pack_dry_machine *machine, const struct pack_state *state,
                                 struct pack_num positions)
{
    const struct pack_dry_request *request = &machine->result.request;
    if (state->shared != request->flips_sharing || state->kind == PACK_STATE_STATIC_CACHE)
        positions = PACK_NUM(request->capacity);
    if (state->window.value >= 0 && pack_num_less(PACK_NUM(state->window.value), positions))
        return pack_dry_stated(machine, &state->window);
    return positions;
}

struct pack_dry_tensor pack_dry_allocate(struct pack_dry_machine *machine,
                                         const struct pack_state *state, struct pack_num positions)
{
    if (state->rank > PACK_MAX_GRAPH_RANK)
        return PACK_DRY_UNKNOWN;
    struct pack_num *dims = PACK_NEW_ARRAY(machine->arena, struct pack_num, (size_t)state->rank);
    for (int axis = 0; axis < state->rank; axis++) {
        dims[axis] = size_on(machine, state, axis);
        if (axis == state->sequence_axis && !dims[axis].origin)
            dims[axis] = length_of(machine, state, positions);
    }
    return (struct pack_dry_tensor){.dtype = state->dtype, .rank = state->rank, .dims = dims};
}
