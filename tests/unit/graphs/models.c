#include "models.h"

#include "check/check.h"

struct pack_onnx_builder *sound_model(void)
{
    static const float weights[] = {1, 2, 3, 4, 5, 6};
    struct pack_onnx_builder *model = pack_onnx_begin(test_arena);
    pack_onnx_input(model, "x", "float32[batch, 2]");
    pack_onnx_output(model, "y", "float32[batch, 3]");
    pack_onnx_initializer(model, "w", "float32[2, 3]", weights, sizeof weights);
    pack_onnx_node(model, "product", "MatMul", "x,w", "y");
    return model;
}

void put_message(struct pack_buffer *out, uint32_t number, const struct pack_buffer *message)
{
    pack_wire_put_bytes(out, number, message->data, message->length);
}

struct pack_slice with_graph_field(struct pack_slice model, uint32_t number,
                                   const struct pack_buffer *message)
{
    struct pack_buffer graph = {.arena = test_arena}, out = {.arena = test_arena};
    put_message(&graph, number, message);
    pack_buffer_add(&out, model.data, model.length);
    put_message(&out, ONNX_MODEL_GRAPH, &graph);
    return (struct pack_slice){out.data, out.length};
}

struct pack_buffer tensor_message(const char *name, int dtype, int64_t size)
{
    struct pack_buffer tensor = {.arena = test_arena};
    pack_wire_put_int(&tensor, ONNX_TENSOR_DIMS, size);
    pack_wire_put_int(&tensor, ONNX_TENSOR_DTYPE, dtype);
    pack_wire_put_text(&tensor, ONNX_TENSOR_NAME, name);
    return tensor;
}

const struct pack_sink *examine_file(const char *directory, const char *name,
                                     const struct pack_validate_options *options)
{
    static const struct pack_validate_options defaults;
    struct pack_store *store;
    assert_ok(pack_store_open(test_arena, directory, NULL, &store, &test_error));
    struct pack_sink *sink = PACK_NEW(test_arena, struct pack_sink);
    sink->arena = test_arena;
    struct pack_check check = {.arena = test_arena,
                               .sink = sink,
                               .options = options ? options : &defaults,
                               .inventory = pack_discover_units(store)};
    pack_require_graph(&check, pack_file_find(pack_store_root(store), name), (struct pack_span){0},
                       "the graph");
    return sink;
}

const char *directory_with(struct pack_slice model)
{
    const char *directory = test_directory();
    test_write_bytes(directory, "model.onnx", model);
    return directory;
}

const struct pack_sink *examine_bytes(struct pack_slice model,
                                      const struct pack_validate_options *options)
{
    return examine_file(directory_with(model), "model.onnx", options);
}

const struct pack_sink *examine(struct pack_onnx_builder *model)
{
    return examine_bytes(pack_onnx_finish(model), NULL);
}

static void put_import(struct pack_buffer *function, const char *domain, int64_t version)
{
    struct pack_buffer import = {.arena = test_arena};
    pack_wire_put_text(&import, 1, domain);
    pack_wire_put_int(&import, 2, version);
    put_message(function, ONNX_FUNCTION_OPSET, &import);
}

void put_function(struct pack_buffer *model, const char *name, const char *domain, const char *ops,
                  const char *read)
{
    struct pack_buffer function = {.arena = test_arena};
    pack_wire_put_text(&function, ONNX_FUNCTION_NAME, name);
    pack_wire_put_text(&function, ONNX_FUNCTION_DOMAIN, "local");
    pack_wire_put_text(&function, ONNX_FUNCTION_INPUT, "argument");
    pack_wire_put_text(&function, ONNX_FUNCTION_OUTPUT, "result");
    struct pack_strings names = pack_words(test_arena, ops);
    PACK_EACH (op, names) {
        struct pack_buffer node = {.arena = test_arena};
        pack_wire_put_text(&node, ONNX_NODE_INPUT, read);
        pack_wire_put_text(&node, ONNX_NODE_OUTPUT, op == names.items ? "result" : *op);
        pack_wire_put_text(&node, ONNX_NODE_OP, *op);
        pack_wire_put_text(&node, ONNX_NODE_DOMAIN, domain);
        put_message(&function, ONNX_FUNCTION_NODE, &node);
    }
    put_import(&function, "", 20);
    put_import(&function, "local", 1);
    put_message(model, ONNX_MODEL_FUNCTION, &function);
}

struct pack_buffer calling_model(const char *arguments)
{
    struct pack_onnx_builder *model = sound_model();
    pack_onnx_opset(model, "local", 1);
    pack_onnx_opset(model, "com.microsoft", 1);
    pack_onnx_node(model, "", "local:Twice", arguments, "z");
    struct pack_slice bytes = pack_onnx_finish(model);
    struct pack_buffer out = {.arena = test_arena};
    pack_buffer_add(&out, bytes.data, bytes.length);
    return out;
}

const struct pack_sink *examine_function(const char *arguments, const char *domain, const char *op,
                                         const char *read)
{
    struct pack_buffer model = calling_model(arguments);
    put_function(&model, "Twice", domain, op, read);
    return examine_bytes((struct pack_slice){model.data, model.length}, NULL);
}
