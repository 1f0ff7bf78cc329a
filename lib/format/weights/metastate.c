/* Reads the few fields of a `MetaState` message that can be checked, and steps over the rest. */
#include "format/weights/metastate.h"

#include <inttypes.h>
#include <string.h>

#include "base/number.h"
#include "format/onnx/wire.h"

enum {
    FILE_NAME = 1,
    FILE_SIZE = 2,
    MAP_KEY = 1,
    MAP_VALUE = 2,
    SPAN_OFFSET = 1,
    SPAN_SIZE = 2,
    LONGEST_TEXT = 1024,
};

/* The fields that describe each buffer's file, and map operators to spans of it. */
static const struct {
    uint32_t file, spans;
} numbers[PACK_METASTATE_KINDS] = {
    [PACK_METASTATE_CONSTANTS] = {35, 15},
    [PACK_METASTATE_SUPER] = {36, 14},
    [PACK_METASTATE_INPUT] = {37, 0},
    [PACK_METASTATE_CONTROL] = {41, 17},
};

static void read_text(struct pack_wire *wire, const struct pack_wire_field *field,
                      char text[static LONGEST_TEXT + 1])
{
    struct pack_slice bytes = {"", 0};
    if (field->value <= LONGEST_TEXT)
        bytes = pack_wire_payload(wire, field);
    if (bytes.length)
        memcpy(text, bytes.data, bytes.length);
    text[bytes.length] = '\0';
}

static void read_file(struct pack_arena *arena, struct pack_wire *wire, uint64_t end,
                      struct pack_metastate_buffer *buffer)
{
    char name[LONGEST_TEXT + 1] = "";
    for (struct pack_wire_field field = {0}; pack_wire_next(wire, end, &field);) {
        if (field.tag == PACK_WIRE_MESSAGE(FILE_NAME))
            read_text(wire, &field, name);
        else if (field.tag == PACK_WIRE_VARINT(FILE_SIZE))
            buffer->size = field.value;
    }
    if (name[0])
        buffer->file_name = pack_strdup(arena, name);
}

static uint64_t read_span_end(struct pack_wire *wire, uint64_t end)
{
    uint64_t offset = 0, size = 0, sum;
    for (struct pack_wire_field field = {0}; pack_wire_next(wire, end, &field);) {
        if (field.tag == PACK_WIRE_VARINT(SPAN_OFFSET))
            offset = field.value;
        else if (field.tag == PACK_WIRE_VARINT(SPAN_SIZE))
            size = field.value;
    }
    return pack_add_fits(offset, size, &sum) ? sum : UINT64_MAX;
}

static void read_span(struct pack_arena *arena, struct pack_wire *wire, uint64_t end,
                      struct pack_metastate_buffer *buffer)
{
    char name[LONGEST_TEXT + 1];
    uint64_t span_end = 0;
    name[0] = '\0';
    for (struct pack_wire_field field = {0}; pack_wire_next(wire, end, &field);) {
        if (field.tag == PACK_WIRE_MESSAGE(MAP_KEY))
            read_text(wire, &field, name);
        else if (field.tag == PACK_WIRE_MESSAGE(MAP_VALUE))
            span_end = read_span_end(wire, field.end);
    }
    buffer->span_count++;
    if (span_end > buffer->span_end) {
        size_t size = strlen(name) + 1;
        buffer->span_end = span_end;
        buffer->span_operator =
            memcpy(pack_block_resize(arena, buffer->span_operator, size), name, size);
    }
}

static struct pack_wire read_state(struct pack_arena *arena, struct pack_stream *stream,
                                   struct pack_metastate *state)
{
    struct pack_wire wire = pack_wire_on_stream(stream);
    for (struct pack_wire_field field = {0}; pack_wire_next(&wire, wire.size, &field);) {
        for (size_t kind = 0; kind < PACK_METASTATE_KINDS; kind++) {
            if (field.tag == PACK_WIRE_MESSAGE(numbers[kind].file))
                read_file(arena, &wire, field.end, &state->buffers[kind]);
            else if (numbers[kind].spans && field.tag == PACK_WIRE_MESSAGE(numbers[kind].spans))
                read_span(arena, &wire, field.end, &state->buffers[kind]);
        }
    }
    return wire;
}

static void parse(struct pack_arena *arena, struct pack_file *file, struct pack_metastate *state)
{
    struct pack_span span = PACK_FILE_SPAN(file->path);
    if (file->size > PACK_MAX_METASTATE_BYTES) {
        pack_problem_set(arena, &state->problem, PACK_PROBLEM_LIMIT, span,
                         "the state is larger than the limit of %s",
                         pack_format_size(arena, PACK_MAX_METASTATE_BYTES));
        return;
    }
    struct pack_stream *stream = pack_stream_open(arena, file);
    struct pack_wire wire = read_state(arena, stream, state);
    if (pack_stream_failure(stream))
        pack_problem_set(arena, &state->problem, PACK_PROBLEM_UNREADABLE, span, "%s",
                         pack_stream_failure(stream));
    else if (wire.fault != PACK_WIRE_SOUND)
        pack_problem_set(arena, &state->problem, PACK_PROBLEM_MALFORMED, span,
                         "the field at byte %" PRIu64 " %s", wire.fault_at,
                         wire.fault == PACK_WIRE_CUT ? "is cut short" : "is not protobuf");
    else if (!state->buffers[PACK_METASTATE_CONSTANTS].file_name)
        pack_problem_set(arena, &state->problem, PACK_PROBLEM_MALFORMED, span,
                         "it names no file of constants");
    pack_stream_close(stream);
}

const struct pack_metastate *pack_metastate_read(struct pack_file *file)
{
    static const char key;
    void **memo = pack_file_memo(file, &key);
    if (!*memo) {
        struct pack_arena *arena = pack_store_arena(file->store);
        struct pack_metastate *state = PACK_NEW(arena, struct pack_metastate);
        parse(arena, file, state);
        *memo = state;
    }
    return *memo;
}

void pack_metastate_skim(struct pack_arena *scratch, struct pack_stream *stream)
{
    struct pack_metastate state = {0};
    if (pack_stream_size(stream) <= PACK_MAX_METASTATE_BYTES)
        read_state(scratch, stream, &state);
}
