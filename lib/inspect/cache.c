/* The memory that a model's state takes for one sequence. It comes from the workflow's state
 * groups; else from the states of its programs; else from the sizes in its configuration. */
#include "base/number.h"
#include "inspect/facts.h"

#define NO_AXIS INT64_MAX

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

static int64_t elements_besides(const struct pack_type *type, int64_t batch, int64_t sequence)
{
    int64_t elements = type->dims ? 1 : PACK_UNKNOWN;
    for (int axis = 0; axis < type->rank; axis++) {
        if (axis != batch && axis != sequence)
            elements = times(elements, pack_type_extent(type, axis));
    }
    return elements;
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

static void add_alias(const struct pack_program *program, const struct pack_group *group,
                      const struct pack_alias *alias, struct pack_cache_facts *cache)
{
    const struct pack_contract *contract = &alias->cell->contract;
    const struct pack_type *type = &contract->type;
    int64_t sequence = group->sequence_axis >= 0 ? group->sequence_axis : NO_AXIS;
    int64_t batch = pack_contract_row_axis(contract) >= 0 ? pack_contract_row_axis(contract) : 0;
    const struct pack_graph *graph = alias->component ? alias->component->graph : NULL;
    const struct pack_graph_port *port = graph ? pack_graph_input(graph, alias->input.text) : NULL;
    if (port && elements_besides(&port->type, batch, sequence) >= 0)
        type = &port->type;
    add_tensor(cache, type->dtype, elements_besides(type, batch, sequence), sequence != NO_AXIS);

    const char *bound_name = group->capacity.text ? group->capacity.text : alias->cell->max.text;
    const struct pack_input *bound = pack_map_get(&program->input_index, bound_name);
    if (sequence < type->rank && pack_type_extent(type, (int)sequence) > 0)
        cache->context_length = pack_type_extent(type, (int)sequence);
    else if (pack_input_integer(bound) > 0)
        cache->context_length = pack_input_integer(bound);
}

static void from_groups(struct pack_arena *arena, struct pack_model_facts *model,
                        const struct pack_program *program)
{
    PACK_EACH (group, program->groups) {
        struct pack_cache_facts cache = {group->name.text ? group->name.text : "?",
                                         .context_length = program->context_length};
        struct pack_map counted = {0}; /* several components may share a cell */
        PACK_EACH (alias, group->aliases) {
            if (alias->cell && pack_map_add(arena, &counted, alias->cell_name.text))
                add_alias(program, group, alias, &cache);
        }
        add_cache(arena, model, cache);
    }
}

/* A sliding cache stops growing, and so counts at its largest. */
static void add_state(struct pack_arena *arena, struct pack_cache_facts *cache,
                      const struct pack_state *state)
{
    struct pack_type type = pack_state_type(arena, state);
    int64_t elements = elements_besides(&type, state->batch_axis, state->sequence_axis);
    if (state->window.value > 0 && state->window.value < cache->context_length)
        add_tensor(cache, state->dtype, times(elements, state->window.value), false);
    else
        add_tensor(cache, state->dtype, elements, state->kind != PACK_STATE_RECURRENT);
    if (cache->context_length <= 0 && state->sequence_axis >= 0)
        cache->context_length = pack_type_extent(&type, state->sequence_axis);
}

/* The program whose states a graph takes: the first that has some, or else the graph alone. */
static const struct pack_program *program_with(const struct pack_map *by_graph,
                                               const struct pack_component_facts *component)
{
    const struct pack_program *program = pack_map_get(by_graph, component->graph->file->path);
    return program ? program : pack_lower_graph(component->part);
}

static void from_states(struct pack_arena *arena, struct pack_model_facts *model,
                        const struct pack_loaded_unit *loaded, int64_t context_length)
{
    struct pack_map by_graph = {0};
    PACK_EACH (program, loaded->programs) {
        if (!(*program)->geometry)
            continue;
        PACK_EACH (state, (*program)->geometry->states) {
            if (!pack_map_get(&by_graph, state->graph->file->path))
                pack_map_put(arena, &by_graph, state->graph->file->path, *program);
        }
    }
    PACK_EACH (item, model->components) {
        const struct pack_component_facts *component = *item;
        if (!component->graph || !component->part->graph)
            continue;
        const struct pack_geometry *geometry = program_with(&by_graph, component)->geometry;
        struct pack_cache_facts cache = {
            component->part->name,
            .context_length = context_length > 0 ? context_length : geometry->context.value};
        PACK_EACH (state, geometry->states) {
            if (state->graph == component->graph && state->kind != PACK_STATE_CROSS_CACHE)
                add_state(arena, &cache, state);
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
        const struct pack_geometry *geometry = pack_lower_config(loaded);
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
