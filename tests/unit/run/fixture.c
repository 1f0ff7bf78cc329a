/* Small workflows for the tests of a run. */
#include "fixture.h"

#include "run/files/read.h"
#include "support/attributes.h"

void fixture_save(const char *directory, const char *name, struct pack_onnx_builder *graph)
{
    test_write_bytes(directory, name, pack_onnx_finish(graph));
}

static struct pack_onnx_builder *begin_pair(const char *output)
{
    struct pack_onnx_builder *graph = pack_onnx_begin(test_arena);
    pack_onnx_input(graph, "a", "int64[?, ?]");
    pack_onnx_input(graph, "b", "int64[?, ?]");
    pack_onnx_output(graph, output, "int64[?, ?]");
    return graph;
}

static void save_graphs(const char *directory)
{
    struct pack_onnx_builder *graph = begin_pair("sum");
    pack_onnx_node(graph, "add", "Add", "a,b", "sum");
    fixture_save(directory, "add.onnx", graph);

    graph = begin_pair("joined");
    pack_onnx_node(graph, "join", "Concat", "a,b", "joined");
    pack_onnx_int(graph, "axis", 1);
    fixture_save(directory, "join.onnx", graph);

    graph = pack_onnx_begin(test_arena);
    pack_onnx_input(graph, "a", "int64[?, ?]");
    pack_onnx_input(graph, "limit", "int64[?]");
    pack_onnx_output(graph, "below", "bool[?]");
    pack_onnx_node(graph, "most", "ReduceMax", "a", "most");
    test_onnx_ints(test_arena, graph, "axes", (int64_t[]){1}, 1);
    pack_onnx_int(graph, "keepdims", 0);
    pack_onnx_node(graph, "less", "Less", "most,limit", "below");
    fixture_save(directory, "below.onnx", graph);

    graph = pack_onnx_begin(test_arena);
    pack_onnx_input(graph, "a", "int64[?, ?]");
    pack_onnx_output(graph, "a", "int64[?, ?]");
    fixture_save(directory, "same.onnx", graph);

    graph = pack_onnx_begin(test_arena);
    pack_onnx_input(graph, "cache", "int64[?, ?]");
    pack_onnx_input(graph, "at", "int64[?]");
    pack_onnx_input(graph, "value", "int64[?, ?]");
    pack_onnx_output(graph, "stored", "int64[?, ?]");
    pack_onnx_initializer(graph, "axes", "int64[1]", (int64_t[]){1}, sizeof(int64_t));
    pack_onnx_node(graph, "column", "Unsqueeze", "at,axes", "column");
    pack_onnx_node(graph, "scatter", "ScatterElements", "cache,column,value", "stored");
    pack_onnx_int(graph, "axis", 1);
    fixture_save(directory, "store.onnx", graph);
}

const char *fixture_pack(const char *name)
{
    const char *directory = test_directory();
    save_graphs(directory);
    test_write_bytes(directory, METADATA,
                     test_read("testdata/runs", pack_format(test_arena, "%s.yaml", name)));
    return directory;
}

struct pack_request fixture_request(const char *inputs)
{
    struct pack_request request = PACK_REQUEST_INIT;
    const char *text = pack_format(test_arena, "{\"inputs\": {%s}}", inputs ? inputs : "");
    assert_ok(
        pack_request_parse(test_arena, "request.json", pack_text_of(text), &request, &test_error));
    return request;
}

static void add_tensor(struct pack_buffer *text, const struct pack_tensor *tensor)
{
    pack_buffer_printf(text, " %s", pack_tensor_describe(test_arena, tensor));
    for (size_t i = 0; i < tensor->count; i++)
        pack_buffer_printf(text, " %s", pack_tensor_format(test_arena, tensor, i));
}

const char *fixture_run(const char *directory, struct pack_request request)
{
    struct pack_result result = {0};
    enum pack_status status = pack_run_path(test_arena, directory, &request, &result, &test_error);
    if (status != PACK_OK)
        return pack_format(test_arena, "%d: %s", status, test_error.message);
    struct pack_buffer text = {.arena = test_arena};
    PACK_EACH (output, result.outputs) {
        pack_buffer_printf(&text, "%s%s", text.length ? "; " : "", output->output->name.text);
        if (output->whole)
            add_tensor(&text, output->whole);
        for (size_t row = 0; !output->whole && row < output->rows.count; row++) {
            pack_buffer_puts(&text, row ? " |" : "");
            add_tensor(&text, output->rows.items[row]);
        }
    }
    return pack_buffer_text(&text);
}
