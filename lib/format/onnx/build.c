/* Writes small ONNX models. */
#include "format/onnx/build.h"

#include <inttypes.h>
#include <string.h>

#include "format/onnx/fields.h"
#include "format/onnx/wire.h"

struct pack_onnx_builder {
    struct pack_arena *arena;
    int64_t ir_version;
    struct pack_opsets opsets;
    struct pack_buffer graph;
    struct pack_buffer node; /* the last one, still open for attributes */
};

static void put_buffer(struct pack_buffer *out, uint32_t number, const struct pack_buffer *message)
{
    pack_wire_put_bytes(out, number, message->data, message->length);
}

struct pack_onnx_builder *pack_onnx_begin(struct pack_arena *arena)
{
    struct pack_onnx_builder *builder = PACK_NEW(arena, struct pack_onnx_builder);
    builder->arena = builder->graph.arena = builder->node.arena = arena;
    builder->ir_version = 8;
    pack_onnx_opset(builder, "", 17);
    pack_wire_put_text(&builder->graph, ONNX_GRAPH_NAME, "graph");
    return builder;
}

void pack_onnx_ir_version(struct pack_onnx_builder *builder, int64_t version)
{
    builder->ir_version = version;
}

void pack_onnx_opset(struct pack_onnx_builder *builder, const char *domain, int64_t version)
{
    PACK_EACH (opset, builder->opsets) {
        if (pack_streq(opset->domain, domain)) {
            opset->version = version;
            return;
        }
    }
    PACK_APPEND(builder->arena, builder->opsets,
                (struct pack_opset){pack_strdup(builder->arena, domain), version});
}

static struct pack_buffer shape_message(struct pack_arena *arena, const struct pack_type *type)
{
    struct pack_buffer shape = {.arena = arena};
    for (int i = 0; i < type->rank; i++) {
        struct pack_buffer axis = {.arena = arena};
        if (type->dims[i].size != PACK_UNKNOWN)
            pack_wire_put_int(&axis, ONNX_AXIS_SIZE, type->dims[i].size);
        if (type->dims[i].symbol)
            pack_wire_put_text(&axis, ONNX_AXIS_SYMBOL, type->dims[i].symbol);
        put_buffer(&shape, ONNX_SHAPE_AXIS, &axis);
    }
    return shape;
}

void pack_onnx_declare(struct pack_onnx_builder *builder, uint32_t field, const char *name,
                       const char *type_text)
{
    struct pack_arena *arena = builder->arena;
    struct pack_type type = pack_type_parse(arena, type_text);
    struct pack_buffer shape = shape_message(arena, &type);
    struct pack_buffer tensor = {.arena = arena}, kind = {.arena = arena}, port = {.arena = arena};
    pack_wire_put_int(&tensor, ONNX_TENSOR_TYPE_DTYPE, type.dtype);
    if (type.rank != PACK_UNKNOWN)
        put_buffer(&tensor, ONNX_TENSOR_TYPE_SHAPE, &shape);
    put_buffer(&kind, ONNX_TYPE_TENSOR, &tensor);
    pack_wire_put_text(&port, ONNX_VALUE_NAME, name);
    put_buffer(&port, ONNX_VALUE_TYPE, &kind);
    put_buffer(&builder->graph, field, &port);
}

void pack_onnx_input(struct pack_onnx_builder *builder, const char *name, const char *type)
{
    pack_onnx_declare(builder, ONNX_GRAPH_INPUT, name, type);
}

void pack_onnx_output(struct pack_onnx_builder *builder, const char *name, const char *type)
{
    pack_onnx_declare(builder, ONNX_GRAPH_OUTPUT, name, type);
}

static struct pack_buffer begin_tensor(struct pack_arena *arena, const char *name,
                                       const char *type_text)
{
    struct pack_type type = pack_type_parse(arena, type_text);
    struct pack_buffer tensor = {.arena = arena};
    for (int i = 0; i < type.rank; i++)
        pack_wire_put_int(&tensor, ONNX_TENSOR_DIMS, type.dims[i].size);
    pack_wire_put_int(&tensor, ONNX_TENSOR_DTYPE, type.dtype);
    pack_wire_put_text(&tensor, ONNX_TENSOR_NAME, name);
    return tensor;
}

void pack_onnx_initializer(struct pack_onnx_builder *builder, const char *name, const char *type,
                           const void *data, size_t size)
{
    struct pack_arena *scratch = pack_arena_child(builder->arena);
    struct pack_buffer tensor = begin_tensor(scratch, name, type);
    pack_wire_put_bytes(&tensor, ONNX_TENSOR_RAW, data, size);
    put_buffer(&builder->graph, ONNX_GRAPH_INITIALIZER, &tensor);
    pack_arena_destroy(scratch);
}

void pack_onnx_put_entry(struct pack_buffer *tensor, const char *key, const char *value)
{
    struct pack_buffer entry = {.arena = tensor->arena};
    pack_wire_put_text(&entry, ONNX_ENTRY_KEY, key);
    pack_wire_put_text(&entry, ONNX_ENTRY_VALUE, value);
    put_buffer(tensor, ONNX_TENSOR_EXTERNAL_DATA, &entry);
}

void pack_onnx_put_external(struct pack_buffer *tensor, const char *location, uint64_t offset,
                            uint64_t length)
{
    pack_onnx_put_entry(tensor, "location", location);
    pack_onnx_put_entry(tensor, "offset", pack_format(tensor->arena, "%" PRIu64, offset));
    pack_onnx_put_entry(tensor, "length", pack_format(tensor->arena, "%" PRIu64, length));
    pack_wire_put_int(tensor, ONNX_TENSOR_DATA_LOCATION, ONNX_LOCATION_EXTERNAL);
}

void pack_onnx_external(struct pack_onnx_builder *builder, const char *name, const char *type,
                        const char *location, uint64_t offset, uint64_t length)
{
    struct pack_buffer tensor = begin_tensor(builder->arena, name, type);
    pack_onnx_put_external(&tensor, location, offset, length);
    put_buffer(&builder->graph, ONNX_GRAPH_INITIALIZER, &tensor);
}

static void close_node(struct pack_onnx_builder *builder)
{
    if (builder->node.length)
        put_buffer(&builder->graph, ONNX_GRAPH_NODE, &builder->node);
    builder->node.length = 0;
}

static void put_names(struct pack_buffer *node, uint32_t number, const char *names)
{
    for (bool more = *names != '\0'; more;) {
        names += strspn(names, " ");
        size_t length = strcspn(names, ",");
        pack_wire_put_bytes(node, number, names, length);
        more = names[length] == ',';
        names += length + more;
    }
}

void pack_onnx_node(struct pack_onnx_builder *builder, const char *name, const char *op,
                    const char *inputs, const char *outputs)
{
    close_node(builder);
    const char *colon = strchr(op, ':');
    put_names(&builder->node, ONNX_NODE_INPUT, inputs);
    put_names(&builder->node, ONNX_NODE_OUTPUT, outputs);
    if (name && *name)
        pack_wire_put_text(&builder->node, ONNX_NODE_NAME, name);
    pack_wire_put_text(&builder->node, ONNX_NODE_OP, colon ? colon + 1 : op);
    if (colon)
        pack_wire_put_bytes(&builder->node, ONNX_NODE_DOMAIN, op, (size_t)(colon - op));
}

void pack_onnx_attribute(struct pack_onnx_builder *builder, const char *name,
                         enum pack_attribute_type type, const struct pack_buffer *value)
{
    struct pack_buffer attribute = {.arena = builder->arena};
    pack_wire_put_text(&attribute, ONNX_ATTRIBUTE_NAME, name);
    pack_wire_put_int(&attribute, ONNX_ATTRIBUTE_TYPE, type);
    if (value->length)
        pack_buffer_add(&attribute, value->data, value->length);
    put_buffer(&builder->node, ONNX_NODE_ATTRIBUTE, &attribute);
}

void pack_onnx_int(struct pack_onnx_builder *builder, const char *name, int64_t value)
{
    struct pack_buffer field = {.arena = builder->arena};
    pack_wire_put_int(&field, ONNX_ATTRIBUTE_INT, value);
    pack_onnx_attribute(builder, name, PACK_ATTRIBUTE_INT, &field);
}

struct pack_slice pack_onnx_finish(struct pack_onnx_builder *builder)
{
    close_node(builder);
    struct pack_buffer model = {.arena = builder->arena};
    pack_wire_put_int(&model, ONNX_MODEL_IR_VERSION, builder->ir_version);
    put_buffer(&model, ONNX_MODEL_GRAPH, &builder->graph);
    PACK_EACH (opset, builder->opsets) {
        struct pack_buffer import = {.arena = builder->arena};
        pack_wire_put_text(&import, ONNX_OPSET_DOMAIN, opset->domain);
        pack_wire_put_int(&import, ONNX_OPSET_VERSION, opset->version);
        put_buffer(&model, ONNX_MODEL_OPSET, &import);
    }
    return (struct pack_slice){model.data, model.length};
}
