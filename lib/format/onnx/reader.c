/* The limits of a walk, and the small messages, which protobuf-c decodes. */
#include "format/onnx/reader.h"

#include <inttypes.h>
#include <stdalign.h>
#include <string.h>

#include "base/number.h"
#include "format/onnx/signature.pb-c.h"

enum {
    INDEX_BYTES = 64 /* of memory, for an entry of a map */
};

bool pack_onnx_within(struct pack_onnx_reader *reader, uint64_t count, uint64_t limit,
                      const char *what)
{
    if (count <= limit)
        return true;
    reader->wire.fault = PACK_WIRE_STOPPED;
    return pack_problem_set(reader->arena, &reader->graph->problem, PACK_PROBLEM_LIMIT,
                            reader->span, "it goes beyond the limit of %" PRIu64 " %s", limit,
                            what);
}

bool pack_onnx_charge(struct pack_onnx_reader *reader, uint64_t bytes)
{
    reader->memory += bytes;
    return pack_onnx_within(reader, reader->memory / PACK_MIB, PACK_MAX_GRAPH_MEMORY_MIB,
                            "MiB for the names and structure of a graph");
}

/* A name's number is stored just before its text. */
static const char no_name[sizeof(uint32_t) + 1];
const char *const pack_onnx_no_name = no_name + sizeof(uint32_t);

uint32_t pack_graph_name_number(const char *name)
{
    uint32_t number;
    memcpy(&number, name - sizeof number, sizeof number);
    return number;
}

static const char *intern(struct pack_onnx_reader *reader, const char *bytes, size_t length)
{
    length = strnlen(bytes, length);
    char *name = length ? pack_map_get_bytes(&reader->names, bytes, length) : NULL;
    if (name || !length || !pack_onnx_charge(reader, length + INDEX_BYTES))
        return name ? name : pack_onnx_no_name;
    uint32_t number = reader->graph->name_count++;
    name = (char *)pack_alloc(reader->arena, sizeof number + length + 1, 1) + sizeof number;
    memcpy(name - sizeof number, &number, sizeof number);
    memcpy(name, bytes, length);
    return *pack_map_slot(reader->scratch, &reader->names, name, length) = name;
}

const char *pack_onnx_domain(const char *domain)
{
    return !*domain || pack_streq(domain, "ai.onnx") ? pack_onnx_no_name : domain;
}

static struct pack_slice small_payload(struct pack_onnx_reader *reader,
                                       const struct pack_wire_field *field)
{
    if (pack_onnx_within(reader, field->value, PACK_MAX_GRAPH_NAME, "bytes in a name or port"))
        return pack_wire_payload(&reader->wire, field);
    return (struct pack_slice){"", 0};
}

const char *pack_onnx_read_text(struct pack_onnx_reader *reader,
                                const struct pack_wire_field *field)
{
    struct pack_slice text = small_payload(reader, field);
    pack_onnx_charge(reader, text.length + alignof(max_align_t));
    return pack_strndup(reader->arena, text.data, text.length);
}

const char *pack_onnx_read_name(struct pack_onnx_reader *reader,
                                const struct pack_wire_field *field)
{
    struct pack_slice text = small_payload(reader, field);
    return intern(reader, text.data, text.length);
}

/* Memory for one decoded message. Nearly all fit the space on the stack. */
struct scratch {
    alignas(max_align_t) char space[2048];
    size_t used;
    struct pack_onnx_reader *reader;
    bool exhausted;
};

static void *scratch_allocate(void *context, size_t size)
{
    struct scratch *scratch = context;
    size_t unit = alignof(max_align_t), rounded = (size + unit - 1) / unit * unit;
    if (rounded <= sizeof scratch->space - scratch->used) {
        scratch->used += rounded;
        return scratch->space + scratch->used - rounded;
    }
    scratch->reader->memory += rounded;
    void *memory = pack_try_alloc(scratch->reader->arena, 1, size);
    scratch->exhausted |= !memory;
    return memory;
}

static void scratch_release(void *context, void *memory)
{
    (void)context;
    (void)memory;
}

/* NULL after a fault. */
static const void *decode(struct pack_onnx_reader *reader, struct pack_slice bytes,
                          const ProtobufCMessageDescriptor *descriptor, struct scratch *scratch)
{
    if (reader->wire.fault != PACK_WIRE_SOUND)
        return NULL;
    scratch->used = 0;
    scratch->reader = reader;
    scratch->exhausted = false;
    ProtobufCAllocator allocator = {scratch_allocate, scratch_release, scratch};
    const void *message = protobuf_c_message_unpack(descriptor, &allocator, bytes.length,
                                                    (const uint8_t *)bytes.data);
    if (scratch->exhausted)
        pack_arena_exhausted(reader->arena);
    if (!message)
        reader->wire.fault = PACK_WIRE_MALFORMED;
    return message;
}

static const char *keep(struct pack_onnx_reader *reader, const char *text)
{
    return text ? intern(reader, text, strlen(text)) : pack_onnx_no_name;
}

static struct pack_type tensor_type(struct pack_onnx_reader *reader, int32_t dtype,
                                    const PackOnnx__Shape *shape)
{
    struct pack_type type = {pack_dtype_from_onnx(dtype), PACK_UNKNOWN, NULL};
    if (!shape || !pack_onnx_within(reader, shape->n_axes, PACK_MAX_GRAPH_RANK, "axes in a port"))
        return type;
    pack_onnx_charge(reader, shape->n_axes * sizeof *type.dims);
    type.rank = (int)shape->n_axes;
    type.dims = PACK_NEW_ARRAY(reader->arena, struct pack_dim, shape->n_axes);
    for (size_t i = 0; i < shape->n_axes; i++) {
        const PackOnnx__Axis *axis = shape->axes[i];
        bool fixed = axis->has_size && axis->size >= 0; /* some exporters write -1 for "any" */
        type.dims[i].size = fixed ? axis->size : PACK_UNKNOWN;
        if (!fixed && axis->symbol && *axis->symbol)
            type.dims[i].symbol = keep(reader, axis->symbol);
    }
    return type;
}

const struct pack_declared_shape *pack_onnx_read_shape(struct pack_onnx_reader *reader,
                                                       const struct pack_wire_field *field)
{
    struct pack_slice bytes = small_payload(reader, field);
    struct pack_declared_shape *shape =
        pack_map_get_bytes(&reader->shapes, bytes.data, bytes.length);
    if (shape || !bytes.length || reader->graph->shape_count == PACK_MAX_DECLARED_SHAPES ||
        !pack_onnx_charge(reader, sizeof *shape + bytes.length + INDEX_BYTES))
        return shape;
    struct scratch scratch;
    shape = PACK_NEW(reader->arena, struct pack_declared_shape);
    shape->number = reader->graph->shape_count++;
    shape->type =
        tensor_type(reader, 0, decode(reader, bytes, &pack_onnx__shape__descriptor, &scratch));
    const char *key = pack_strndup(reader->scratch, bytes.data, bytes.length);
    return *pack_map_slot(reader->scratch, &reader->shapes, key, bytes.length) = shape;
}

static const char *kind_of(const PackOnnx__Type *type)
{
    if (type->tensor)
        return "tensor";
    if (type->sequence)
        return "sequence";
    if (type->has_map)
        return "map";
    if (type->has_sparse)
        return "sparse tensor";
    return type->maybe ? "optional value" : NULL;
}

/* Looks into a sequence, an optional value, or an optional sequence. */
static void read_item(struct pack_onnx_reader *reader, const PackOnnx__Container *container,
                      struct pack_graph_port *port)
{
    struct scratch scratch;
    struct pack_slice bytes = {(const char *)container->item.data, container->item.len};
    const PackOnnx__Type *item = decode(reader, bytes, &pack_onnx__type__descriptor, &scratch);
    if (item && item->tensor) {
        port->item_dtype = pack_dtype_from_onnx(item->tensor->dtype);
    } else if (item && item->sequence && !port->holds_sequence) {
        port->holds_sequence = true;
        read_item(reader, item->sequence, port);
    }
}

struct pack_graph_port pack_onnx_read_port(struct pack_onnx_reader *reader,
                                           const struct pack_wire_field *field)
{
    struct pack_graph_port port = {.name = pack_onnx_no_name, .type = PACK_TYPE_UNKNOWN};
    struct scratch scratch;
    const PackOnnx__Port *message =
        decode(reader, small_payload(reader, field), &pack_onnx__port__descriptor, &scratch);
    if (!message || !pack_onnx_charge(reader, 4 * sizeof port))
        return port;
    port.name = keep(reader, message->name);
    if (!message->type)
        return port;
    port.kind = kind_of(message->type);
    port.is_tensor = message->type->tensor != NULL;
    if (message->type->tensor)
        port.type = tensor_type(reader, message->type->tensor->dtype, message->type->tensor->shape);
    else if (message->type->sequence || message->type->maybe)
        read_item(reader, message->type->sequence ? message->type->sequence : message->type->maybe,
                  &port);
    return port;
}

struct pack_opset pack_onnx_read_opset(struct pack_onnx_reader *reader,
                                       const struct pack_wire_field *field)
{
    struct scratch scratch;
    const PackOnnx__Opset *opset =
        decode(reader, small_payload(reader, field), &pack_onnx__opset__descriptor, &scratch);
    if (!opset)
        return (struct pack_opset){"", 0};
    return (struct pack_opset){pack_onnx_domain(keep(reader, opset->domain)), opset->version};
}

struct pack_onnx_entry pack_onnx_parse_entry(struct pack_slice bytes)
{
    struct pack_wire wire = pack_wire_on_bytes(bytes);
    struct pack_onnx_entry entry = {{"", 0}, {"", 0}, false};
    for (struct pack_wire_field field = {0}; pack_wire_next(&wire, bytes.length, &field);) {
        if (field.tag == PACK_WIRE_MESSAGE(ONNX_ENTRY_KEY))
            entry.key = pack_wire_payload(&wire, &field);
        else if (field.tag == PACK_WIRE_MESSAGE(ONNX_ENTRY_VALUE))
            entry.value = pack_wire_payload(&wire, &field);
    }
    entry.is_sound = wire.fault == PACK_WIRE_SOUND &&
                     !memchr(entry.key.data, 0, entry.key.length) &&
                     !memchr(entry.value.data, 0, entry.value.length);
    return entry;
}

void pack_onnx_read_entry(struct pack_onnx_reader *reader, const struct pack_wire_field *field,
                          const char **out_key, const char **out_value)
{
    struct pack_onnx_entry entry = pack_onnx_parse_entry(small_payload(reader, field));
    if (!entry.is_sound)
        reader->wire.fault = PACK_WIRE_MALFORMED;
    pack_onnx_charge(reader, entry.key.length + entry.value.length + alignof(max_align_t));
    *out_key = pack_strndup(reader->arena, entry.key.data, entry.key.length);
    *out_value = pack_strndup(reader->arena, entry.value.data, entry.value.length);
}
