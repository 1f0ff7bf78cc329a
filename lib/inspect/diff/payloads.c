/* The traits of a deep comparison: a digest of each tensor, from one pass over each file. */
#include <string.h>

#include "format/onnx/data.h"
#include "format/onnx/wire.h"
#include "format/weights/ort_adapter.h"
#include "inspect/diff/outline.h"

enum {
    BLOCK = 64 * 1024
};

struct payload {
    const char *name;
    const struct pack_type *type; /* NULL for a whole file */
    struct pack_file *file;
    struct pack_extent extent;
    size_t varint_width; /* of each number, if they are stored as varints; else 0 */
};

struct payloads {
    struct payload *items;
    size_t count, capacity;
};

struct reading {
    uint64_t digest;
    bool whole, has_nonzero;
};

static void add_block(struct reading *reading, const char *bytes, size_t length)
{
    uint64_t pair[] = {reading->digest, pack_hash(bytes, length)};
    reading->digest = pack_hash(pair, sizeof pair);
    reading->has_nonzero |= bytes[0] || memcmp(bytes, bytes + 1, length - 1) != 0;
}

static bool read_raw(struct pack_stream *stream, uint64_t length, char *block,
                     struct reading *reading)
{
    for (size_t size; length > 0; length -= size) {
        size = length < BLOCK ? (size_t)length : BLOCK;
        if (!pack_stream_read(stream, block, size))
            return false;
        add_block(reading, block, size);
    }
    return true;
}

/* Gives the digest of the same numbers stored raw. */
static bool read_varints(struct pack_stream *stream, const struct payload *payload, char *block,
                         struct reading *reading)
{
    struct pack_wire wire = pack_wire_on_stream(stream);
    wire.position = wire.window_start = payload->extent.offset;
    size_t size = 0;
    for (uint64_t value;
         pack_wire_next_packed(&wire, payload->extent.offset + payload->extent.length, &value);) {
        value = htole64(value);
        memcpy(block + size, &value, payload->varint_width);
        size = (size + payload->varint_width) % BLOCK;
        if (size == 0)
            add_block(reading, block, BLOCK);
    }
    if (size > 0)
        add_block(reading, block, size);
    return wire.fault == PACK_WIRE_SOUND;
}

static int compare_places(const void *left, const void *right)
{
    const struct payload *a = left, *b = right;
    int order = strcmp(a->file->path, b->file->path);
    return order ? order : pack_uint64_compare(&a->extent.offset, &b->extent.offset);
}

static void add_trait(struct pack_outline *outline, const struct pack_trait *owner,
                      const struct payload *payload, struct reading reading)
{
    struct pack_arena *arena = outline->arena;
    const char *type = payload->type ? pack_type_format(arena, payload->type) : "a file";
    const char *state = !reading.whole                                   ? ", unreadable"
                        : !reading.has_nonzero && payload->extent.length ? ", all zeros"
                                                                         : "";
    pack_outline_add(
        outline, (struct pack_trait){PACK_TRAIT_TENSOR, NULL, payload->name,
                                     .value = {pack_format(arena, "%s%s", type, state)},
                                     .owner = owner, .digest = reading.whole ? reading.digest : 0});
}

static void read_payloads(struct pack_outline *outline, const struct pack_trait *owner,
                          struct pack_arena *scratch, struct payloads payloads)
{
    char *block = pack_alloc(scratch, BLOCK, 1);
    struct pack_stream *stream = NULL;
    struct reading reading = {0};
    PACK_SORT(payloads, compare_places);
    PACK_EACH (payload, payloads) {
        const struct pack_extent *extent = &payload->extent;
        bool same_file = payload > payloads.items && payload[-1].file == payload->file;
        if (!same_file || memcmp(&payload[-1].extent, extent, sizeof *extent) != 0) {
            if (!same_file || pack_stream_position(stream) > extent->offset) {
                pack_stream_close(stream);
                stream = pack_stream_open(scratch, payload->file);
            }
            reading = (struct reading){.digest = 1};
            reading.whole =
                pack_stream_skip(stream, extent->offset - pack_stream_position(stream)) &&
                (payload->varint_width ? read_varints(stream, payload, block, &reading)
                                       : read_raw(stream, extent->length, block, &reading));
        }
        if (!reading.whole)
            pack_outline_skip(outline, payload->name, "its values cannot be read");
        add_trait(outline, owner, payload, reading);
    }
}

static void list_graph(struct pack_outline *outline, struct pack_arena *scratch,
                       const struct pack_graph *graph, struct payloads *payloads)
{
    PACK_EACH (item, graph->tensors) {
        const struct pack_graph_tensor *tensor = *item;
        struct payload payload = {tensor->name, &tensor->type, graph->file, tensor->extent, 0};
        if (tensor->location)
            payload.file = pack_graph_data_file(graph, tensor->location);
        if (tensor->varints.length) {
            payload.extent = tensor->varints;
            payload.varint_width = (pack_dtype_bits(tensor->type.dtype) + 7) / 8;
        }
        if (tensor->most_values && !payload.extent.length)
            pack_outline_skip(outline, tensor->name, "its values are strings, or not packed");
        else if (tensor->storage != PACK_STORED_SPARSE)
            PACK_APPEND(scratch, *payloads, payload);
    }
}

static void list_stored(struct pack_arena *scratch, struct pack_file *file,
                        const struct pack_stored_tensor *tensors, size_t count,
                        struct payloads *payloads)
{
    for (size_t i = 0; i < count; i++)
        PACK_APPEND(scratch, *payloads,
                    (struct payload){tensors[i].name,
                                     &tensors[i].type,
                                     file,
                                     {tensors[i].offset, tensors[i].length},
                                     0});
}

/* A file of an unknown format counts as one tensor. Configs have their own traits. */
static void list_file(struct pack_arena *scratch, const struct pack_part *part,
                      struct pack_file *file, struct payloads *payloads)
{
    size_t before = payloads->count;
    if (pack_ends_with(file->name, ".safetensors") || pack_ends_with(file->name, ".q4nx")) {
        const struct pack_safetensors *weights = pack_safetensors_read(file);
        list_stored(scratch, file, weights->tensors.items, weights->tensors.count, payloads);
    } else if (pack_ends_with(file->name, ".onnx_adapter")) {
        const struct pack_ort_adapter *adapter = pack_ort_adapter_read(file);
        list_stored(scratch, file, adapter->parameters.items, adapter->parameters.count, payloads);
    }
    if (payloads->count == before && !pack_ends_with(file->name, "config.json"))
        PACK_APPEND(scratch, *payloads,
                    (struct payload){
                        pack_file_relative(part->directory, file), NULL, file, {0, file->size}, 0});
}

void pack_outline_payloads(struct pack_outline *outline, const struct pack_trait *owner,
                           const struct pack_component_facts *component)
{
    struct pack_arena *scratch = pack_arena_child(outline->arena);
    struct payloads payloads = {0};
    const struct pack_part *part = component->part;
    if (component->graph)
        list_graph(outline, scratch, component->graph, &payloads);
    PACK_EACH (file, part->files) {
        if ((!component->graph || !pack_streq(part->form, "onnx")) && *file != part->graph)
            list_file(scratch, part, *file, &payloads);
    }
    read_payloads(outline, owner, scratch, payloads);
    pack_arena_destroy(scratch);
}
