/* The facts for scripts, with nothing folded. schemas/output/inspect.schema.json describes it. */
#include "render/inspect/formats.h"

/* Opens an item of an array, with its first key. */
static void begin_item(struct pack_json *json, const char *key, const char *name)
{
    pack_write_object(json, NULL);
    pack_write_text(json, key, name);
}

static void write_number(struct pack_json *json, const char *key, int64_t number)
{
    if (number < 0)
        pack_write_null(json, key);
    else
        pack_write_int(json, key, number);
}

static void write_dtype(struct pack_json *json, enum pack_dtype dtype)
{
    pack_write_text(json, "dtype", dtype ? pack_dtype_name(dtype) : NULL);
}

static void write_shape(struct pack_json *json, const struct pack_type *type)
{
    if (type->rank < 0) {
        pack_write_null(json, "shape");
        return;
    }
    pack_write_array(json, "shape");
    for (int axis = 0; axis < type->rank; axis++) {
        if (pack_type_extent(type, axis) >= 0)
            pack_write_int(json, NULL, pack_type_extent(type, axis));
        else
            pack_write_text(json, NULL, pack_type_symbol(type, axis));
    }
    pack_write_end(json);
}

static void write_ports(struct pack_json *json, const char *key,
                        const struct pack_graph_ports *ports)
{
    pack_write_array(json, key);
    PACK_EACH (port, *ports) {
        begin_item(json, "name", port->name);
        write_dtype(json, port->type.dtype);
        write_shape(json, &port->type);
        pack_write_end(json);
    }
    pack_write_end(json);
}

static void write_floor(struct pack_json *json, struct pack_runtime_floor floor)
{
    pack_write_text(json, "min_onnxruntime", floor.release);
    pack_write_text(json, "min_onnxruntime_reason", floor.because);
}

static void write_graph(struct pack_json *json, const struct pack_component_facts *component)
{
    const struct pack_graph *graph = component->graph;
    pack_write_object(json, "graph");
    pack_write_text(json, "file", graph->file->path);
    pack_write_text(json, "producer", graph->producer);
    write_number(json, "ir_version", graph->ir_version);
    pack_write_array(json, "opsets");
    PACK_EACH (opset, graph->opsets) {
        begin_item(json, "domain", opset->domain);
        write_number(json, "version", opset->version);
        pack_write_end(json);
    }
    pack_write_end(json);
    write_floor(json, component->floor);
    pack_write_count(json, "nodes", component->summary.nodes);
    pack_write_array(json, "operators");
    PACK_EACH (row, component->summary.operators) {
        begin_item(json, "domain", row->domain);
        pack_write_text(json, "op", row->op);
        pack_write_count(json, "count", row->count);
        pack_write_end(json);
    }
    pack_write_end(json);
    pack_write_array(json, "quantization");
    PACK_EACH (row, component->summary.quantized) {
        begin_item(json, "op", "MatMulNBits");
        write_number(json, "bits", row->bits);
        write_number(json, "block_size", row->block_size);
        pack_write_count(json, "nodes", row->nodes);
        pack_write_count(json, "weights", row->weights);
        pack_write_end(json);
    }
    pack_write_end(json);
    pack_write_end(json);
}

static void write_component(struct pack_json *json, const struct pack_component_facts *component)
{
    const struct pack_part *part = component->part;
    begin_item(json, "name", part->name);
    pack_write_text(json, "role", part->role);
    pack_write_text(json, "form", part->form);
    pack_write_text(json, "path", part->directory->path);
    pack_write_text(json, "status", part->status == PACK_PART_COMPLETE ? "complete" : "incomplete");
    pack_write_text(json, "reason", part->reason);
    pack_write_count(json, "bytes", part->bytes);
    pack_write_count(json, "total_bytes", part->total_bytes);
    pack_write_texts(json, "needs", &part->needs);
    pack_write_text(json, "provider", part->provider);
    pack_write_count(json, "parameters", component->total.elements);
    pack_write_object(json, "parameters_by_dtype");
    PACK_EACH (row, component->parameters)
        pack_write_count(json, row->dtype, row->count.elements);
    pack_write_end(json);
    write_ports(json, "inputs", &component->inputs);
    write_ports(json, "outputs", &component->outputs);
    if (component->graph)
        write_graph(json, component);
    else
        pack_write_null(json, "graph");
    pack_write_end(json);
}

static void write_capabilities(struct pack_json *json, const struct pack_model_facts *model)
{
    pack_write_object(json, "capabilities");
    for (int needed = 0; needed < 2; needed++) {
        pack_write_array(json, needed ? "needed" : "declared");
        PACK_EACH (capability, model->capabilities) {
            if (needed ? capability->needed : capability->declared)
                pack_write_text(json, NULL, capability->name);
        }
        pack_write_end(json);
    }
    pack_write_end(json);
}

static void write_adapter(struct pack_json *json, const struct pack_adapter_facts *adapter)
{
    begin_item(json, "name", adapter->name);
    write_number(json, "rank", adapter->rank);
    pack_write_real(json, "alpha", adapter->alpha);
    write_number(json, "parameters", adapter->parameters);
    pack_write_texts(json, "formats", &adapter->formats);
    pack_write_texts(json, "targets", &adapter->targets);
    pack_write_end(json);
}

static void write_cache(struct pack_json *json, const struct pack_cache_facts *cache)
{
    begin_item(json, "name", cache->name);
    pack_write_count(json, "tensors", cache->tensors);
    write_dtype(json, cache->dtype);
    write_number(json, "bytes_per_token", cache->bytes_per_token);
    write_number(json, "fixed_bytes", cache->fixed_bytes);
    write_number(json, "context_length", cache->context_length);
    write_number(json, "bytes_at_full_context", cache->bytes_at_full_context);
    pack_write_end(json);
}

static void write_memory(struct pack_json *json, const struct pack_memory_facts *memory)
{
    if (memory->obstacle) {
        pack_write_null(json, "memory");
        pack_write_text(json, "memory_reason", memory->obstacle);
        return;
    }
    pack_write_object(json, "memory");
    write_number(json, "weights_bytes", memory->weights_bytes);
    write_number(json, "cache_bytes", memory->cache_bytes);
    write_number(json, "activation_bytes", memory->activation_bytes);
    write_number(json, "total_bytes", memory->total_bytes);
    pack_write_end(json);
}

static void write_state_layout(struct pack_json *json, const struct pack_model_facts *model)
{
    if (!model->state_layout.count) {
        pack_write_null(json, "state_layout");
        return;
    }
    pack_write_object(json, "state_layout");
    PACK_EACH (statement, model->state_layout) {
        const struct pack_node *value = statement->value;
        if (value->kind == PACK_NODE_BOOL)
            pack_write_bool(json, statement->key, value->boolean);
        else if (value->kind == PACK_NODE_INT)
            pack_write_int(json, statement->key, value->integer);
        else
            pack_write_text(json, statement->key, value->text);
    }
    pack_write_end(json);
}

static void write_model(struct pack_arena *arena, struct pack_json *json,
                        const struct pack_model_facts *model)
{
    begin_item(json, "path", model->unit->directory->path);
    pack_write_text(json, "manifest", model->manifest);
    pack_write_array(json, "components");
    PACK_EACH (component, model->components)
        pack_write_text(json, NULL, (*component)->part->name);
    pack_write_end(json);
    write_floor(json, model->floor);
    pack_write_texts(json, "needs", &model->needs);
    write_capabilities(json, model);
    pack_write_array(json, "adapters");
    PACK_EACH (adapter, model->adapters)
        write_adapter(json, adapter);
    pack_write_end(json);
    pack_write_array(json, "caches");
    PACK_EACH (cache, model->caches)
        write_cache(json, cache);
    pack_write_end(json);
    if (model->memory.tokens)
        write_memory(json, &model->memory);
    write_state_layout(json, model);
    pack_write_array(json, "workflow");
    PACK_EACH (line, model->listing)
        pack_write_text(json, NULL,
                        pack_format(arena, "%*s%s%s", line->depth * 2, "", line->head, line->rest));
    pack_write_end(json);
    pack_write_end(json);
}

void pack_render_facts_json(const struct pack_rendering *rendering, const void *content)
{
    const struct pack_facts *facts = content;
    struct pack_json *json = pack_render_document(rendering, "pack.inspect/1");
    pack_write_text(json, "path", facts->path);
    pack_write_count(json, "total_bytes", facts->bytes);
    pack_write_count(json, "parameters", facts->parameters);
    pack_write_array(json, "components");
    PACK_EACH (component, facts->components)
        write_component(json, *component);
    pack_write_end(json);
    pack_write_array(json, "models");
    PACK_EACH (model, facts->models)
        write_model(rendering->arena, json, model);
    pack_write_end_to(json, 0);
}
