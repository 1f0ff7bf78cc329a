/* The walk over a model, its graphs, functions, nodes and attributes. */
#include <inttypes.h>
#include <string.h>

#include "base/number.h"
#include "format/onnx/reader.h"

enum {
    LONGEST_KEPT_TEXT = 4096
};

static void read_graph(struct pack_onnx_reader *reader, uint64_t end, struct pack_graph_body *body);

static struct pack_graph_body *new_body(struct pack_onnx_reader *reader,
                                        struct pack_graph_body *parent)
{
    struct pack_graph_body *body = PACK_NEW(reader->arena, struct pack_graph_body);
    body->name = "";
    body->parent = parent;
    pack_onnx_charge(reader, 2 * sizeof *body);
    PACK_APPEND(reader->arena, reader->graph->bodies, body);
    return body;
}

static void read_subgraph(struct pack_onnx_reader *reader, uint64_t end,
                          struct pack_graph_body *parent, struct pack_graph_attribute *attribute)
{
    if (!pack_onnx_within(reader, reader->depth + 1, PACK_MAX_GRAPH_DEPTH, "nested subgraphs"))
        return;
    struct pack_graph_body *body = new_body(reader, parent);
    PACK_APPEND(reader->arena, attribute->bodies, body);
    reader->depth++;
    read_graph(reader, end, body);
    reader->depth--;
}

static struct pack_graph_tensor *keep_tensor(struct pack_onnx_reader *reader,
                                             struct pack_graph_tensor tensor)
{
    struct pack_graph_tensor *kept = PACK_NEW(reader->arena, struct pack_graph_tensor);
    *kept = tensor;
    PACK_APPEND(reader->arena, reader->graph->tensors, kept);
    return kept;
}

static void add_integer(struct pack_onnx_reader *reader, struct pack_graph_attribute *attribute,
                        uint64_t value)
{
    if (attribute->integers.count < PACK_MAX_GRAPH_RANK && pack_onnx_charge(reader, 32))
        PACK_APPEND(reader->arena, attribute->integers, (int64_t)value);
}

static struct pack_graph_attribute read_attribute(struct pack_onnx_reader *reader, uint64_t end,
                                                  struct pack_graph_body *body)
{
    struct pack_graph_attribute attribute = {.name = ""};
    pack_onnx_charge(reader, 2 * sizeof attribute);
    for (struct pack_wire_field field = {0}; pack_wire_next(&reader->wire, end, &field);) {
        switch (field.tag) {
        case PACK_WIRE_MESSAGE(ONNX_ATTRIBUTE_NAME):
            attribute.name = pack_onnx_read_text(reader, &field);
            break;
        case PACK_WIRE_FIXED32(ONNX_ATTRIBUTE_FLOAT):
            attribute.real = pack_float_from_bits((uint32_t)field.value);
            break;
        case PACK_WIRE_VARINT(ONNX_ATTRIBUTE_INT):
            attribute.integer = (int64_t)field.value;
            break;
        case PACK_WIRE_VARINT(ONNX_ATTRIBUTE_INTS):
            add_integer(reader, &attribute, field.value);
            break;
        case PACK_WIRE_MESSAGE(ONNX_ATTRIBUTE_INTS):
            for (uint64_t value; attribute.integers.count < PACK_MAX_GRAPH_RANK &&
                                 pack_wire_next_packed(&reader->wire, field.end, &value);)
                add_integer(reader, &attribute, value);
            break;
        case PACK_WIRE_MESSAGE(ONNX_ATTRIBUTE_TEXT):
            if (field.value <= LONGEST_KEPT_TEXT)
                attribute.text = pack_onnx_read_text(reader, &field);
            break;
        case PACK_WIRE_MESSAGE(ONNX_ATTRIBUTE_REFERENCE):
            attribute.is_reference = field.value > 0;
            break;
        case PACK_WIRE_MESSAGE(ONNX_ATTRIBUTE_TENSOR):
        case PACK_WIRE_MESSAGE(ONNX_ATTRIBUTE_TENSORS):
            attribute.tensor = keep_tensor(reader, pack_onnx_read_tensor(reader, field.end));
            break;
        case PACK_WIRE_MESSAGE(ONNX_ATTRIBUTE_SPARSE_TENSOR):
        case PACK_WIRE_MESSAGE(ONNX_ATTRIBUTE_SPARSE_TENSORS):
            attribute.tensor = keep_tensor(reader, pack_onnx_read_sparse(reader, field.end));
            break;
        case PACK_WIRE_MESSAGE(ONNX_ATTRIBUTE_GRAPH):
        case PACK_WIRE_MESSAGE(ONNX_ATTRIBUTE_GRAPHS):
            read_subgraph(reader, field.end, body, &attribute);
            break;
        default:
            break;
        }
    }
    return attribute;
}

static void read_name(struct pack_onnx_reader *reader, const struct pack_wire_field *field,
                      struct pack_strings *names)
{
    PACK_APPEND(reader->arena, *names, pack_onnx_read_text(reader, field));
}

static void read_node(struct pack_onnx_reader *reader, const struct pack_wire_field *message,
                      struct pack_graph_body *body)
{
    struct pack_graph_node node = {
        .name = "", .op = "", .domain = "", .extent = {message->offset, message->value}};
    pack_onnx_within(reader, ++reader->nodes, PACK_MAX_GRAPH_NODES, "nodes in a graph");
    pack_onnx_charge(reader, sizeof node);
    for (struct pack_wire_field field = {0}; pack_wire_next(&reader->wire, message->end, &field);) {
        if (field.tag == PACK_WIRE_MESSAGE(ONNX_NODE_INPUT))
            read_name(reader, &field, &node.inputs);
        else if (field.tag == PACK_WIRE_MESSAGE(ONNX_NODE_OUTPUT))
            read_name(reader, &field, &node.outputs);
        else if (field.tag == PACK_WIRE_MESSAGE(ONNX_NODE_NAME))
            node.name = pack_onnx_read_text(reader, &field);
        else if (field.tag == PACK_WIRE_MESSAGE(ONNX_NODE_OP))
            node.op = pack_onnx_read_text(reader, &field);
        else if (field.tag == PACK_WIRE_MESSAGE(ONNX_NODE_DOMAIN))
            node.domain = pack_onnx_domain(pack_onnx_read_text(reader, &field));
        else if (field.tag == PACK_WIRE_MESSAGE(ONNX_NODE_ATTRIBUTE) &&
                 pack_onnx_within(reader, node.attributes.count + 1, PACK_MAX_NODE_ATTRIBUTES,
                                  "attributes in a node"))
            PACK_APPEND(reader->arena, node.attributes, read_attribute(reader, field.end, body));
    }
    PACK_EACH (attribute, node.attributes)
        if (attribute->tensor && !*attribute->tensor->name && node.outputs.count)
            attribute->tensor->name = node.outputs.items[0];
    PACK_APPEND(reader->arena, body->nodes, node);
}

static void read_graph(struct pack_onnx_reader *reader, uint64_t end, struct pack_graph_body *body)
{
    struct pack_arena *arena = reader->arena;
    for (struct pack_wire_field field = {0}; pack_wire_next(&reader->wire, end, &field);) {
        if (field.tag == PACK_WIRE_MESSAGE(ONNX_GRAPH_NODE))
            read_node(reader, &field, body);
        else if (field.tag == PACK_WIRE_MESSAGE(ONNX_GRAPH_INITIALIZER))
            PACK_APPEND(arena, body->initializers, pack_onnx_read_tensor(reader, field.end));
        else if (field.tag == PACK_WIRE_MESSAGE(ONNX_GRAPH_SPARSE_INITIALIZER))
            PACK_APPEND(arena, body->initializers, pack_onnx_read_sparse(reader, field.end));
        else if (field.tag == PACK_WIRE_MESSAGE(ONNX_GRAPH_INPUT))
            PACK_APPEND(arena, body->inputs, pack_onnx_read_port(reader, &field));
        else if (field.tag == PACK_WIRE_MESSAGE(ONNX_GRAPH_OUTPUT))
            PACK_APPEND(arena, body->outputs, pack_onnx_read_port(reader, &field));
        else if (field.tag == PACK_WIRE_MESSAGE(ONNX_GRAPH_NAME))
            body->name = pack_onnx_read_text(reader, &field);
        pack_onnx_within(reader, body->inputs.count + body->outputs.count, PACK_MAX_GRAPH_PORTS,
                         "inputs and outputs of a graph");
    }
}

static struct pack_graph_port read_untyped_port(struct pack_onnx_reader *reader,
                                                const struct pack_wire_field *field)
{
    pack_onnx_charge(reader, sizeof(struct pack_graph_port));
    return (struct pack_graph_port){.name = pack_onnx_read_text(reader, field),
                                    .type = PACK_TYPE_UNKNOWN};
}

static void read_opset(struct pack_onnx_reader *reader, const struct pack_wire_field *field,
                       struct pack_opsets *opsets)
{
    if (pack_onnx_within(reader, opsets->count + 1, PACK_MAX_GRAPH_OPSETS, "opset imports"))
        PACK_APPEND(reader->arena, *opsets, pack_onnx_read_opset(reader, field));
}

static void read_function(struct pack_onnx_reader *reader, uint64_t end)
{
    struct pack_arena *arena = reader->arena;
    struct pack_graph_body *body = new_body(reader, NULL);
    body->domain = "";
    for (struct pack_wire_field field = {0}; pack_wire_next(&reader->wire, end, &field);) {
        if (field.tag == PACK_WIRE_MESSAGE(ONNX_FUNCTION_NODE))
            read_node(reader, &field, body);
        else if (field.tag == PACK_WIRE_MESSAGE(ONNX_FUNCTION_INPUT))
            PACK_APPEND(arena, body->inputs, read_untyped_port(reader, &field));
        else if (field.tag == PACK_WIRE_MESSAGE(ONNX_FUNCTION_OUTPUT))
            PACK_APPEND(arena, body->outputs, read_untyped_port(reader, &field));
        else if (field.tag == PACK_WIRE_MESSAGE(ONNX_FUNCTION_OPSET))
            read_opset(reader, &field, &body->opsets);
        else if (field.tag == PACK_WIRE_MESSAGE(ONNX_FUNCTION_NAME))
            body->name = pack_onnx_read_text(reader, &field);
        else if (field.tag == PACK_WIRE_MESSAGE(ONNX_FUNCTION_DOMAIN))
            body->domain = pack_onnx_domain(pack_onnx_read_text(reader, &field));
        else if (field.tag == PACK_WIRE_MESSAGE(ONNX_FUNCTION_DEFAULT_ATTRIBUTE))
            read_attribute(reader, field.end, body); /* for the tensors that it may hold */
    }
}

/* Returns whether the model has a graph. Protobuf merges repeated messages, and so does this. */
static bool read_model(struct pack_onnx_reader *reader)
{
    struct pack_graph *graph = reader->graph;
    struct pack_wire *wire = &reader->wire;
    bool has_graph = false;
    for (struct pack_wire_field field = {0}; pack_wire_next(wire, wire->size, &field);) {
        if (field.tag == PACK_WIRE_VARINT(ONNX_MODEL_IR_VERSION)) {
            graph->ir_version = (int64_t)field.value;
        } else if (field.tag == PACK_WIRE_MESSAGE(ONNX_MODEL_PRODUCER)) {
            graph->producer = pack_onnx_read_text(reader, &field);
        } else if (field.tag == PACK_WIRE_MESSAGE(ONNX_MODEL_OPSET)) {
            read_opset(reader, &field, &graph->opsets);
        } else if (field.tag == PACK_WIRE_MESSAGE(ONNX_MODEL_FUNCTION)) {
            read_function(reader, field.end);
        } else if (field.tag == PACK_WIRE_MESSAGE(ONNX_MODEL_GRAPH)) {
            has_graph = true;
            read_graph(reader, field.end, graph->main);
        }
    }
    return has_graph;
}

/* What a file that is no ONNX model looks like, as a phrase; or NULL. */
static const char *resemblance(struct pack_slice head)
{
    static const struct {
        size_t offset;
        const char *magic, *what;
    } kinds[] = {
        {0, "<", "an HTML or XML page"},
        {0, "{", "JSON"},
        {0, "PK\3\4", "a zip archive, such as a PyTorch checkpoint"},
        {0, "\x1f\x8b", "a gzip stream"},
        {0, "GGUF", "a GGUF file"},
        {0, "version https://", "a Git LFS pointer"},
        {0, "ir_version:", "protobuf text, which needs the extension `.textproto`"},
        {8, "{\"", "a safetensors file"},
    };
    for (size_t i = 0; i < PACK_COUNT_OF(kinds); i++) {
        size_t length = strlen(kinds[i].magic);
        if (head.length >= kinds[i].offset + length &&
            memcmp(head.data + kinds[i].offset, kinds[i].magic, length) == 0)
            return kinds[i].what;
    }
    return NULL;
}

static const char *describe_cut(struct pack_arena *arena, const struct pack_wire *wire)
{
    if (wire->fault == PACK_WIRE_SOUND)
        return pack_format(arena, "it ends after %" PRIu64 " bytes, before any graph", wire->size);
    if (!wire->needed)
        return pack_format(arena, "it is cut short inside a field, at %" PRIu64 " bytes",
                           wire->size);
    return pack_format(arena,
                       "it is cut short: it has %" PRIu64 " bytes and needs at least %" PRIu64,
                       wire->size, wire->needed);
}

static const char *describe_fault(struct pack_onnx_reader *reader, const char *resembles)
{
    const struct pack_wire *wire = &reader->wire;
    struct pack_graph *graph = reader->graph;
    if (wire->size == 0)
        return "it is empty, where an ONNX model is expected";
    /* Writers put the IR version first, so without one this never was a model. */
    if (graph->ir_version <= 0)
        return resembles ? pack_format(reader->arena, "it is not an ONNX model: it looks like %s",
                                       resembles)
                         : "it is not an ONNX model";
    if (wire->fault == PACK_WIRE_MALFORMED)
        return pack_format(reader->arena,
                           "it is damaged: the field at byte %" PRIu64 " is not valid protobuf",
                           wire->fault_at);
    graph->is_cut = true;
    return describe_cut(reader->arena, wire);
}

void pack_onnx_walk(struct pack_arena *arena, struct pack_stream *stream, const char *path,
                    struct pack_graph *graph)
{
    struct pack_onnx_reader reader = {.arena = arena, .graph = graph, .span = PACK_FILE_SPAN(path)};
    graph->producer = "";
    graph->main = new_body(&reader, NULL);
    struct pack_slice head = pack_stream_peek(stream, 16);
    const char *resembles = resemblance(head);
    if (head.length >= 8 && memcmp(head.data + 4, "ORTM", 4) == 0) {
        pack_problem_set(arena, &graph->problem, PACK_PROBLEM_UNSUPPORTED, reader.span,
                         "graphs in ONNX Runtime's own `.ort` format are not read");
        return;
    }
    reader.wire = pack_wire_on_stream(stream);
    bool has_graph = read_model(&reader);
    if (pack_stream_failure(stream))
        pack_problem_set(arena, &graph->problem, PACK_PROBLEM_UNREADABLE, reader.span, "%s",
                         pack_stream_failure(stream));
    else if (reader.wire.fault != PACK_WIRE_STOPPED &&
             (!has_graph || reader.wire.fault != PACK_WIRE_SOUND))
        pack_problem_set(arena, &graph->problem, PACK_PROBLEM_MALFORMED, reader.span, "%s",
                         describe_fault(&reader, resembles));
}
