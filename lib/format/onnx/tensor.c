/* A tensor's name, type and place, without its payload. */
#include <string.h>

#include "base/number.h"
#include "format/onnx/elements.h"
#include "format/onnx/reader.h"

enum {
    LONGEST_COUNTED_LIST = 16 * 1024, /* bytes of packed varints that are read to count them */
    LONGEST_VARINT = 10,
};

struct shape {
    struct pack_dim dims[PACK_MAX_GRAPH_RANK];
    size_t rank;
};

/* One of a tensor's typed lists. Which one counts depends on the dtype, which may come last. */
struct list {
    uint64_t least, most;
    struct pack_extent packed, varints;
};

/* The start of a payload, in either form, kept until the dtype and the shape are known. */
struct head {
    char raw[PACK_MAX_FOLDED_ELEMENTS * sizeof(uint64_t)];
    uint64_t listed[PACK_MAX_FOLDED_ELEMENTS]; /* integers, or the bits of floats */
    size_t count;                              /* of all the lists together */
};

static void add_listed(struct head *head, uint64_t bits)
{
    if (head->count < PACK_COUNT_OF(head->listed))
        head->listed[head->count] = bits;
    head->count++;
}

static void add_packed_reals(struct pack_wire *wire, const struct pack_wire_field *field,
                             size_t width, struct head *head)
{
    if (field->value > PACK_MAX_FOLDED_ELEMENTS * width)
        return;
    struct pack_slice bytes = pack_wire_payload(wire, field);
    for (size_t at = 0; at + width <= bytes.length; at += width)
        add_listed(head, pack_little_endian(bytes.data + at, width));
}

static struct pack_extent read_raw(struct pack_wire *wire, const struct pack_wire_field *field,
                                   struct head *head)
{
    if (field->value <= sizeof head->raw) {
        struct pack_slice bytes = pack_wire_payload(wire, field);
        memcpy(head->raw, bytes.data, bytes.length);
    }
    return (struct pack_extent){field->offset, field->value};
}

static void keep_elements(struct pack_onnx_reader *reader, const struct head *head,
                          struct pack_graph_tensor *tensor)
{
    size_t count;
    if (reader->wire.fault != PACK_WIRE_SOUND || !pack_elements_are_kept(&tensor->type, &count))
        return;
    pack_onnx_charge(reader, count * sizeof *tensor->elements);
    if (tensor->storage == PACK_STORED_RAW)
        tensor->elements = pack_elements_from_bytes(reader->arena, tensor, head->raw);
    else if (tensor->storage == PACK_STORED_VALUES && head->count == count &&
             tensor->least_values == count)
        tensor->elements = pack_elements_from_list(reader->arena, tensor, head->listed);
}

static void add_axis(struct pack_onnx_reader *reader, struct shape *shape, uint64_t size)
{
    if (pack_onnx_within(reader, shape->rank + 1, PACK_MAX_GRAPH_RANK, "axes in a tensor"))
        shape->dims[shape->rank++] = (struct pack_dim){(int64_t)size, NULL};
}

static void read_axes(struct pack_onnx_reader *reader, const struct pack_wire_field *field,
                      uint32_t number, struct shape *shape)
{
    if (field->tag == PACK_WIRE_VARINT(number))
        add_axis(reader, shape, field->value);
    else if (field->tag == PACK_WIRE_MESSAGE(number))
        for (uint64_t size; pack_wire_next_packed(&reader->wire, field->end, &size);)
            add_axis(reader, shape, size);
}

static void keep_shape(struct pack_onnx_reader *reader, const struct shape *shape,
                       struct pack_graph_tensor *tensor)
{
    pack_onnx_within(reader, ++reader->tensors, PACK_MAX_GRAPH_TENSORS, "tensors in a graph");
    pack_onnx_charge(reader, sizeof *tensor + shape->rank * sizeof *shape->dims);
    tensor->type.rank = (int)shape->rank;
    tensor->type.dims = PACK_NEW_ARRAY(reader->arena, struct pack_dim, shape->rank);
    memcpy(tensor->type.dims, shape->dims, shape->rank * sizeof *shape->dims);
}

static void count_values(struct pack_wire *wire, const struct pack_wire_field *field,
                         struct list *list, struct head *head)
{
    uint32_t number = field->tag >> 3;
    uint64_t count = 0;
    if (field->tag != PACK_WIRE_MESSAGE(number) || number == ONNX_TENSOR_STRINGS) {
        count = 1;
        add_listed(head, field->value);
    } else if (number == ONNX_TENSOR_FLOATS || number == ONNX_TENSOR_DOUBLES) {
        size_t width = number == ONNX_TENSOR_FLOATS ? sizeof(float) : sizeof(double);
        count = field->value / width;
        add_packed_reals(wire, field, width, head);
        list->packed = (struct pack_extent){field->offset, field->value};
    } else if (field->value <= LONGEST_COUNTED_LIST) {
        list->varints = (struct pack_extent){field->offset, field->value};
        for (uint64_t value; pack_wire_next_packed(wire, field->end, &value); count++)
            add_listed(head, value);
    } else {
        list->varints = (struct pack_extent){field->offset, field->value};
        list->least += field->value / LONGEST_VARINT;
        list->most += field->value;
    }
    list->least += count;
    list->most += count;
}

static uint32_t list_of(enum pack_dtype dtype)
{
    switch (dtype) {
    case PACK_FLOAT32:
    case PACK_COMPLEX64:
        return ONNX_TENSOR_FLOATS;
    case PACK_FLOAT64:
    case PACK_COMPLEX128:
        return ONNX_TENSOR_DOUBLES;
    case PACK_INT64:
        return ONNX_TENSOR_INT64S;
    case PACK_UINT32:
    case PACK_UINT64:
        return ONNX_TENSOR_UINT64S;
    case PACK_STRING:
        return ONNX_TENSOR_STRINGS;
    default:
        return ONNX_TENSOR_INT32S;
    }
}

static bool parse_size(const char *text, uint64_t *out)
{
    return pack_parse_uint(text, out) && *out <= INT64_MAX;
}

static void read_external_entry(struct pack_onnx_reader *reader,
                                const struct pack_wire_field *field,
                                struct pack_graph_tensor *tensor)
{
    const char *key, *value;
    pack_onnx_read_entry(reader, field, &key, &value);
    bool sound = true;
    if (pack_streq(key, "location"))
        tensor->location = *value ? value : NULL;
    else if (pack_streq(key, "offset"))
        sound = parse_size(value, &tensor->extent.offset);
    else if (pack_streq(key, "length"))
        sound = parse_size(value, &tensor->extent.length);
    else if (pack_streq(key, "checksum"))
        tensor->checksum = value;
    else
        sound = pack_starts_with(key, "prepacked"); /* ONNX Runtime's own */
    if (!sound && !tensor->bad_key) {
        tensor->bad_key = key;
        tensor->bad_value = value;
    }
}

/* Several ways of storing may be present. They rank as they do in ONNX Runtime. */
static void settle_storage(struct pack_graph_tensor *tensor, bool is_external,
                           const struct pack_extent *raw, const struct list *list)
{
    if (is_external) {
        tensor->storage = PACK_STORED_EXTERNAL;
        if (!tensor->extent.length && !pack_type_bytes(&tensor->type, &tensor->extent.length))
            tensor->extent.length = 0;
        return;
    }
    tensor->location = NULL;
    tensor->storage = raw->offset ? PACK_STORED_RAW : PACK_STORED_VALUES;
    tensor->extent = raw->offset ? *raw : list->packed;
    tensor->varints = raw->offset ? (struct pack_extent){0} : list->varints;
    tensor->least_values = list->least;
    tensor->most_values = list->most;
}

struct pack_graph_tensor pack_onnx_read_tensor(struct pack_onnx_reader *reader, uint64_t end)
{
    struct pack_graph_tensor tensor = {.name = pack_onnx_no_name};
    struct list lists[ONNX_TENSOR_UINT64S + 1] = {0};
    struct pack_extent raw = {0};
    struct shape shape;
    shape.rank = 0;
    struct head head;
    head.count = 0;
    bool is_external = false;
    for (struct pack_wire_field field = {0}; pack_wire_next(&reader->wire, end, &field);) {
        switch (field.tag) {
        case PACK_WIRE_VARINT(ONNX_TENSOR_DTYPE):
            tensor.dtype_number = (int32_t)field.value;
            break;
        case PACK_WIRE_MESSAGE(ONNX_TENSOR_NAME):
            tensor.name = pack_onnx_read_name(reader, &field);
            break;
        case PACK_WIRE_MESSAGE(ONNX_TENSOR_RAW):
            raw = read_raw(&reader->wire, &field, &head);
            break;
        case PACK_WIRE_MESSAGE(ONNX_TENSOR_EXTERNAL_DATA):
            read_external_entry(reader, &field, &tensor);
            break;
        case PACK_WIRE_VARINT(ONNX_TENSOR_DATA_LOCATION):
            is_external = field.value == ONNX_LOCATION_EXTERNAL;
            break;
        default:
            if (field.tag >> 3 == ONNX_TENSOR_DIMS)
                read_axes(reader, &field, ONNX_TENSOR_DIMS, &shape);
            else if (field.tag >> 3 < PACK_COUNT_OF(lists))
                count_values(&reader->wire, &field, &lists[field.tag >> 3], &head);
        }
    }
    tensor.type.dtype = pack_dtype_from_onnx(tensor.dtype_number);
    keep_shape(reader, &shape, &tensor);
    settle_storage(&tensor, is_external, &raw, &lists[list_of(tensor.type.dtype)]);
    keep_elements(reader, &head, &tensor);
    return tensor;
}

struct pack_graph_tensor pack_onnx_read_sparse(struct pack_onnx_reader *reader, uint64_t end)
{
    struct pack_graph_tensor tensor = {.name = pack_onnx_no_name, .storage = PACK_STORED_SPARSE};
    struct shape shape;
    shape.rank = 0;
    for (struct pack_wire_field field = {0}; pack_wire_next(&reader->wire, end, &field);) {
        bool is_values = field.tag == PACK_WIRE_MESSAGE(ONNX_SPARSE_VALUES);
        if (!is_values && field.tag != PACK_WIRE_MESSAGE(ONNX_SPARSE_INDICES)) {
            read_axes(reader, &field, ONNX_SPARSE_DIMS, &shape);
            continue;
        }
        struct pack_graph_tensor *part = PACK_NEW(reader->arena, struct pack_graph_tensor);
        *part = pack_onnx_read_tensor(reader, field.end);
        PACK_APPEND(reader->arena, reader->graph->tensors, part);
        if (is_values) {
            tensor.name = part->name;
            tensor.dtype_number = part->dtype_number;
            tensor.type.dtype = part->type.dtype;
        } else if (!*part->name) {
            part->name = tensor.name;
        }
    }
    keep_shape(reader, &shape, &tensor);
    return tensor;
}
