/* Writes small ONNX models. */
#include "format/onnx/build.h"

#include <inttypes.h>
#include <string.h>

#include "base/type.h"
#include "format/onnx/fields.h"
#include "format/onnx/signature.pb-c.h"
#include "format/onnx/wire.h"

enum attribute_type {
    TYPE_INT = 2,
    TYPE_TEXT = 3,
    TYPE_GRAPH = 5,
    TYPE_INTS = 7
};

struct pack_onnx_builder {
    struct pack_arena *arena;
    int64_t ir_version;
    PACK_VEC(PackOnnx__Opset) opsets;
    struct pack_buffer graph;
    struct pack_buffer node; /* the last one, still open for attributes */
};

static void put_buffer(struct pack_buffer *out, uint32_t number, const struct pack_buffer *message)
{
    pack_wire_put_bytes(out, number, message->data, message->length);
}

static void put_message(struct pack_buffer *out, uint32_t number, const ProtobufCMessage *message)
{
    uint8_t *bytes = pack_alloc(out->arena, protobuf_c_message_get_packed_size(message), 1);
    pack_wire_put_bytes(out, number, bytes, protobuf_c_message_pack(message, bytes));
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
    PackOnnx__Opset opset = PACK_ONNX__OPSET__INIT;
    opset.domain = pack_strdup(builder->arena, domain);
    opset.has_version = true;
    opset.version = version;
    PACK_APPEND(builder->arena, builder->opsets, opset);
}

static PackOnnx__Shape *shape_message(struct pack_arena *arena, const struct pack_type *type)
{
    if (type->rank == PACK_UNKNOWN)
        return NULL;
    PackOnnx__Shape *shape = PACK_NEW(arena, PackOnnx__Shape);
    pack_onnx__shape__init(shape);
    shape->n_axes = (size_t)type->rank;
    shape->axes = PACK_NEW_ARRAY(arena, PackOnnx__Axis *, shape->n_axes);
    for (size_t i = 0; i < shape->n_axes; i++) {
        PackOnnx__Axis *axis = shape->axes[i] = PACK_NEW(arena, PackOnnx__Axis);
        pack_onnx__axis__init(axis);
        axis->has_size = type->dims[i].size != PACK_UNKNOWN;
        axis->size = type->dims[i].size;
        axis->symbol = (char *)type->dims[i].symbol;
    }
    return shape;
}

static void put_port(struct pack_onnx_builder *builder, uint32_t number, const char *name,
                     const char *type_text)
{
    struct pack_type type = pack_type_parse(builder->arena, type_text);
    PackOnnx__TensorType tensor = PACK_ONNX__TENSOR_TYPE__INIT;
    tensor.has_dtype = true;
    tensor.dtype = (int32_t)type.dtype;
    tensor.shape = shape_message(builder->arena, &type);
    PackOnnx__Type wrapper = PACK_ONNX__TYPE__INIT;
    wrapper.tensor = &tensor;
    PackOnnx__Port port = PACK_ONNX__PORT__INIT;
    port.name = (char *)name;
    port.type = &wrapper;
    put_message(&builder->graph, number, &port.base);
}

void pack_onnx_input(struct pack_onnx_builder *builder, const char *name, const char *type)
{
    put_port(builder, ONNX_GRAPH_INPUT, name, type);
}

void pack_onnx_output(struct pack_onnx_builder *builder, const char *name, const char *type)
{
    put_port(builder, ONNX_GRAPH_OUTPUT, name, type);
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

static void put_external_entry(struct pack_buffer *tensor, const char *key, const char *value)
{
    PackOnnx__Pair pair = PACK_ONNX__PAIR__INIT;
    pair.has_key = pair.has_value = true;
    pair.key = (ProtobufCBinaryData){strlen(key), (uint8_t *)key};
    pair.value = (ProtobufCBinaryData){strlen(value), (uint8_t *)value};
    put_message(tensor, ONNX_TENSOR_EXTERNAL_DATA, &pair.base);
}

void pack_onnx_external(struct pack_onnx_builder *builder, const char *name, const char *type,
                        const char *location, uint64_t offset, uint64_t length)
{
    struct pack_buffer tensor = begin_tensor(builder->arena, name, type);
    put_external_entry(&tensor, "location", location);
    put_external_entry(&tensor, "offset", pack_format(builder->arena, "%" PRIu64, offset));
    put_external_entry(&tensor, "length", pack_format(builder->arena, "%" PRIu64, length));
    pack_wire_put_int(&tensor, ONNX_TENSOR_DATA_LOCATION, ONNX_LOCATION_EXTERNAL);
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

static struct pack_buffer begin_attribute(struct pack_onnx_builder *builder, const char *name,
                                          enum attribute_type type)
{
    struct pack_buffer attribute = {.arena = builder->arena};
    pack_wire_put_text(&attribute, ONNX_ATTRIBUTE_NAME, name);
    pack_wire_put_int(&attribute, ONNX_ATTRIBUTE_TYPE, type);
    return attribute;
}

void pack_onnx_int(struct pack_onnx_builder *builder, const char *name, int64_t value)
{
    struct pack_buffer attribute = begin_attribute(builder, name, TYPE_INT);
    pack_wire_put_int(&attribute, ONNX_ATTRIBUTE_INT, value);
    put_buffer(&builder->node, ONNX_NODE_ATTRIBUTE, &attribute);
}

void pack_onnx_ints(struct pack_onnx_builder *builder, const char *name, const int64_t *values,
                    size_t count)
{
    struct pack_buffer attribute = begin_attribute(builder, name, TYPE_INTS);
    for (size_t i = 0; i < count; i++)
        pack_wire_put_int(&attribute, ONNX_ATTRIBUTE_INTS, values[i]);
    put_buffer(&builder->node, ONNX_NODE_ATTRIBUTE, &attribute);
}

void pack_onnx_text(struct pack_onnx_builder *builder, const char *name, const char *text)
{
    struct pack_buffer attribute = begin_attribute(builder, name, TYPE_TEXT);
    pack_wire_put_text(&attribute, ONNX_ATTRIBUTE_TEXT, text);
    put_buffer(&builder->node, ONNX_NODE_ATTRIBUTE, &attribute);
}

void pack_onnx_subgraph(struct pack_onnx_builder *builder, const char *name,
                        struct pack_onnx_builder *body)
{
    close_node(body);
    struct pack_buffer attribute = begin_attribute(builder, name, TYPE_GRAPH);
    put_buffer(&attribute, ONNX_ATTRIBUTE_GRAPH, &body->graph);
    put_buffer(&builder->node, ONNX_NODE_ATTRIBUTE, &attribute);
}

struct pack_slice pack_onnx_finish(struct pack_onnx_builder *builder)
{
    close_node(builder);
    struct pack_buffer model = {.arena = builder->arena};
    pack_wire_put_int(&model, ONNX_MODEL_IR_VERSION, builder->ir_version);
    put_buffer(&model, ONNX_MODEL_GRAPH, &builder->graph);
    PACK_EACH (opset, builder->opsets)
        put_message(&model, ONNX_MODEL_OPSET, &opset->base);
    return (struct pack_slice){model.data, model.length};
}
