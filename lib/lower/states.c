#include "lower/states.h"

enum {
    CACHE_RANK = 4,
    COMBINED_CACHE_RANK = 5,
};

static void settle(struct pack_state *state, int axis, struct pack_size size)
{
    if (axis < state->rank && state->sizes[axis].value == PACK_UNKNOWN)
        state->sizes[axis] = size;
}

static int count_open_axes(const struct pack_state *state, int *out_last)
{
    int count = 0;
    for (int axis = 0; axis < state->rank; axis++) {
        if (state->sizes[axis].value == PACK_UNKNOWN) {
            *out_last = axis;
            count++;
        }
    }
    return count;
}

static void settle_cache(const struct pack_geometry *geometry, struct pack_state *state,
                         bool sequence_first)
{
    int batch = state->batch_axis, last = PACK_UNKNOWN;
    int open = count_open_axes(state, &last);
    int usual = sequence_first ? batch + 1 : state->rank - 2;
    state->sequence_axis = open == 1 ? last : usual > batch && usual < state->rank ? usual : last;
    if (state->rank != batch + CACHE_RANK)
        return;
    int heads = batch + (sequence_first ? 2 : 1);
    if (state->kind == PACK_STATE_CACHE)
        state->heads_axis = heads;
    if (open > 1) {
        settle(state, heads, geometry->heads);
        settle(state, state->rank - 1, geometry->head_size);
    }
}

struct pack_state *pack_describe_state(struct pack_program_builder *builder,
                                       enum pack_state_kind kind, const struct pack_graph *graph,
                                       const struct pack_graph_port *port, struct pack_name output,
                                       bool sequence_first)
{
    struct pack_state *state = PACK_PUSH(builder->arena, builder->geometry->states);
    int rank = port->type.rank == PACK_UNKNOWN ? CACHE_RANK : port->type.rank;
    bool is_combined = kind != PACK_STATE_RECURRENT && rank == COMBINED_CACHE_RANK;
    *state = (struct pack_state){
        .kind = kind,
        .graph = graph,
        .taken = port->type,
        .input = {port->name, output.span},
        .output = output,
        .layer = PACK_UNKNOWN,
        .dtype = port->type.dtype,
        .rank = rank,
        .sizes = PACK_NEW_ARRAY(builder->arena, struct pack_size, (size_t)rank),
        .batch_axis = rank ? is_combined : PACK_UNKNOWN,
        .sequence_axis = PACK_UNKNOWN,
        .heads_axis = PACK_UNKNOWN,
        .window = PACK_SIZE(PACK_UNKNOWN),
    };
    for (int axis = 0; axis < rank; axis++)
        state->sizes[axis] = PACK_SIZE(pack_type_extent(&port->type, axis));
    /* Recurrent state that is kept for several steps has those on a fixed axis before the batch. */
    if (kind == PACK_STATE_RECURRENT && rank > 1 && state->sizes[0].value > 1 &&
        state->sizes[1].value == PACK_UNKNOWN)
        state->batch_axis = 1;
    if (is_combined)
        settle(state, 0, PACK_SIZE(2));
    if (rank)
        settle(state, state->batch_axis, PACK_SIZE(1));
    if (kind != PACK_STATE_RECURRENT)
        settle_cache(builder->geometry, state, sequence_first);
    return state;
}

/* Any other reader of a cache would take the buffer's capacity for the length of the past, and then
 * none is shared, since keys and values must stay equally long. */
struct pack_map pack_caches_in_place(struct pack_arena *arena, const struct pack_graph *graph)
{
    enum {
        FIRST_PAST = 3,
        FIRST_PRESENT = 1
    };
    struct pack_map in_place = {0};
    PACK_EACH (node, graph->main->nodes) {
        if (!pack_streq(node->op, "GroupQueryAttention") || node->inputs.count < FIRST_PAST + 2 ||
            node->outputs.count < FIRST_PRESENT + 2)
            continue;
        for (size_t i = 0; i < 2; i++) {
            if (pack_graph_input(graph, node->inputs.items[FIRST_PAST + i]))
                pack_map_put(arena, &in_place, node->inputs.items[FIRST_PAST + i],
                             node->outputs.items[FIRST_PRESENT + i]);
        }
    }
    size_t reads = 0;
    PACK_EACH (body, graph->bodies) {
        PACK_EACH (node, (*body)->nodes) {
            PACK_EACH (input, node->inputs)
                reads += pack_map_get(&in_place, *input) != NULL;
        }
    }
    return reads == in_place.count ? in_place : (struct pack_map){0};
}

void pack_describe_declared_sizes(struct pack_program_builder *builder,
                                  const struct pack_program *declared)
{
    struct pack_geometry *geometry = builder->geometry;
    geometry->heads = declared->geometry->heads;
    geometry->head_size = declared->geometry->head_size;
    geometry->vocabulary = declared->geometry->vocabulary;
    geometry->context = declared->geometry->context;
    pack_build_limit(builder, geometry->context.value);
}
