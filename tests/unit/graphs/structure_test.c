/* A graph in itself: values, types, payload sizes, operators and versions. */
#include "models.h"
#include "runtime/target.h"
#include "support/attributes.h"

static const char zeros[4096];

TEST(the_sound_model_passes)
{
    ck_assert_uint_eq(examine(sound_model())->diags.count, 0);
}

static const struct {
    const char *name, *op, *inputs, *outputs, *rule, *text;
} nodes[] = {
    {"extra", "Add", "y,bias", "z", "graph-undefined-value", "Add node `extra` reads `bias`"},
    {"extra", "Relu", "x", "y", "graph-duplicate-name", "`y` is defined twice"},
    {"extra", "Relu", "x", "w", "graph-duplicate-name", "by an initializer"},
    {"product", "Relu", "y", "z", "graph-duplicate-name", "two nodes are named `product`"},
    {"extra", "Add", "y,z", "z", "graph-cycle", "`extra`"},
    {"extra", "Sofmax", "y", "z", "graph-unknown-operator", "did you mean `Softmax`"},
    {"extra", "Gelu", "y", "z", "graph-unknown-operator", "needs opset 20"},
    {"extra", "Add", "y", "z", "graph-node-signature", "1 input, where its operator takes 2"},
    {"extra", "Relu", "y", "z,more", "graph-node-signature", "has 2 outputs"},
    {"extra", "Add", "y,", "z", "graph-node-signature", "leaves the input `B` empty"},
    {"extra", "Sum", "y,,y", "z", "graph-node-signature", "leaves the input `data_0` empty"},
    {"extra", "Constant", "", "z", "graph-node-signature", "lacks the attribute `value`"},
    {"extra", "Upsample", "y,w", "z", "graph-unknown-operator", "was withdrawn in opset 10"},
    {"extra", "FastGelu", "y", "z", "graph-unknown-operator", "of the domain `com.microsoft`"},
    {"extra", "Cast", "y", "z", "graph-node-signature", "lacks the attribute `to`"},
    {"extra", "com.microsoft:FastGelu", "y", "z", "graph-domain-not-imported", "`com.microsoft`"},
};

TEST_EACH(one_faulty_node, PACK_COUNT_OF(nodes))
{
    struct pack_onnx_builder *model = sound_model();
    pack_onnx_node(model, nodes[_i].name, nodes[_i].op, nodes[_i].inputs, nodes[_i].outputs);
    expect_only(examine(model), nodes[_i].rule, 0, nodes[_i].text);
}

TEST(what_only_looks_wrong_passes)
{
    struct pack_onnx_builder *model = sound_model();
    pack_onnx_node(model, "", "SimplifiedLayerNormalization", "y,y", "normal");
    pack_onnx_input(model, "most", "float32[]");
    pack_onnx_node(model, "", "ai.onnx:Clip", "y,,most", "clipped");
    pack_onnx_input(model, "w", "float32[rank, 3]");
    pack_onnx_output(model, "x", "float32[batch, 2]");
    ck_assert_uint_eq(examine(model)->diags.count, 0);
}

TEST(many_undefined_values_are_one_finding)
{
    struct pack_onnx_builder *model = sound_model();
    for (int i = 0; i < 50; i++)
        pack_onnx_node(model, "", "Relu", pack_format(test_arena, "gone%d", i),
                       pack_format(test_arena, "made%d", i));
    ck_assert_uint_eq(expect_only(examine(model), "graph-undefined-value", 0, "gone0")->more, 49);
}

TEST(order_alone_is_a_note)
{
    struct pack_onnx_builder *model = sound_model();
    pack_onnx_node(model, "late", "Relu", "a", "b");
    pack_onnx_node(model, "early", "Relu", "y", "a");
    expect_only(examine(model), "graph-unsorted", 0, "`late`");
}

static struct pack_onnx_builder *branch_reading(const char *read)
{
    struct pack_onnx_builder *branch = pack_onnx_begin(test_arena);
    pack_onnx_node(branch, "inner", "Relu", read, "result");
    pack_onnx_output(branch, "result", "float32");
    return branch;
}

static struct pack_onnx_builder *with_branch(const char *read)
{
    struct pack_onnx_builder *model = sound_model();
    pack_onnx_input(model, "condition", "bool[]");
    pack_onnx_node(model, "choice", "If", "condition", "chosen");
    test_onnx_subgraph(test_arena, model, "then_branch", branch_reading(read));
    test_onnx_subgraph(test_arena, model, "else_branch", branch_reading("y"));
    pack_onnx_node(model, "after", "Relu", "chosen", "last");
    return model;
}

TEST(subgraphs_see_the_values_around_them)
{
    expect_clean(examine(with_branch("y")));
    expect_only(examine(with_branch("nothing")), "graph-undefined-value", 0, "in subgraph");
    expect_only(examine(with_branch("last")), "graph-cycle", 0, "`choice`");
}

TEST(functions_see_only_their_arguments)
{
    expect_clean(examine_function("y", "", "Relu", "argument"));
    expect_only(examine_function("y", "", "Relu", "y"), "graph-undefined-value", 0,
                "in function `Twice`");
}

static const struct {
    bool is_input;
    const char *name, *type, *rule, *text;
} ports[] = {
    {true, "", "float32[1]", "graph-port-unnamed", "input #1"},
    {false, "", "float32[1]", "graph-port-unnamed", "output #1"},
    {true, "other", "unknown[1]", "graph-input-untyped", "`other`"},
    {true, "x", "float32[batch, 2]", "graph-duplicate-name", "listed twice"},
    {true, "w", "float16[2, 3]", "graph-port-mismatch", "its initializer is float32[2, 3]"},
    {true, "w", "float32[3, 2]", "graph-port-mismatch", "declared as float32[3, 2]"},
    {false, "scores", "float32[1]", "graph-undefined-output", "`scores`"},

    {false, "y", "float32[batch, 4]", "graph-output-width", "declared as 4"},
};

TEST_EACH(one_faulty_port, PACK_COUNT_OF(ports))
{
    struct pack_onnx_builder *model = sound_model();
    (ports[_i].is_input ? pack_onnx_input : pack_onnx_output)(model, ports[_i].name,
                                                              ports[_i].type);
    expect_only(examine(model), ports[_i].rule, 0, ports[_i].text);
}

TEST(operands_must_have_one_type)
{
    struct pack_onnx_builder *model = sound_model();
    pack_onnx_initializer(model, "bias", "float16[3]", zeros, 6);
    pack_onnx_node(model, "sum", "Add", "y,bias", "z");
    expect_only(examine(model), "graph-operand-mismatch", 0,
                "`y` is float32 and `bias` is float16");
}

TEST(raw_payloads_fit_their_shapes)
{
    struct pack_onnx_builder *model = sound_model();
    pack_onnx_initializer(model, "nibbles", "int4[5]", zeros, 3);
    pack_onnx_initializer(model, "nothing", "float32[0, 7]", zeros, 0);
    expect_clean(examine(model));
    pack_onnx_initializer(model, "short", "float32[4]", zeros, 12);
    expect_only(examine(model), "graph-payload-size", 0, "12 bytes, but float32[4] needs 16");

    model = sound_model();
    pack_onnx_initializer(model, "w", "float32[2, 3]", zeros, 24);
    expect_only(examine(model), "graph-duplicate-initializer", 0, "`w`");
}

TEST(an_output_that_takes_another_name_is_one_finding)
{
    struct pack_onnx_builder *model = sound_model();
    pack_onnx_node(model, "first", "Relu", "y", "a");
    pack_onnx_node(model, "second", "Relu", "y", "a");
    pack_onnx_node(model, "sum", "Add", "a,b", "c");
    expect_only(examine(model), "graph-duplicate-name", 0, "`a` is defined twice");
}

static const struct {
    int64_t dtype, size;
    uint32_t list;
    size_t bytes;
    const char *rule, *text;
} lists[] = {
    {PACK_FLOAT32, 3, ONNX_TENSOR_FLOATS, 12, NULL, NULL},
    {PACK_INT64, 3, ONNX_TENSOR_INT64S, 3, NULL, NULL},
    {PACK_UINT4, 5, ONNX_TENSOR_INT32S, 3, NULL, NULL},
    {PACK_COMPLEX64, 2, ONNX_TENSOR_FLOATS, 16, NULL, NULL},
    {PACK_STRING, 1, ONNX_TENSOR_STRINGS, 9, NULL, NULL},
    {PACK_FLOAT32, 4, ONNX_TENSOR_FLOATS, 12, "graph-payload-size", "holds 3 values"},
    {PACK_INT64, 3, ONNX_TENSOR_INT32S, 3, "graph-payload-size", "holds 0 values"},
    {PACK_FLOAT32, -3, ONNX_TENSOR_FLOATS, 12, "graph-tensor-invalid", "negative"},
    {0, 3, ONNX_TENSOR_FLOATS, 12, "graph-tensor-invalid", "element type 0"},
};

TEST_EACH(lists_fit_their_shapes, PACK_COUNT_OF(lists))
{
    struct pack_buffer tensor = tensor_message("listed", (int)lists[_i].dtype, lists[_i].size);
    pack_wire_put_bytes(&tensor, lists[_i].list, zeros, lists[_i].bytes);
    const struct pack_sink *sink = examine_bytes(
        with_graph_field(pack_onnx_finish(sound_model()), ONNX_GRAPH_INITIALIZER, &tensor), NULL);
    if (lists[_i].rule)
        expect_only(sink, lists[_i].rule, 0, lists[_i].text);
    else
        expect_clean(sink);
}

TEST(constants_and_sparse_tensors_are_examined)
{
    struct pack_buffer tensor = tensor_message("", PACK_FLOAT32, 2);
    pack_wire_put_bytes(&tensor, ONNX_TENSOR_RAW, zeros, 4);
    struct pack_buffer attribute = {.arena = test_arena}, node = attribute, sparse = attribute;
    pack_wire_put_text(&attribute, ONNX_ATTRIBUTE_NAME, "value");
    put_message(&attribute, ONNX_ATTRIBUTE_TENSOR, &tensor);
    pack_wire_put_text(&node, ONNX_NODE_OP, "Constant");
    pack_wire_put_text(&node, ONNX_NODE_OUTPUT, "half");
    put_message(&node, ONNX_NODE_ATTRIBUTE, &attribute);
    struct pack_slice model = pack_onnx_finish(sound_model());
    expect_only(examine_bytes(with_graph_field(model, ONNX_GRAPH_NODE, &node), NULL),
                "graph-payload-size", 0, "`half`");

    struct pack_onnx_builder *reader = sound_model();
    pack_onnx_node(reader, "", "Relu", "thin", "z");
    tensor = tensor_message("thin", PACK_FLOAT32, 1);
    pack_wire_put_bytes(&tensor, ONNX_TENSOR_RAW, zeros, 4);
    put_message(&sparse, ONNX_SPARSE_VALUES, &tensor);
    pack_wire_put_int(&sparse, ONNX_SPARSE_DIMS, 1000);
    expect_clean(examine_bytes(
        with_graph_field(pack_onnx_finish(reader), ONNX_GRAPH_SPARSE_INITIALIZER, &sparse), NULL));
}

static const struct pack_sink *examine_for(struct pack_onnx_builder *model, const char *text)
{
    struct pack_target target = {0};
    assert_ok(pack_target_add(test_arena, &target, text, &test_error));
    return examine_bytes(pack_onnx_finish(model),
                         &(struct pack_validate_options){.target = &target});
}

TEST(versions)
{
    struct pack_onnx_builder *model = sound_model();
    pack_onnx_ir_version(model, 10);
    expect_clean(examine_for(model, "ort=1.18"));
    expect_only(examine_for(model, "ort=1.17"), "graph-above-target", 0, "1.18 or later");
    pack_onnx_ir_version(model, 20);
    expect_only(examine(model), "graph-version-unsupported", 0, "IR version 20");
    pack_onnx_ir_version(model, 999);
    expect_only(examine(model), "graph-version-invalid", 0, "999");
    pack_onnx_ir_version(model, 8);
    pack_onnx_opset(model, "", 0);
    expect_only(examine(model), "graph-version-invalid", 0, "opset 0");
}

TEST(vendor_operators)
{
    struct pack_onnx_builder *model = sound_model();
    pack_onnx_opset(model, "com.ryzenai", 1);
    pack_onnx_node(model, "", "com.ryzenai:CastAvx", "y", "z");
    expect_only(examine(model), "graph-vendor-operators", 0, "`com.ryzenai` (`CastAvx`)");
    expect_only(examine_for(model, "ort=1.24"), "graph-domain-not-offered", 0, "`com.ryzenai`");
    expect_finding(examine_for(model, "genai=0.11"), "graph-domain-not-offered", 0, "`CastAvx`");

    const char *directory = directory_with(pack_onnx_finish(model));
    test_write(directory, "target.json", "{\"domains\": [\"com.ryzenai\"]}");
    expect_clean(examine_for(model, test_path(directory, "target.json")));
    test_write(directory, "genai_config.json",
               "{\"model\": {\"type\": \"llama\", \"decoder\": {\"filename\": \"model.onnx\", "
               "\"session_options\": {\"provider_options\": [{\"RyzenAI\": {}}]}}}}");
    expect_clean(examine_file(directory, "model.onnx", NULL));
}

static const struct {
    int64_t bits, block_size;
    const char *weights, *scales, *zero_points, *rule, *text;
} products[] = {
    {4, 16, "uint8[2, 3, 8]", "float32[2, 3]", "uint8[2, 2]", "graph-quantized-nodes",
     "1 with 4 bits"},
    {8, 32, "uint8[2, 2, 32]", "float32[4]", "float32[4]", "graph-quantized-nodes",
     "block size 32"},
    {4, 16, "uint8[0]", "float32[0]", "uint8[0]", "graph-quantized-nodes", NULL},
    {3, 16, "uint8[2, 3, 6]", "float32[6]", "uint8[4]", "graph-quantized-attribute", "`bits` 3"},
    {4, 24, "uint8[2, 2, 12]", "float32[4]", "uint8[2]", "graph-quantized-attribute", "power of"},
    {4, 16, "uint8[3, 2, 8]", "float32[6]", "uint8[4]", "graph-quantized-shape", "[2, 3, 8]"},
    {4, 16, "uint8[2, 3, 8]", "float32[5]", "uint8[4]", "graph-quantized-shape", "shape [6]"},
    {4, 16, "uint8[2, 3, 8]", "float32[6]", "uint8[3]", "graph-quantized-shape", "shape [4]"},
};

static void add_zeros(struct pack_onnx_builder *model, const char *name, const char *type)
{
    struct pack_graph_tensor tensor = {.type = pack_type_parse(test_arena, type)};
    uint64_t bytes;
    ck_assert(pack_type_bytes(&tensor.type, &bytes));
    pack_onnx_initializer(model, name, type, zeros, bytes);
}

TEST_EACH(quantized_products, PACK_COUNT_OF(products))
{
    struct pack_onnx_builder *model = sound_model();
    pack_onnx_opset(model, "com.microsoft", 1);
    pack_onnx_input(model, "a", "float32[batch, 40]");
    add_zeros(model, "b", products[_i].weights);
    add_zeros(model, "scales", products[_i].scales);
    add_zeros(model, "zeros", products[_i].zero_points);
    pack_onnx_node(model, "", "com.microsoft:MatMulNBits", "a,b,scales,zeros", "z");
    pack_onnx_int(model, "K", 40);
    pack_onnx_int(model, "N", 2);
    pack_onnx_int(model, "bits", products[_i].bits);
    pack_onnx_int(model, "block_size", products[_i].block_size);
    expect_only(examine(model), products[_i].rule, 0, products[_i].text);
}

TEST(a_name_defined_very_often_is_one_finding)
{
    struct pack_buffer outputs = {.arena = test_arena};
    for (int i = 0; i < 5000; i++)
        pack_buffer_puts(&outputs, "y,");
    struct pack_onnx_builder *model = sound_model();
    pack_onnx_node(model, "many", "Split", "x", outputs.data);
    ck_assert_uint_eq(expect_only(examine(model), "graph-duplicate-name", 0, "`y`")->more, 4999);
}
