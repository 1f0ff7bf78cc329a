/* The purpose of each input, and first guesses at its sizes. */
#include "run/smoke/inputs.h"

#include <string.h>

#include "lower/states.h"

static bool mentions(const char *name, const char *words)
{
    for (const char *word = words; name && *word; word += strspn(word, " ")) {
        size_t length = strcspn(word, " ");
        if (memmem(name, strlen(name), word, length))
            return true;
        word += length;
    }
    return false;
}

static enum pack_purpose purpose_of(const struct pack_graph_port *port)
{
    static const struct {
        const char *words;
        bool of_floats;
        enum pack_purpose purpose;
    } names[] = {
        {"past cache conv_state recurrent_state", true, PACK_PURPOSE_STATE},
        {"pixel", true, PACK_PURPOSE_PIXELS},
        {"mask", false, PACK_PURPOSE_MASK},
        {"token_type segment speaker", false, PACK_PURPOSE_ZEROS},
        {"position", false, PACK_PURPOSE_POSITIONS},
        {"seqlens_k", false, PACK_PURPOSE_LAST_POSITION},
        {"past_seq past_len use_cache write_ind", false, PACK_PURPOSE_PAST_LENGTH},
        {"total_seq total_len nonpad", false, PACK_PURPOSE_TOTAL_LENGTH},
        {"image_size", false, PACK_PURPOSE_IMAGE_SIZE},
        {"grid_thw", false, PACK_PURPOSE_PATCH_GRID},
        {"input_length seq_len sequence_len x_len", false, PACK_PURPOSE_FRESH_LENGTH},
        {"input_ids tokens phoneme", false, PACK_PURPOSE_IDS},
    };
    bool floats = pack_dtype_is_float(port->type.dtype);
    for (size_t i = 0; i < PACK_COUNT_OF(names); i++) {
        if (names[i].of_floats == floats && mentions(port->name, names[i].words))
            return names[i].purpose;
    }
    return PACK_PURPOSE_UNKNOWN;
}

struct planner {
    struct pack_arena *arena;
    struct pack_made_inputs *inputs;
    struct pack_map sizes; /* by first guess, and symbol or else axis */
};

static bool is_batch(const struct pack_made_input *input, int axis, const char *symbol)
{
    if (mentions(symbol, "batch Batch num_images") || pack_is_one_of(symbol, "b B N images"))
        return true;
    return axis == 0 && input->rank > 1 && !mentions(symbol, "seq patch token len");
}

/* An embedding graph takes as many features as its ids have places for, which is none. */
static bool takes_no_features(const struct pack_made_inputs *inputs,
                              const struct pack_made_input *input)
{
    return pack_ends_with(input->port->name, "_features") && inputs->scenario->filler &&
           pack_graph_output(inputs->graph, "inputs_embeds");
}

static int64_t first_guess(const struct pack_made_inputs *inputs,
                           const struct pack_made_input *input, int axis, const char *symbol)
{
    const struct pack_scenario *scenario = inputs->scenario;
    const char *name = input->port->name;
    bool is_last = axis == input->rank - 1;
    if (takes_no_features(inputs, input))
        return 0;
    if (is_batch(input, axis, symbol))
        return 1;
    if (mentions(name, "encoder cross") || mentions(symbol, "encoder"))
        return 4;
    if (mentions(symbol, "total +") || (input->purpose == PACK_PURPOSE_MASK && is_last))
        return scenario->past + scenario->fresh;
    bool is_cache_axis = input->purpose == PACK_PURPOSE_STATE && axis == input->rank - 2;
    if (mentions(symbol, "past") || (is_cache_axis && mentions(name, "past")))
        return scenario->past;
    if (is_cache_axis) /* of a buffer that is written at an index */
        return scenario->past + scenario->fresh;
    if (mentions(symbol, "channel"))
        return 3;
    bool is_side = input->rank >= 4 && axis >= input->rank - 2 &&
                   input->purpose != PACK_PURPOSE_STATE && input->purpose != PACK_PURPOSE_MASK;
    return is_side || mentions(symbol, "height width patch") ? scenario->side : scenario->fresh;
}

static int64_t state_size(const struct pack_made_inputs *inputs,
                          const struct pack_made_input *input, int axis)
{
    const struct pack_state *state = input->state;
    const struct pack_scenario *scenario = inputs->scenario;
    if (axis != state->sequence_axis)
        return state->sizes[axis].value;
    if (input->is_shared || state->kind == PACK_STATE_STATIC_CACHE)
        return pack_state_capacity(inputs->hints->geometry, state,
                                   scenario->past + scenario->fresh);
    return state->kind == PACK_STATE_CACHE ? scenario->past : PACK_UNKNOWN;
}

/* What the port or a config says, or PACK_UNKNOWN. */
static int64_t stated_size(const struct pack_made_inputs *inputs,
                           const struct pack_made_input *input, int axis)
{
    const struct pack_image_plan *image = inputs->hints->image;
    int64_t declared = pack_type_extent(&input->port->type, axis);
    if (declared != PACK_UNKNOWN)
        return declared;
    if (input->state && input->state->rank == input->rank)
        return state_size(inputs, input, axis);
    if (input->purpose == PACK_PURPOSE_PIXELS && image && image->pixels.rank == input->rank)
        return image->pixels.dims[axis];
    return PACK_UNKNOWN;
}

static struct pack_axis_size *size_of(struct planner *planner, const struct pack_made_input *input,
                                      int axis)
{
    const char *symbol = pack_type_symbol(&input->port->type, axis);
    struct pack_axis_size *size = PACK_NEW(planner->arena, struct pack_axis_size);
    size->value = stated_size(planner->inputs, input, axis);
    if (size->value >= 0)
        return size;
    *size = (struct pack_axis_size){first_guess(planner->inputs, input, axis, symbol), true,
                                    is_batch(input, axis, symbol)};
    const char *key = symbol
                          ? pack_format(planner->arena, "%lld %s", (long long)size->value, symbol)
                          : pack_format(planner->arena, "%lld,%d", (long long)size->value, axis);
    void **slot = pack_map_slot(planner->arena, &planner->sizes, key, strlen(key));
    *slot = *slot ? *slot : size;
    return *slot;
}

static struct pack_map index_states(struct pack_arena *arena, const struct pack_made_inputs *inputs)
{
    struct pack_map states = {0};
    if (inputs->hints->geometry) {
        PACK_EACH (state, inputs->hints->geometry->states)
            pack_map_put(arena, &states, state->input.text, state);
    }
    return states;
}

enum pack_status pack_made_inputs_plan(struct pack_arena *arena, struct pack_made_inputs *inputs,
                                       struct pack_error *error)
{
    struct planner planner = {arena, inputs, {0}};
    struct pack_map states = index_states(arena, inputs);
    struct pack_map in_place = pack_caches_in_place(arena, inputs->graph);
    PACK_EACH (port, inputs->graph->main->inputs) {
        if (port->has_initializer)
            continue;
        if (!port->is_tensor || !pack_tensor_supports(port->type.dtype) ||
            port->type.rank > PACK_MAX_RANK)
            return pack_fail(error, PACK_UNSUPPORTED,
                             "input `%s` takes %s, which cannot be made up", port->name,
                             port->is_tensor ? pack_type_format(arena, &port->type) : "no tensor");
        struct pack_made_input *input = PACK_PUSH(arena, *inputs);
        input->port = port;
        input->state = pack_map_get(&states, port->name);
        input->is_shared =
            input->state && input->state->shared &&
            pack_streq(pack_map_get(&in_place, port->name), input->state->output.text);
        input->purpose = input->state ? PACK_PURPOSE_STATE : purpose_of(port);
        input->rank =
            port->type.rank == PACK_UNKNOWN ? 1 + (int)inputs->scenario->filler : port->type.rank;
        for (int axis = 0; axis < input->rank; axis++)
            input->sizes[axis] = size_of(&planner, input, axis);
    }
    return PACK_OK;
}
