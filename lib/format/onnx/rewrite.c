/* Copies a graph's wire format, changing only names and the places of its data. */
#include "format/onnx/rewrite.h"

#include <string.h>

#include "base/text.h"
#include "format/onnx/data.h"
#include "format/onnx/reader.h"

enum {
    LARGE_TENSOR = 4096, /* bytes; shape inference needs the small ones inline */
    MOST_DEPTH = 3 * PACK_MAX_GRAPH_DEPTH + 8, /* a subgraph is in an attribute of a node */
};

enum message {
    OPAQUE,
    MODEL,
    MAIN_GRAPH,
    MAIN_NODE,
    MAIN_TENSOR,
    GRAPH,
    FUNCTION,
    NODE,
    ATTRIBUTE,
    SPARSE,
    TENSOR,
};

/* Every way from a model to a tensor. */
static const struct {
    enum message parent;
    uint32_t number;
    enum message child;
} nesting[] = {
    {MODEL, ONNX_MODEL_GRAPH, MAIN_GRAPH},
    {MODEL, ONNX_MODEL_FUNCTION, FUNCTION},
    {MAIN_GRAPH, ONNX_GRAPH_NODE, MAIN_NODE},
    {MAIN_GRAPH, ONNX_GRAPH_INITIALIZER, MAIN_TENSOR},
    {MAIN_GRAPH, ONNX_GRAPH_SPARSE_INITIALIZER, SPARSE},
    {MAIN_NODE, ONNX_NODE_ATTRIBUTE, ATTRIBUTE},
    {GRAPH, ONNX_GRAPH_NODE, NODE},
    {GRAPH, ONNX_GRAPH_INITIALIZER, TENSOR},
    {GRAPH, ONNX_GRAPH_SPARSE_INITIALIZER, SPARSE},
    {FUNCTION, ONNX_FUNCTION_NODE, NODE},
    {FUNCTION, ONNX_FUNCTION_DEFAULT_ATTRIBUTE, ATTRIBUTE},
    {NODE, ONNX_NODE_ATTRIBUTE, ATTRIBUTE},
    {ATTRIBUTE, ONNX_ATTRIBUTE_TENSOR, TENSOR},
    {ATTRIBUTE, ONNX_ATTRIBUTE_TENSORS, TENSOR},
    {ATTRIBUTE, ONNX_ATTRIBUTE_GRAPH, GRAPH},
    {ATTRIBUTE, ONNX_ATTRIBUTE_GRAPHS, GRAPH},
    {ATTRIBUTE, ONNX_ATTRIBUTE_SPARSE_TENSOR, SPARSE},
    {ATTRIBUTE, ONNX_ATTRIBUTE_SPARSE_TENSORS, SPARSE},
    {SPARSE, ONNX_SPARSE_VALUES, TENSOR},
    {SPARSE, ONNX_SPARSE_INDICES, TENSOR},
};

struct copier {
    struct pack_arena *arena;
    struct pack_wire wire;
    const struct pack_graph_edit *edit;
    const char *graph_path;     /* real, as are the values of `data_paths` */
    struct pack_map data_paths; /* by location */
    size_t folder_length;       /* of the part that all these paths share, with its last slash */
    struct pack_buffer levels[MOST_DEPTH];
};

/* What has been left out of the tensor being copied. */
struct payload {
    struct pack_extent raw;
    bool external;
};

static enum message child_of(enum message parent, uint32_t tag)
{
    for (size_t i = 0; i < PACK_COUNT_OF(nesting); i++) {
        if (nesting[i].parent == parent && PACK_WIRE_MESSAGE(nesting[i].number) == tag)
            return nesting[i].child;
    }
    return OPAQUE;
}

/* A location that validation has not seen is dropped, so the backend can open no other file. */
static void copy_entry(const struct copier *copier, struct pack_slice bytes,
                       struct pack_buffer *out)
{
    struct pack_onnx_entry entry = pack_onnx_parse_entry(bytes);
    if (!pack_text_equal(entry.key, pack_text_of("location"))) {
        pack_wire_put_bytes(out, ONNX_TENSOR_EXTERNAL_DATA, bytes.data, bytes.length);
        return;
    }
    const char *path =
        pack_map_get_bytes(&copier->data_paths, entry.value.data, entry.value.length);
    if (path)
        pack_onnx_put_entry(out, "location", path + copier->folder_length);
}

static void copy_number(const struct pack_wire_field *field, struct pack_buffer *out)
{
    pack_wire_put_varint(out, field->tag);
    if (field->tag == PACK_WIRE_VARINT(field->tag >> 3)) {
        pack_wire_put_varint(out, field->value);
        return;
    }
    for (int byte = 0; byte < (field->tag == PACK_WIRE_FIXED32(field->tag >> 3) ? 4 : 8); byte++)
        pack_buffer_putc(out, (char)(field->value >> 8 * byte));
}

/* NULL if the edit leaves this field of a node alone. */
static const char *new_operand(const struct pack_graph_edit *edit, uint32_t number,
                               struct pack_slice name)
{
    if (number != ONNX_NODE_INPUT && number != ONNX_NODE_OUTPUT)
        return NULL;
    return pack_map_get_bytes(number == ONNX_NODE_INPUT ? &edit->rerouted : &edit->renamed,
                              name.data, name.length);
}

static void copy_field(struct copier *copier, enum message kind,
                       const struct pack_wire_field *field, struct pack_buffer *out,
                       struct payload *payload)
{
    uint32_t number = field->tag >> 3;
    bool in_tensor = kind == TENSOR || kind == MAIN_TENSOR;
    if (field->tag != PACK_WIRE_MESSAGE(number)) {
        if (in_tensor && number == ONNX_TENSOR_DATA_LOCATION)
            payload->external = field->value == ONNX_LOCATION_EXTERNAL;
        copy_number(field, out);
        return;
    }
    if (kind == MAIN_TENSOR && number == ONNX_TENSOR_RAW && field->value >= LARGE_TENSOR) {
        payload->raw = (struct pack_extent){field->offset, field->value};
        return;
    }
    struct pack_slice bytes = pack_wire_payload(&copier->wire, field);
    const char *renamed = kind == MAIN_NODE ? new_operand(copier->edit, number, bytes) : NULL;
    if (renamed)
        pack_wire_put_text(out, number, renamed);
    else if (in_tensor && number == ONNX_TENSOR_EXTERNAL_DATA)
        copy_entry(copier, bytes, out);
    else
        pack_wire_put_bytes(out, number, bytes.data, bytes.length);
}

static struct pack_buffer *copy_message(struct copier *copier, enum message kind, uint64_t end,
                                        size_t depth)
{
    struct pack_buffer *out = &copier->levels[depth];
    struct payload payload = {0};
    out->arena = copier->arena;
    out->length = 0;
    for (struct pack_wire_field field = {0}; pack_wire_next(&copier->wire, end, &field);) {
        enum message child = child_of(kind, field.tag);
        if (child == OPAQUE) {
            copy_field(copier, kind, &field, out, &payload);
        } else if (depth + 1 == MOST_DEPTH) {
            copier->wire.fault = PACK_WIRE_STOPPED;
        } else {
            const struct pack_buffer *nested = copy_message(copier, child, field.end, depth + 1);
            pack_wire_put_bytes(out, field.tag >> 3, nested->data, nested->length);
        }
    }
    /* An inline tensor becomes an external one whose data file is the graph itself. */
    if (payload.raw.length > 0 && !payload.external)
        pack_onnx_put_external(out, copier->graph_path + copier->folder_length, payload.raw.offset,
                               payload.raw.length);
    return out;
}

/* Narrows the shared folder until it holds `path` too. */
static void share_folder(struct copier *copier, const char *path)
{
    while (copier->folder_length > 1 &&
           (strncmp(copier->graph_path, path, copier->folder_length) != 0 ||
            copier->graph_path[copier->folder_length - 1] != '/'))
        copier->folder_length--;
}

/* `out_in_place` says whether every data file is where the graph says. */
static enum pack_status find_files(struct copier *copier, const struct pack_graph *graph,
                                   bool *out_in_place, struct pack_error *error)
{
    PACK_TRY(pack_file_real_path(graph->file, &copier->graph_path, error));
    size_t own_folder = (size_t)(strrchr(copier->graph_path, '/') + 1 - copier->graph_path);
    copier->folder_length = own_folder;
    *out_in_place = true;
    PACK_EACH (location, graph->data_files) {
        const char *path;
        PACK_TRY(pack_file_real_path(pack_graph_data_file(graph, *location), &path, error));
        pack_map_put(copier->arena, &copier->data_paths, *location, path);
        share_folder(copier, path);
        if (copier->folder_length < own_folder || !pack_streq(path + own_folder, *location))
            *out_in_place = false;
    }
    return PACK_OK;
}

struct pack_graph_edit pack_graph_edit_begin(struct pack_arena *arena,
                                             const struct pack_graph *graph)
{
    /* Protobuf merges the additions into the model, so they repeat its versions. */
    struct pack_onnx_builder *declarations = pack_onnx_begin(arena);
    const struct pack_opset *opset = pack_opset_find(&graph->opsets, "");
    pack_onnx_ir_version(declarations, graph->ir_version);
    if (opset)
        pack_onnx_opset(declarations, "", opset->version);
    return (struct pack_graph_edit){arena, graph, .declarations = declarations,
                                    .nodes.arena = arena};
}

const char *pack_graph_edit_name(struct pack_graph_edit *edit, const char *kind)
{
    return pack_format(edit->arena, "pack.added/%zu/%s", edit->names++, kind);
}

/* Written by hand, since a graph's own names may hold the commas that the builder splits on. */
const char *pack_graph_edit_node(struct pack_graph_edit *edit, const char *op,
                                 const char *const *inputs, const char *output)
{
    struct pack_buffer node = {.arena = edit->arena};
    for (; *inputs; inputs++) {
        const char *rerouted = pack_map_get(&edit->rerouted, *inputs);
        pack_wire_put_text(&node, ONNX_NODE_INPUT, rerouted ? rerouted : *inputs);
    }
    output = output ? output : pack_graph_edit_name(edit, "value");
    pack_wire_put_text(&node, ONNX_NODE_OUTPUT, output);
    pack_wire_put_text(&node, ONNX_NODE_NAME, pack_graph_edit_name(edit, op));
    pack_wire_put_text(&node, ONNX_NODE_OP, op);
    pack_wire_put_bytes(&edit->nodes, ONNX_GRAPH_NODE, node.data, node.length);
    return output;
}

enum pack_status pack_graph_rewrite(const struct pack_graph_edit *edit,
                                    struct pack_graph_source *out_source, struct pack_error *error)
{
    struct pack_arena *arena = edit->arena;
    const struct pack_graph *graph = edit->graph;
    struct copier copier = {.arena = arena, .edit = edit};
    bool in_place;
    PACK_TRY(find_files(&copier, graph, &in_place, error));
    *out_source = (struct pack_graph_source){0};
    if (in_place && edit->nodes.length == 0) {
        out_source->path = copier.graph_path;
        return PACK_OK;
    }

    struct pack_stream *stream = pack_stream_open(arena, graph->file);
    copier.wire = pack_wire_on_stream(stream);
    struct pack_buffer *model = copy_message(&copier, MODEL, copier.wire.size, 0);
    if (copier.wire.fault != PACK_WIRE_SOUND)
        return pack_fail(error, PACK_INVALID, "%s cannot be read again: %s", graph->file->path,
                         pack_stream_failure(stream) ? pack_stream_failure(stream)
                                                     : "it changed after it was validated");
    if (edit->nodes.length > 0) {
        struct pack_slice declared = pack_onnx_finish(edit->declarations);
        pack_buffer_add(model, declared.data, declared.length);
        pack_wire_put_bytes(model, ONNX_MODEL_GRAPH, edit->nodes.data, edit->nodes.length);
    }
    if (model->length > INT32_MAX)
        return pack_fail(error, PACK_UNSUPPORTED,
                         "with its changes %s is over protobuf's limit of 2 GiB; save its weights "
                         "as external data",
                         graph->file->path);
    out_source->bytes = (struct pack_slice){model->data, model->length};
    out_source->data_folder = pack_strndup(arena, copier.graph_path, copier.folder_length);
    return PACK_OK;
}
