/* The protobuf wire format, field by field, so that large payloads are stepped over unread:
 *
 *     for (struct pack_wire_field field = {0}; pack_wire_next(wire, end, &field);)
 *         if (field.tag == PACK_WIRE_MESSAGE(7))
 *             read_nested(wire, field.end);
 */
#ifndef PACK_FORMAT_ONNX_WIRE_H
#define PACK_FORMAT_ONNX_WIRE_H

#include "store/stream.h"

/* A tag is a field's number and wire type. Protobuf takes a known number of another type for an
 * unknown field, so readers match whole tags. */
#define PACK_WIRE_VARINT(number) ((number) << 3 | 0)
#define PACK_WIRE_FIXED64(number) ((number) << 3 | 1)
#define PACK_WIRE_MESSAGE(number) ((number) << 3 | 2) /* or bytes, text, packed numbers */
#define PACK_WIRE_FIXED32(number) ((number) << 3 | 5)

enum pack_wire_fault {
    PACK_WIRE_SOUND,
    PACK_WIRE_CUT,        /* the input ends inside a field */
    PACK_WIRE_MALFORMED,  /* a bad tag or varint, or a field that overruns its message */
    PACK_WIRE_UNREADABLE, /* see pack_stream_failure() */
    PACK_WIRE_STOPPED,    /* set by the caller, to end every enclosing loop */
};

struct pack_wire {
    struct pack_stream *stream; /* NULL when all the bytes are in the window */
    struct pack_slice window;
    uint64_t window_start, position, size;
    enum pack_wire_fault fault;
    uint64_t fault_at; /* where the faulty field starts */
    uint64_t needed;   /* of a cut: the size that would hold the field, or 0 if unknown */
};

struct pack_wire_field {
    uint32_t tag;
    uint64_t value;              /* the number, its bits, or the length of the payload */
    uint64_t start, offset, end; /* of the tag, of the payload, and of the next field */
};

struct pack_wire pack_wire_on_stream(struct pack_stream *stream);
struct pack_wire pack_wire_on_bytes(struct pack_slice bytes);

/* Steps over what is left of `field`, which starts zeroed, and reads the head of the next one.
 * False at `end`, the end of the enclosing message, and after any fault. */
bool pack_wire_next(struct pack_wire *wire, uint64_t end, struct pack_wire_field *field);

/* The payload of the field just read, valid until the next call. The caller bounds its length.
 * Empty after a fault. */
struct pack_slice pack_wire_payload(struct pack_wire *wire, const struct pack_wire_field *field);

/* The next number of a packed field that ends at `end`. */
bool pack_wire_next_packed(struct pack_wire *wire, uint64_t end, uint64_t *out_value);

void pack_wire_put_varint(struct pack_buffer *out, uint64_t value);
void pack_wire_put_int(struct pack_buffer *out, uint32_t number, int64_t value);
void pack_wire_put_bytes(struct pack_buffer *out, uint32_t number, const void *bytes,
                         size_t length);
void pack_wire_put_text(struct pack_buffer *out, uint32_t number, const char *text);

#endif
