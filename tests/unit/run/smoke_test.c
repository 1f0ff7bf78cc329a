/* Made-up inputs: graphs that take only certain sizes, and those that cannot pass. */
#include "fixture.h"
#include "support/attributes.h"

static enum pack_status smoke(struct pack_onnx_builder *graph, struct pack_smoke_test *out_test)
{
    const char *pack = test_directory();
    fixture_save(pack, "model.onnx", graph);
    struct pack_request request = PACK_REQUEST_INIT;
    request.smoke = true;
    struct pack_result result = {0};
    enum pack_status status = pack_run_path(test_arena, pack, &request, &result, &test_error);
    ck_assert_msg(result.smoke.count == 1, "%s", test_error.message);
    *out_test = result.smoke.items[0];
    ck_assert_int_eq(out_test->status, status);
    return status;
}

static void add_zeros(struct pack_onnx_builder *graph, const char *name, const char *type,
                      size_t count)
{
    pack_onnx_initializer(graph, name, type, PACK_NEW_ARRAY(test_arena, float, count),
                          count * sizeof(float));
}

static void expect_output(struct pack_onnx_builder *graph, const char *type)
{
    struct pack_smoke_test test;
    assert_ok(smoke(graph, &test));
    ck_assert_str_eq(pack_type_format(test_arena, &test.outputs.items[0].type), type);
}

TEST(an_image_gets_the_size_that_its_positions_need)
{
    struct pack_onnx_builder *graph = pack_onnx_begin(test_arena);
    pack_onnx_input(graph, "x", "float32[batch, c, h, w]");
    pack_onnx_output(graph, "y", "float32[?, ?, ?]");
    add_zeros(graph, "kernel", "float32[2, 5, 7, 7]", 490);
    add_zeros(graph, "positions", "float32[1, 2, 121]", 242);
    pack_onnx_initializer(graph, "flat", "int64[3]", (int64_t[]){0, 0, -1}, 3 * sizeof(int64_t));
    pack_onnx_node(graph, "patches", "Conv", "x,kernel", "patches");
    test_onnx_ints(test_arena, graph, "strides", (int64_t[]){7, 7}, 2);
    pack_onnx_node(graph, "row", "Reshape", "patches,flat", "row");
    pack_onnx_node(graph, "placed", "Add", "row,positions", "y");
    expect_output(graph, "float32[1, 2, 121]");
}

TEST(a_width_follows_the_weight)
{
    struct pack_onnx_builder *graph = pack_onnx_begin(test_arena);
    pack_onnx_input(graph, "x", "float32[?, ?, ?]");
    pack_onnx_output(graph, "y", "float32[?, ?, ?]");
    add_zeros(graph, "weight", "float32[37, 3]", 111);
    pack_onnx_node(graph, "product", "MatMul", "x,weight", "y");
    expect_output(graph, "float32[1, 4, 3]");
}

TEST(an_index_may_have_only_one_legal_value)
{
    struct pack_onnx_builder *graph = pack_onnx_begin(test_arena);
    pack_onnx_input(graph, "voice", "int64[1]");
    pack_onnx_output(graph, "y", "float32[1, 3]");
    add_zeros(graph, "table", "float32[1, 3]", 3);
    pack_onnx_node(graph, "pick", "Gather", "table,voice", "y");
    expect_output(graph, "float32[1, 3]");
}

TEST(a_graph_that_takes_nothing_fails_with_the_first_cause)
{
    struct pack_onnx_builder *graph = pack_onnx_begin(test_arena);
    pack_onnx_input(graph, "x", "float32[1]");
    pack_onnx_output(graph, "y", "float32[1]");
    pack_onnx_initializer(graph, "far", "float32[]", (float[]){1000}, sizeof(float));
    pack_onnx_node(graph, "scaled", "Mul", "x,far", "scaled");
    pack_onnx_node(graph, "index", "Cast", "scaled", "index");
    pack_onnx_int(graph, "to", PACK_INT64);
    pack_onnx_node(graph, "pick", "Gather", "x,index", "y");
    struct pack_smoke_test test;
    ck_assert_int_eq(smoke(graph, &test), PACK_INVALID);
    assert_contains(test.reason, "in Gather node `pick`; its inputs were `x` float32[1]");
}

TEST(text_cannot_be_made_up)
{
    struct pack_onnx_builder *graph = pack_onnx_begin(test_arena);
    pack_onnx_input(graph, "words", "string[1]");
    pack_onnx_output(graph, "y", "int64[1]");
    pack_onnx_node(graph, "count", "Shape", "words", "y");
    struct pack_smoke_test test;
    ck_assert_int_eq(smoke(graph, &test), PACK_UNSUPPORTED);
    assert_contains(test.reason, "input `words` takes string[1]");
}
