/* The memory that a model's state takes for one sequence. It comes from the workflow's state
 * groups; else from the states of its programs; else from the sizes in its configuration. */
#include "base/number.h"
#include "inspect/facts.h"

/* Both keep an unknown number unknown. */
static int64_t times(int64_t left, int64_t right)
{
    return left >= 0 && right >= 0 && pack_mul_fits(left, right, &left) ? left : PACK_UNKNOWN;
}

static int64_t plus(int64_t left, int64_t right)
{
    return left >= 0 && right >= 0 && pack_add_fits(left, right, &left) ? left : PACK_UNKNOWN;
}

static int64_t bytes_of(enum pack_dtype dtype, int64_t elements)
{
    int64_t bits = pack_dtype_bits(dtype) ? times(elements, pack_dtype_bits(dtype)) : PACK_UNKNOWN;
    return bits < 0 ? PACK_UNKNOWN : bits / 8;
}

static void add_tensor(struct pack_cache_facts *cache, enum pack_dtype dtype, int64_t elements,
                       bool grows)
{
    int64_t *sum = grows ? &cache->bytes_per_token : &cache->fixed_bytes;
    *sum = plus(*sum, bytes_of(dtype, elements));
    cache->dtype = !cache->tensors++ || cache->dtype == dtype ? dtype : PACK_DTYPE_UNKNOWN;
}

static void add_cache(struct pack_arena *arena, struct pack_model_facts *model,
                      struct pack_cache_facts cache)
{
    if (cache.context_length <= 0)
        cache.context_length = PACK_UNKNOWN;
    int64_t grown = cache.bytes_per_token ? times(cache.bytes_per_token, cache.context_length) : 0;
    cache.bytes_at_full_context = plus(grown, cache.fixed_bytes);
    if (cache.tensors)
        PACK_APPEND(arena, model->caches, cache);
}

/* A sliding cache stops growing, and so counts at its largest. */
static void add_state(struct pack_cache_facts *cache, const struct pack_state *state)
{
    int64_t elements = state->rank == PACK_UNKNOWN ? PACK_UNKNOWN : 1;
    for (int axis = 0; axis < state->rank; axis++) {
        if (axis != state->batch_axis && axis != state->sequence_axis)
            elements = times(elements, state->sizes[axis].value);
    }
    if (state->window.value > 0 && state->window.value < cache->context_length)
        add_tensor(cache, state->dtype, times(elements, state->window.value), false);
    else
        add_tensor(cache, state->dtype, elements, state->kind != PACK_STATE_RECURRENT);
}

static int64_t fixed_length(const struct pack_state *state)
{
    return state->sequence_axis >= 0 ? state->sizes[state->sequence_axis].value : PACK_UNKNOWN;
}

/* The positions that a workflow gives a state, or PACK_UNKNOWN. */
static int64_t bound_of(const struct pack_program *program, const struct pack_state *state)
{
    const char *capacity = state->group->capacity.text;
    return fixed_length(state) > 0
               ? fixed_length(state)
               : pack_input_integer(pack_map_get(
                     &program->input_index, capacity ? capacity : state->alias->cell->max.text));
}

static void from_groups(struct pack_arena *arena, struct pack_model_facts *model,
                        const struct pack_program *program)
{
    size_t next = 0;
    PACK_EACH (group, program->groups) {
        struct pack_cache_facts cache = {group->name.text ? group->name.text : "?",
                                         .context_length = program->context_length};
        struct pack_map counted = {0}; /* several components may share a cell */
        for (; next < program->geometry->states.count &&
               program->geometry->states.items[next].group == group;
             next++) {
            const struct pack_state *state = &program->geometry->states.items[next];
            if (!pack_map_add(arena, &counted, state->alias->cell_name.text))
                continue;
            add_state(&cache, state);
            if (bound_of(program, state) > 0)
                cache.context_length = bound_of(program, state);
        }
        add_cache(arena, model, cache);
    }
}

static void from_states(struct pack_arena *arena, struct pack_model_facts *model,
                        const struct pack_loaded_unit *loaded, int64_t context_length)
{
    PACK_EACH (item, model->components) {
        const struct pack_component_facts *component = *item;
        if (!component->graph || !component->part->graph)
            continue;
        const struct pack_geometry *geometry = pack_loaded_geometry(loaded, component->graph);
        if (!geometry)
            geometry = pack_lower_graph(component->part)->geometry;
        struct pack_cache_facts cache = {
            component->part->name,
            .context_length = context_length > 0 ? context_length : geometry->context.value};
        PACK_EACH (state, geometry->states) {
            if (state->graph != component->graph || state->kind == PACK_STATE_CROSS_CACHE)
                continue;
            add_state(&cache, state);
            if (cache.context_length <= 0)
                cache.context_length = fixed_length(state);
        }
        add_cache(arena, model, cache);
    }
}

/* For a decoder that is no graph. */
static void from_config(struct pack_arena *arena, struct pack_model_facts *model,
                        const struct pack_loaded_unit *loaded, int64_t context_length)
{
    PACK_EACH (item, model->components) {
        if ((*item)->graph || !pack_streq((*item)->part->role, "text"))
            continue;
        const struct pack_geometry *geometry = loaded->config_geometry;
        int64_t tensors = times(geometry->layers.value, 2);
        int64_t elements = times(times(geometry->heads.value, geometry->head_size.value), tensors);
        struct pack_cache_facts cache = {
            (*item)->part->name, (size_t)tensors, geometry->dtype,
            bytes_of(geometry->dtype, elements),
            .context_length = context_length > 0 ? context_length : geometry->context.value};
        if (cache.bytes_per_token > 0)
            add_cache(arena, model, cache);
        return;
    }
}

void pack_gather_caches(struct pack_arena *arena, struct pack_model_facts *model,
                        const struct pack_loaded_unit *loaded)
{
    int64_t context_length = loaded->declared ? loaded->declared->context_length : PACK_UNKNOWN;
    if (loaded->declared)
        from_groups(arena, model, loaded->declared);
    if (!model->caches.count)
        from_states(arena, model, loaded, context_length);
    if (!model->caches.count)
        from_config(arena, model, loaded, context_length);
}
