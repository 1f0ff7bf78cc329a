/* The memory that a model's state takes for one sequence. It comes from the workflow's state
 * groups; else from the decoder's `past` inputs; else from the geometry in its configuration. */
#include <string.h>

#include "base/number.h"
#include "format/genai/config.h"
#include "inspect/facts.h"

#define NO_AXIS INT64_MAX

/* Of the attention layers, as a configuration states it. */
struct geometry {
    int64_t layers, heads, head_size, context_length;
    enum pack_dtype dtype;
};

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
    else if (bound && pack_node_int(bound->fallback, 0) > 0)
        cache->context_length = pack_node_int(bound->fallback, 0);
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

static int64_t number_at(const struct pack_node *map, const char *key, int64_t fallback)
{
    return pack_node_int(pack_node_get(map, key), fallback);
}

static struct geometry geometry_in(const struct pack_node *section)
{
    int64_t query_heads = number_at(section, "num_attention_heads", PACK_UNKNOWN);
    int64_t width = number_at(section, "hidden_size", PACK_UNKNOWN);
    int64_t head_size = query_heads > 0 && width > 0 ? width / query_heads : PACK_UNKNOWN;
    struct geometry geometry = {
        .layers = number_at(section, "num_hidden_layers", PACK_UNKNOWN),
        .heads = number_at(section, "num_key_value_heads", query_heads),
        .head_size = number_at(section, "head_size", number_at(section, "head_dim", head_size)),
        .context_length = number_at(section, "max_position_embeddings", PACK_UNKNOWN),
    };
    const struct pack_node *kinds = pack_node_get(section, "layer_types");
    for (size_t i = 0; i < pack_node_list_size(kinds); i++)
        geometry.layers -=
            geometry.layers > 0 &&
            !pack_is_one_of(pack_node_text(kinds->items[i]), "full_attention sliding_attention");
    return geometry;
}

static enum pack_dtype dtype_in(const struct pack_node *section)
{
    const char *name = pack_node_text(pack_node_get(section, "dtype"));
    name = name ? name : pack_node_text(pack_node_get(section, "torch_dtype"));
    return name ? pack_dtype_from_name(name) : PACK_DTYPE_UNKNOWN;
}

static struct geometry geometry_of(const struct pack_unit *unit)
{
    if (unit->genai_config && pack_file_is_usable(unit->genai_config)) {
        const struct pack_genai_config *config = pack_genai_read(unit->genai_config);
        struct geometry geometry = geometry_in(config->decoder);
        geometry.context_length = number_at(config->model, "context_length", PACK_UNKNOWN);
        return geometry;
    }
    bool usable = unit->config && pack_file_is_usable(unit->config);
    const struct pack_node *root = usable ? pack_document_read(unit->config)->root : NULL;
    const struct pack_node *text = pack_node_get(root, "text_config");
    struct geometry geometry = geometry_in(text ? text : root);
    geometry.dtype = dtype_in(text) ? dtype_in(text) : dtype_in(root);
    /* Encoders state no key and value heads, and latent attention does not store them. */
    if (!pack_node_get(text ? text : root, "num_key_value_heads") ||
        pack_node_get(text ? text : root, "kv_lora_rank"))
        geometry.layers = PACK_UNKNOWN;
    return geometry;
}

/* [batch, heads, sequence, size]; the same behind a 2 for keys and values together; or
 * [batch, sequence, width]. Where only one axis besides the batch is open, that is the sequence. */
static void add_port(struct pack_cache_facts *cache, const struct pack_graph_port *port,
                     const struct geometry *geometry)
{
    const struct pack_type *type = &port->type;
    if (strstr(port->name, "conv") || strstr(port->name, "recurrent") ||
        strstr(port->name, "ssm")) {
        add_tensor(cache, type->dtype, elements_besides(type, 0, NO_AXIS), false);
        return;
    }
    int batch = type->rank == 5, sequence = type->rank - 2;
    if (type->rank == 4 && pack_type_extent(type, 2) >= 0 && pack_type_extent(type, 1) < 0)
        sequence = 1;
    int64_t elements = elements_besides(type, batch, sequence);
    if (elements < 0)
        elements = times(times(geometry->heads, geometry->head_size), batch ? 2 : 1);
    add_tensor(cache, type->dtype, elements, true);
    if (cache->context_length <= 0)
        cache->context_length = pack_type_extent(type, sequence);
}

static bool is_past(const struct pack_graph_port *port)
{
    const char *name = port->name;
    bool named = strstr(name, "past") || strstr(name, "key_cache") || strstr(name, "value_cache");
    return named && port->type.rank >= 3 && !strstr(name, "encoder") && !strstr(name, "cross");
}

void pack_gather_caches(struct pack_arena *arena, struct pack_model_facts *model,
                        const struct pack_program *declared)
{
    if (declared)
        from_groups(arena, model, declared);
    if (model->caches.count)
        return;
    struct geometry geometry = geometry_of(model->unit);
    if (declared && declared->context_length > 0)
        geometry.context_length = declared->context_length;
    const char *decoder = NULL;
    PACK_EACH (item, model->components) {
        const struct pack_component_facts *component = *item;
        struct pack_cache_facts cache = {component->part->name,
                                         .context_length = geometry.context_length};
        PACK_EACH (port, component->inputs) {
            if (is_past(port))
                add_port(&cache, port, &geometry);
        }
        add_cache(arena, model, cache);
        if (!decoder && !component->graph && pack_streq(component->part->role, "text"))
            decoder = component->part->name;
    }
    int64_t tensors = times(geometry.layers, 2);
    int64_t bytes =
        bytes_of(geometry.dtype, times(times(geometry.heads, geometry.head_size), tensors));
    if (!model->caches.count && decoder && bytes > 0)
        add_cache(arena, model,
                  (struct pack_cache_facts){decoder, (size_t)tensors, geometry.dtype, bytes,
                                            .context_length = geometry.context_length});
}
