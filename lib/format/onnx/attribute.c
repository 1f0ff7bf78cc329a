/* An attribute of a node: its type, its value, and the start of a list. */
#include "base/number.h"
#include "format/onnx/reader.h"

enum {
    LONGEST_KEPT_TEXT = 4096,
    ITEM_BYTES = 24, /* of memory, for an item of a list */
};

static struct pack_graph_tensor *keep_tensor(struct pack_onnx_reader *reader,
                                             struct pack_graph_tensor tensor)
{
    struct pack_graph_tensor *kept = PACK_NEW(reader->arena, struct pack_graph_tensor);
    *kept = tensor;
    PACK_APPEND(reader->arena, reader->graph->tensors, kept);
    return kept;
}

/* Counts one more item of the list, and returns whether to keep it. */
static bool count_item(struct pack_onnx_reader *reader, struct pack_graph_attribute *attribute)
{
    return attribute->length++ < PACK_MAX_GRAPH_RANK && pack_onnx_charge(reader, ITEM_BYTES);
}

static void add_integer(struct pack_onnx_reader *reader, struct pack_graph_attribute *attribute,
                        uint64_t value)
{
    if (count_item(reader, attribute))
        PACK_APPEND(reader->arena, attribute->integers, (int64_t)value);
}

static void add_real(struct pack_onnx_reader *reader, struct pack_graph_attribute *attribute,
                     uint64_t bits)
{
    if (count_item(reader, attribute))
        PACK_APPEND(reader->arena, attribute->reals, pack_float_from_bits((uint32_t)bits));
}

static void add_packed_reals(struct pack_onnx_reader *reader, const struct pack_wire_field *field,
                             struct pack_graph_attribute *attribute)
{
    struct pack_wire_field head = *field;
    if (field->value > PACK_MAX_GRAPH_RANK * sizeof(float))
        head.end = head.offset + PACK_MAX_GRAPH_RANK * sizeof(float);
    struct pack_slice bytes = pack_wire_payload(&reader->wire, &head);
    for (size_t at = 0; at + sizeof(float) <= bytes.length; at += sizeof(float))
        add_real(reader, attribute, pack_little_endian(bytes.data + at, sizeof(float)));
    attribute->length += (field->end - head.end) / sizeof(float);
}

static const char *read_short_text(struct pack_onnx_reader *reader,
                                   const struct pack_wire_field *field)
{
    return field->value <= LONGEST_KEPT_TEXT ? pack_onnx_read_text(reader, field) : NULL;
}

static void read_list_field(struct pack_onnx_reader *reader, const struct pack_wire_field *field,
                            struct pack_graph_attribute *attribute)
{
    if (field->tag == PACK_WIRE_VARINT(ONNX_ATTRIBUTE_INTS)) {
        add_integer(reader, attribute, field->value);
    } else if (field->tag == PACK_WIRE_MESSAGE(ONNX_ATTRIBUTE_INTS)) {
        for (uint64_t value; pack_wire_next_packed(&reader->wire, field->end, &value);)
            add_integer(reader, attribute, value);
    } else if (field->tag == PACK_WIRE_FIXED32(ONNX_ATTRIBUTE_FLOATS)) {
        add_real(reader, attribute, field->value);
    } else if (field->tag == PACK_WIRE_MESSAGE(ONNX_ATTRIBUTE_FLOATS)) {
        add_packed_reals(reader, field, attribute);
    } else if (field->tag == PACK_WIRE_MESSAGE(ONNX_ATTRIBUTE_TEXTS) &&
               count_item(reader, attribute)) {
        const char *text = read_short_text(reader, field);
        PACK_APPEND(reader->arena, attribute->texts, text ? text : "");
    }
}

static void read_body(struct pack_onnx_reader *reader, uint64_t end, struct pack_graph_body *parent,
                      struct pack_graph_attribute *attribute)
{
    struct pack_graph_body *body = pack_onnx_read_subgraph(reader, end, parent);
    if (body)
        PACK_APPEND(reader->arena, attribute->bodies, body);
}

struct pack_graph_attribute pack_onnx_read_attribute(struct pack_onnx_reader *reader, uint64_t end,
                                                     struct pack_graph_body *body)
{
    struct pack_graph_attribute attribute = {.name = pack_onnx_no_name};
    pack_onnx_charge(reader, sizeof attribute);
    for (struct pack_wire_field field = {0}; pack_wire_next(&reader->wire, end, &field);) {
        switch (field.tag) {
        case PACK_WIRE_MESSAGE(ONNX_ATTRIBUTE_NAME):
            attribute.name = pack_onnx_read_name(reader, &field);
            break;
        case PACK_WIRE_VARINT(ONNX_ATTRIBUTE_TYPE):
            if (field.value < PACK_ATTRIBUTE_TYPE_COUNT)
                attribute.type = (enum pack_attribute_type)field.value;
            break;
        case PACK_WIRE_FIXED32(ONNX_ATTRIBUTE_FLOAT):
            attribute.real = pack_float_from_bits((uint32_t)field.value);
            break;
        case PACK_WIRE_VARINT(ONNX_ATTRIBUTE_INT):
            attribute.integer = (int64_t)field.value;
            break;
        case PACK_WIRE_MESSAGE(ONNX_ATTRIBUTE_TEXT):
            attribute.text = read_short_text(reader, &field);
            break;
        case PACK_WIRE_MESSAGE(ONNX_ATTRIBUTE_REFERENCE):
            attribute.reference = field.value ? pack_onnx_read_name(reader, &field) : NULL;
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
            read_body(reader, field.end, body, &attribute);
            break;
        default:
            read_list_field(reader, &field, &attribute);
        }
    }
    return attribute;
}
