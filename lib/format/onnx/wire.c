/* Reading and writing the protobuf wire format. */
#include "format/onnx/wire.h"

#include <string.h>

#include "base/number.h"

enum {
    LONGEST_VARINT = 10
};

struct pack_wire pack_wire_on_stream(struct pack_stream *stream)
{
    uint64_t position = pack_stream_position(stream);
    return (struct pack_wire){.stream = stream,
                              .window_start = position,
                              .position = position,
                              .size = pack_stream_size(stream)};
}

struct pack_wire pack_wire_on_bytes(struct pack_slice bytes)
{
    return (struct pack_wire){.window = bytes, .size = bytes.length};
}

static bool fail(struct pack_wire *wire, enum pack_wire_fault fault)
{
    if (wire->fault == PACK_WIRE_SOUND)
        wire->fault = fault;
    return false;
}

static bool refill(struct pack_wire *wire, size_t count)
{
    if (!wire->stream || !pack_stream_skip(wire->stream, wire->position - wire->window_start))
        return fail(wire, PACK_WIRE_UNREADABLE);
    wire->window = pack_stream_peek(wire->stream, count);
    wire->window_start = wire->position;
    return wire->window.length >= count || fail(wire, PACK_WIRE_UNREADABLE);
}

/* The `count` bytes at the position, which the caller knows to be within the size. */
static inline const uint8_t *look(struct pack_wire *wire, size_t count)
{
    if (wire->position + count > wire->window_start + wire->window.length && !refill(wire, count))
        return NULL;
    return (const uint8_t *)wire->window.data + (wire->position - wire->window_start);
}

static bool overrun(struct pack_wire *wire, uint64_t end)
{
    return fail(wire, end == wire->size ? PACK_WIRE_CUT : PACK_WIRE_MALFORMED);
}

static inline bool read_varint(struct pack_wire *wire, uint64_t end, uint64_t *out_value)
{
    uint64_t value = 0;
    for (unsigned i = 0; i < LONGEST_VARINT; i++) {
        if (wire->position >= end)
            return overrun(wire, end);
        const uint8_t *byte = look(wire, 1);
        if (!byte)
            return false;
        wire->position++;
        value |= (uint64_t)(*byte & 0x7f) << (7 * i);
        if (*byte < 0x80) {
            *out_value = value;
            return true;
        }
    }
    return fail(wire, PACK_WIRE_MALFORMED);
}

static bool read_fixed(struct pack_wire *wire, uint64_t end, size_t width, uint64_t *out_value)
{
    if (width > end - wire->position)
        return overrun(wire, end);
    const uint8_t *bytes = look(wire, width);
    if (!bytes)
        return false;
    wire->position += width;
    *out_value = pack_little_endian(bytes, width);
    return true;
}

static bool read_length(struct pack_wire *wire, uint64_t end, struct pack_wire_field *field)
{
    if (!read_varint(wire, end, &field->value))
        return false;
    field->offset = wire->position;
    if (!pack_add_fits(field->offset, field->value, &field->end))
        return fail(wire, PACK_WIRE_MALFORMED);
    if (field->end <= end)
        return true;
    wire->needed = field->end;
    return overrun(wire, end);
}

bool pack_wire_next(struct pack_wire *wire, uint64_t end, struct pack_wire_field *field)
{
    if (wire->position < field->end)
        wire->position = field->end;
    if (wire->fault != PACK_WIRE_SOUND || wire->position >= end)
        return false;
    wire->fault_at = field->start = wire->position;
    uint64_t tag = 0;
    if (!read_varint(wire, end, &tag))
        return false;
    if (tag >> 3 == 0 || tag > UINT32_MAX)
        return fail(wire, PACK_WIRE_MALFORMED);
    field->tag = (uint32_t)tag;
    field->offset = wire->position;
    bool sound;
    switch (tag & 7) {
    case PACK_WIRE_MESSAGE(0):
        return read_length(wire, end, field);
    case PACK_WIRE_VARINT(0):
        sound = read_varint(wire, end, &field->value);
        break;
    case PACK_WIRE_FIXED32(0):
        sound = read_fixed(wire, end, sizeof(uint32_t), &field->value);
        break;
    case PACK_WIRE_FIXED64(0):
        sound = read_fixed(wire, end, sizeof(uint64_t), &field->value);
        break;
    default:
        return fail(wire, PACK_WIRE_MALFORMED);
    }
    field->end = wire->position;
    return sound;
}

struct pack_slice pack_wire_payload(struct pack_wire *wire, const struct pack_wire_field *field)
{
    size_t length = field->end - wire->position;
    const uint8_t *bytes = length ? look(wire, length) : NULL;
    return bytes ? (struct pack_slice){(const char *)bytes, length} : (struct pack_slice){"", 0};
}

bool pack_wire_next_packed(struct pack_wire *wire, uint64_t end, uint64_t *out_value)
{
    return wire->fault == PACK_WIRE_SOUND && wire->position < end &&
           read_varint(wire, end, out_value);
}

void pack_wire_put_varint(struct pack_buffer *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        pack_buffer_putc(out, (char)(value | 0x80));
    pack_buffer_putc(out, (char)value);
}

void pack_wire_put_int(struct pack_buffer *out, uint32_t number, int64_t value)
{
    pack_wire_put_varint(out, PACK_WIRE_VARINT(number));
    pack_wire_put_varint(out, (uint64_t)value);
}

void pack_wire_put_bytes(struct pack_buffer *out, uint32_t number, const void *bytes, size_t length)
{
    pack_wire_put_varint(out, PACK_WIRE_MESSAGE(number));
    pack_wire_put_varint(out, length);
    if (length)
        pack_buffer_add(out, bytes, length);
}

void pack_wire_put_text(struct pack_buffer *out, uint32_t number, const char *text)
{
    pack_wire_put_bytes(out, number, text, strlen(text));
}
