/* The facts for scripts, with nothing folded. schemas/output/inspect.schema.json describes it. */
#include "render/json.h"

#include <math.h>

#include "render/inspect/formats.h"

static json_t *add_array(struct pack_arena *arena, json_t *object, const char *key)
{
    return pack_json_set(arena, object, key, json_array());
}

static json_t *add_named(struct pack_arena *arena, json_t *array, const char *key, const char *name)
{
    json_t *object = pack_json_append(arena, array, json_object());
    pack_json_set_text(arena, object, key, name);
    return object;
}

static void set_number(struct pack_arena *arena, json_t *object, const char *key, int64_t number)
{
    pack_json_set(arena, object, key, number < 0 ? json_null() : json_integer(number));
}

static const char *dtype_text(enum pack_dtype dtype)
{
    return dtype ? pack_dtype_name(dtype) : NULL;
}

static void set_ports(struct pack_arena *arena, json_t *object, const char *key,
                      const struct pack_graph_ports *ports)
{
    json_t *list = add_array(arena, object, key);
    PACK_EACH (port, *ports) {
        const struct pack_type *type = &port->type;
        json_t *item = add_named(arena, list, "name", port->name);
        pack_json_set_text(arena, item, "dtype", dtype_text(type->dtype));
        json_t *shape =
            pack_json_set(arena, item, "shape", type->rank < 0 ? json_null() : json_array());
        for (int axis = 0; axis < type->rank; axis++) {
            int64_t size = pack_type_extent(type, axis);
            const char *symbol = type->dims ? type->dims[axis].symbol : NULL;
            pack_json_append(arena, shape,
                             size >= 0 ? json_integer(size) : pack_json_string(arena, symbol));
        }
    }
}

static void set_floor(struct pack_arena *arena, json_t *object, struct pack_runtime_floor floor)
{
    pack_json_set_text(arena, object, "min_onnxruntime", floor.release);
    pack_json_set_text(arena, object, "min_onnxruntime_reason", floor.because);
}

static void set_graph(struct pack_arena *arena, json_t *object,
                      const struct pack_component_facts *component)
{
    const struct pack_graph *graph = component->graph;
    json_t *item = pack_json_set(arena, object, "graph", graph ? json_object() : json_null());
    if (!graph)
        return;
    pack_json_set_text(arena, item, "file", graph->file->path);
    pack_json_set_text(arena, item, "producer", graph->producer);
    set_number(arena, item, "ir_version", graph->ir_version);
    json_t *opsets = add_array(arena, item, "opsets");
    PACK_EACH (opset, graph->opsets)
        set_number(arena, add_named(arena, opsets, "domain", opset->domain), "version",
                   opset->version);
    set_floor(arena, item, component->floor);
    pack_json_set_count(arena, item, "nodes", component->summary.nodes);
    json_t *operators = add_array(arena, item, "operators");
    PACK_EACH (row, component->summary.operators) {
        json_t *entry = add_named(arena, operators, "domain", row->domain);
        pack_json_set_text(arena, entry, "op", row->op);
        pack_json_set_count(arena, entry, "count", row->count);
    }
    json_t *quantization = add_array(arena, item, "quantization");
    PACK_EACH (row, component->summary.quantized) {
        json_t *entry = add_named(arena, quantization, "op", "MatMulNBits");
        set_number(arena, entry, "bits", row->bits);
        set_number(arena, entry, "block_size", row->block_size);
        pack_json_set_count(arena, entry, "nodes", row->nodes);
        pack_json_set_count(arena, entry, "weights", row->weights);
    }
}

static void add_component(struct pack_arena *arena, json_t *list,
                          const struct pack_component_facts *component)
{
    const struct pack_part *part = component->part;
    json_t *object = add_named(arena, list, "name", part->name);
    pack_json_set_text(arena, object, "role", part->role);
    pack_json_set_text(arena, object, "form", part->form);
    pack_json_set_text(arena, object, "path", part->directory->path);
    pack_json_set_text(arena, object, "status",
                       part->status == PACK_PART_COMPLETE ? "complete" : "incomplete");
    pack_json_set_text(arena, object, "reason", part->reason);
    pack_json_set_count(arena, object, "bytes", part->bytes);
    pack_json_set_count(arena, object, "total_bytes", part->total_bytes);
    pack_json_set_strings(arena, object, "needs", &part->needs);
    pack_json_set_text(arena, object, "provider", part->provider);
    pack_json_set_count(arena, object, "parameters", component->total.elements);
    json_t *by_dtype = pack_json_set(arena, object, "parameters_by_dtype", json_object());
    PACK_EACH (row, component->parameters)
        pack_json_set_count(arena, by_dtype, row->dtype, row->count.elements);
    set_ports(arena, object, "inputs", &component->inputs);
    set_ports(arena, object, "outputs", &component->outputs);
    set_graph(arena, object, component);
}

static void add_adapter(struct pack_arena *arena, json_t *list,
                        const struct pack_adapter_facts *adapter)
{
    json_t *object = add_named(arena, list, "name", adapter->name);
    set_number(arena, object, "rank", adapter->rank);
    pack_json_set(arena, object, "alpha",
                  isfinite(adapter->alpha) ? json_real(adapter->alpha) : json_null());
    set_number(arena, object, "parameters", adapter->parameters);
    pack_json_set_strings(arena, object, "formats", &adapter->formats);
    pack_json_set_strings(arena, object, "targets", &adapter->targets);
}

static void add_cache(struct pack_arena *arena, json_t *list, const struct pack_cache_facts *cache)
{
    json_t *object = add_named(arena, list, "name", cache->name);
    pack_json_set_count(arena, object, "tensors", cache->tensors);
    pack_json_set_text(arena, object, "dtype", dtype_text(cache->dtype));
    set_number(arena, object, "bytes_per_token", cache->bytes_per_token);
    set_number(arena, object, "fixed_bytes", cache->fixed_bytes);
    set_number(arena, object, "context_length", cache->context_length);
    set_number(arena, object, "bytes_at_full_context", cache->bytes_at_full_context);
}

static void set_memory(struct pack_arena *arena, json_t *model,
                       const struct pack_memory_facts *memory)
{
    json_t *object =
        pack_json_set(arena, model, "memory", memory->obstacle ? json_null() : json_object());
    if (memory->obstacle) {
        pack_json_set_text(arena, model, "memory_reason", memory->obstacle);
        return;
    }
    set_number(arena, object, "weights_bytes", memory->weights_bytes);
    set_number(arena, object, "cache_bytes", memory->cache_bytes);
    set_number(arena, object, "activation_bytes", memory->activation_bytes);
    set_number(arena, object, "total_bytes", memory->total_bytes);
}

static json_t *scalar_of(struct pack_arena *arena, const struct pack_node *node)
{
    if (node->kind == PACK_NODE_BOOL)
        return json_boolean(node->boolean);
    return node->kind == PACK_NODE_INT ? json_integer(node->integer)
                                       : pack_json_string(arena, node->text);
}

static void add_model(struct pack_arena *arena, json_t *list, const struct pack_model_facts *model)
{
    json_t *object = add_named(arena, list, "path", model->unit->directory->path);
    pack_json_set_text(arena, object, "manifest", model->manifest);
    json_t *names = add_array(arena, object, "components");
    PACK_EACH (component, model->components)
        pack_json_append(arena, names, pack_json_string(arena, (*component)->part->name));
    set_floor(arena, object, model->floor);
    pack_json_set_strings(arena, object, "needs", &model->needs);
    json_t *capabilities = pack_json_set(arena, object, "capabilities", json_object());
    json_t *declared = add_array(arena, capabilities, "declared");
    json_t *needed = add_array(arena, capabilities, "needed");
    PACK_EACH (capability, model->capabilities) {
        if (capability->declared)
            pack_json_append(arena, declared, pack_json_string(arena, capability->name));
        if (capability->needed)
            pack_json_append(arena, needed, pack_json_string(arena, capability->name));
    }
    json_t *adapters = add_array(arena, object, "adapters");
    PACK_EACH (adapter, model->adapters)
        add_adapter(arena, adapters, adapter);
    json_t *caches = add_array(arena, object, "caches");
    PACK_EACH (cache, model->caches)
        add_cache(arena, caches, cache);
    if (model->memory.tokens)
        set_memory(arena, object, &model->memory);
    json_t *layout = pack_json_set(arena, object, "state_layout",
                                   model->state_layout.count ? json_object() : json_null());
    PACK_EACH (statement, model->state_layout)
        pack_json_set(arena, layout, statement->key, scalar_of(arena, statement->value));
    json_t *workflow = add_array(arena, object, "workflow");
    PACK_EACH (line, model->listing) {
        const char *text =
            pack_format(arena, "%*s%s%s", line->depth * 2, "", line->head, line->rest);
        pack_json_append(arena, workflow, pack_json_string(arena, text));
    }
}

void pack_facts_print_json(struct pack_arena *arena, FILE *out, const struct pack_facts *facts)
{
    json_t *root = pack_json_own(arena, json_object());
    pack_json_set_text(arena, root, "schema", PACK_INSPECT_SCHEMA);
    pack_json_set_text(arena, root, "path", facts->path);
    pack_json_set_count(arena, root, "total_bytes", facts->bytes);
    pack_json_set_count(arena, root, "parameters", facts->parameters);
    json_t *components = add_array(arena, root, "components");
    PACK_EACH (component, facts->components)
        add_component(arena, components, *component);
    json_t *models = add_array(arena, root, "models");
    PACK_EACH (model, facts->models)
        add_model(arena, models, model);
    pack_json_print(arena, out, root);
}
