/* The walk over a model, its graphs, functions, nodes and attributes. */
#include <inttypes.h>
#include <string.h>

#include "format/onnx/reader.h"

static void read_graph(struct pack_onnx_reader *reader, uint64_t end, struct pack_graph_body *body);

/* A body's long lists grow in place. Doubling them in the arena would keep every earlier copy. */
#define APPEND_IN_PLACE(reader, vec, item)                                                         \
    do {                                                                                           \
        __typeof__(*(vec).items) item_ = (item);                                                   \
        if ((vec).count == (vec).capacity)                                                         \
            (vec).items = grow(reader, (vec).items, &(vec).capacity, sizeof item_);                \
        (vec).items[(vec).count++] = item_;                                                        \
    } while (0)

static void *grow(struct pack_onnx_reader *reader, void *items, size_t *capacity, size_t item_size)
{
    size_t added = *capacity / 4 + 4;
    *capacity += added;
    pack_onnx_charge(reader, added * item_size);
    return pack_block_resize(reader->arena, items, *capacity * item_size);
}

static struct pack_graph_body *new_body(struct pack_onnx_reader *reader,
                                        struct pack_graph_body *parent)
{
    struct pack_graph_body *body = PACK_NEW(reader->arena, struct pack_graph_body);
    body->name = "";
    body->position = (uint32_t)reader->graph->bodies.count;
    body->parent = parent;
    pack_onnx_charge(reader, 2 * sizeof *body);
    PACK_APPEND(reader->arena, reader->graph->bodies, body);
    return body;
}

struct pack_graph_body *pack_onnx_read_subgraph(struct pack_onnx_reader *reader, uint64_t end,
                                                struct pack_graph_body *parent)
{
    if (!pack_onnx_within(reader, reader->depth + 1, PACK_MAX_GRAPH_DEPTH, "nested subgraphs"))
        return NULL;
    struct pack_graph_body *body = new_body(reader, parent);
    reader->depth++;
    read_graph(reader, end, body);
    reader->depth--;
    return body;
}

static void read_name(struct pack_onnx_reader *reader, const struct pack_wire_field *field,
                      struct pack_strings *names)
{
    pack_onnx_charge(reader, 2 * sizeof *names->items);
    PACK_APPEND(reader->arena, *names, pack_onnx_read_name(reader, field));
}

static void read_node(struct pack_onnx_reader *reader, const struct pack_wire_field *message,
                      struct pack_graph_body *body)
{
    struct pack_graph_node node = {.name = "",
                                   .op = pack_onnx_no_name,
                                   .domain = pack_onnx_no_name,
                                   .extent = {message->offset, message->value}};
    pack_onnx_within(reader, ++reader->nodes, PACK_MAX_GRAPH_NODES, "nodes in a graph");

    for (struct pack_wire_field field = {0}; pack_wire_next(&reader->wire, message->end, &field);) {
        if (field.tag == PACK_WIRE_MESSAGE(ONNX_NODE_INPUT))
            read_name(reader, &field, &node.inputs);
        else if (field.tag == PACK_WIRE_MESSAGE(ONNX_NODE_OUTPUT))
            read_name(reader, &field, &node.outputs);
        else if (field.tag == PACK_WIRE_MESSAGE(ONNX_NODE_NAME))
            node.name = pack_onnx_read_text(reader, &field);
        else if (field.tag == PACK_WIRE_MESSAGE(ONNX_NODE_OP))
            node.op = pack_onnx_read_name(reader, &field);
        else if (field.tag == PACK_WIRE_MESSAGE(ONNX_NODE_DOMAIN))
            node.domain = pack_onnx_domain(pack_onnx_read_name(reader, &field));
        else if (field.tag == PACK_WIRE_MESSAGE(ONNX_NODE_ATTRIBUTE) &&
                 pack_onnx_within(reader, node.attributes.count + 1, PACK_MAX_NODE_ATTRIBUTES,
                                  "attributes in a node"))
            PACK_APPEND(reader->arena, node.attributes,
                        pack_onnx_read_attribute(reader, field.end, body));
    }
    PACK_EACH (attribute, node.attributes)
        if (attribute->tensor && !*attribute->tensor->name && node.outputs.count)
            attribute->tensor->name = node.outputs.items[0];
    APPEND_IN_PLACE(reader, body->nodes, node);
}

static void read_tensor_type(struct pack_onnx_reader *reader, uint64_t end,
                             struct pack_value_info *info)
{
    struct pack_wire *wire = &reader->wire;
    for (struct pack_wire_field kind = {0}; pack_wire_next(wire, end, &kind);) {
        if (kind.tag != PACK_WIRE_MESSAGE(ONNX_TYPE_TENSOR))
            continue;
        for (struct pack_wire_field field = {0}; pack_wire_next(wire, kind.end, &field);) {
            if (field.tag == PACK_WIRE_VARINT(ONNX_TENSOR_TYPE_DTYPE))
                info->dtype = pack_dtype_from_onnx((int32_t)field.value);
            else if (field.tag == PACK_WIRE_MESSAGE(ONNX_TENSOR_TYPE_SHAPE))
                info->shape = pack_onnx_read_shape(reader, &field);
        }
    }
}

/* There may be one for every node, so it is walked by hand, and only a new shape is decoded. */
static void read_value_info(struct pack_onnx_reader *reader, uint64_t end,
                            struct pack_graph_body *body)
{
    struct pack_value_info info = {.name = pack_onnx_no_name};
    for (struct pack_wire_field field = {0}; pack_wire_next(&reader->wire, end, &field);) {
        if (field.tag == PACK_WIRE_MESSAGE(ONNX_VALUE_NAME))
            info.name = pack_onnx_read_name(reader, &field);
        else if (field.tag == PACK_WIRE_MESSAGE(ONNX_VALUE_TYPE))
            read_tensor_type(reader, field.end, &info);
    }
    if (info.dtype)
        APPEND_IN_PLACE(reader, body->value_info, info);
}

static void read_graph(struct pack_onnx_reader *reader, uint64_t end, struct pack_graph_body *body)
{
    struct pack_arena *arena = reader->arena;
    for (struct pack_wire_field field = {0}; pack_wire_next(&reader->wire, end, &field);) {
        if (field.tag == PACK_WIRE_MESSAGE(ONNX_GRAPH_NODE))
            read_node(reader, &field, body);
        else if (field.tag == PACK_WIRE_MESSAGE(ONNX_GRAPH_INITIALIZER))
            APPEND_IN_PLACE(reader, body->initializers, pack_onnx_read_tensor(reader, field.end));
        else if (field.tag == PACK_WIRE_MESSAGE(ONNX_GRAPH_SPARSE_INITIALIZER))
            APPEND_IN_PLACE(reader, body->initializers, pack_onnx_read_sparse(reader, field.end));
        else if (field.tag == PACK_WIRE_MESSAGE(ONNX_GRAPH_INPUT))
            PACK_APPEND(arena, body->inputs, pack_onnx_read_port(reader, &field));
        else if (field.tag == PACK_WIRE_MESSAGE(ONNX_GRAPH_OUTPUT))
            PACK_APPEND(arena, body->outputs, pack_onnx_read_port(reader, &field));
        else if (field.tag == PACK_WIRE_MESSAGE(ONNX_GRAPH_VALUE_INFO))
            read_value_info(reader, field.end, body);
        else if (field.tag == PACK_WIRE_MESSAGE(ONNX_GRAPH_NAME))
            body->name = pack_onnx_read_text(reader, &field);
        pack_onnx_within(reader, body->inputs.count + body->outputs.count, PACK_MAX_GRAPH_PORTS,
                         "inputs and outputs of a graph");
    }
}

static struct pack_graph_port read_untyped_port(struct pack_onnx_reader *reader,
                                                const struct pack_wire_field *field)
{
    pack_onnx_charge(reader, 4 * sizeof(struct pack_graph_port));
    return (struct pack_graph_port){.name = pack_onnx_read_name(reader, field),
                                    .type = PACK_TYPE_UNKNOWN};
}

static void read_opset(struct pack_onnx_reader *reader, const struct pack_wire_field *field,
                       struct pack_opsets *opsets)
{
    if (pack_onnx_within(reader, opsets->count + 1, PACK_MAX_GRAPH_OPSETS, "opset imports"))
        PACK_APPEND(reader->arena, *opsets, pack_onnx_read_opset(reader, field));
}

static void read_default(struct pack_onnx_reader *reader, uint64_t end,
                         struct pack_graph_body *body)
{
    if (pack_onnx_within(reader, body->defaults.count + 1, PACK_MAX_NODE_ATTRIBUTES,
                         "attributes in a function"))
        PACK_APPEND(reader->arena, body->defaults, pack_onnx_read_attribute(reader, end, body));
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
            read_default(reader, field.end, body);
    }
}

/* Returns whether the model has a graph. Protobuf merges repeated messages, and so does this. */
static bool read_model(struct pack_onnx_reader *reader)
{
    struct pack_graph *graph = reader->graph;
    struct pack_wire *wire = &reader->wire;
    bool has_graph = false;
    graph->ir_version = PACK_UNKNOWN;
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
    graph->name_count = 1;
    graph->main = new_body(&reader, NULL);
    struct pack_slice head = pack_stream_peek(stream, 16);
    const char *resembles = resemblance(head);
    if (head.length >= 8 && memcmp(head.data + 4, "ORTM", 4) == 0) {
        pack_problem_set(arena, &graph->problem, PACK_PROBLEM_UNSUPPORTED, reader.span,
                         "graphs in ONNX Runtime's own `.ort` format are not read");
        return;
    }
    reader.wire = pack_wire_on_stream(stream);
    reader.scratch = pack_arena_child(arena);
    bool has_graph = read_model(&reader);
    pack_arena_destroy(reader.scratch);
    if (pack_stream_failure(stream))
        pack_problem_set(arena, &graph->problem, PACK_PROBLEM_UNREADABLE, reader.span, "%s",
                         pack_stream_failure(stream));
    else if (reader.wire.fault != PACK_WIRE_STOPPED &&
             (!has_graph || reader.wire.fault != PACK_WIRE_SOUND))
        pack_problem_set(arena, &graph->problem, PACK_PROBLEM_MALFORMED, reader.span, "%s",
                         describe_fault(&reader, resembles));
}
