/* Adapters that no metadata declares, on single graphs. */
#include "fixture.h"

static const char *run_with(const char *pack, const char *inputs, const char *adapter, double scale)
{
    struct pack_request request = fixture_request(inputs);
    if (adapter)
        PACK_APPEND(test_arena, request.adapters, (struct pack_adapter_choice){adapter, scale});
    return fixture_run(pack, request);
}

/* `products` of zero weights, each `width` wide, and an adapter of rank 1 that adds 2 * (1, 2, ...)
 * to the `rows` outputs of `module`. */
static const char *peft_pack(const char *products, int width, const char *module, int rows)
{
    struct pack_onnx_builder *graph = pack_onnx_begin(test_arena);
    pack_onnx_input(graph, "x", "float32[1, 1]");
    struct pack_strings names = pack_words(test_arena, products);
    const char *type = pack_format(test_arena, "float32[1, %d]", width);
    PACK_EACH (name, names) {
        const char *weight = pack_format(test_arena, "onnx::MatMul_%s", *name);
        pack_onnx_initializer(graph, weight, type, (float[8]){0}, (size_t)width * sizeof(float));
        pack_onnx_node(graph, pack_format(test_arena, "/model/layers.0/attn/%s/MatMul", *name),
                       "MatMul", pack_format(test_arena, "x,%s", weight), *name);
        pack_onnx_output(graph, *name, type);
    }
    const char *pack = test_directory();
    fixture_save(pack, "model.onnx", graph);

    const char *key =
        pack_format(test_arena, "base_model.model.model.layers.0.self_attn.%s", module);
    const char *header = test_requote(pack_format(
        test_arena,
        "{'%s.lora_A.weight': {'dtype': 'F32', 'shape': [1, 1], 'data_offsets': [0, 4]}, "
        "'%s.lora_B.weight': {'dtype': 'F32', 'shape': [%d, 1], 'data_offsets': [4, %d]}}",
        key, key, rows, 4 + 4 * rows));
    struct pack_buffer file = {.arena = test_arena};
    pack_buffer_add(&file, &(uint64_t){strlen(header)}, sizeof(uint64_t));
    pack_buffer_puts(&file, header);
    pack_buffer_add(&file, (float[]){1, 1, 2, 3, 4, 5, 6}, (size_t)(1 + rows) * sizeof(float));
    test_write_bytes(pack, "tuned/adapter_model.safetensors", pack_text_in(&file));
    test_write(pack, "tuned/adapter_config.json",
               "{\"peft_type\": \"LORA\", \"r\": 1, \"lora_alpha\": 2}");
    return pack;
}

TEST_EACH(a_module_finds_its_place_however_it_was_exported, 6)
{
    static const struct {
        const char *products;
        int64_t width;
        const char *module;
        int64_t rows;
        const char *result;
    } cases[] = {
        {"o_proj", 2, "o_proj", 2, "o_proj float32[1, 2] 2 4"},
        {"qkv_proj", 4, "q_proj", 2, "qkv_proj float32[1, 4] 2 4 0 0"},
        {"qkv_proj", 4, "k_proj", 1, "qkv_proj float32[1, 4] 0 0 2 0"},
        {"qkv_proj", 4, "v_proj", 1, "qkv_proj float32[1, 4] 0 0 0 2"},
        {"gate_proj up_proj", 2, "gate_up_proj", 4,
         "gate_proj float32[1, 2] 2 4; up_proj float32[1, 2] 6 8"},
        {"o_proj", 2, "o_proj", 3, "maps 1 features to 3, but `onnx::MatMul_o_proj` maps 1 to 2"},
    };
    const char *pack =
        peft_pack(cases[_i].products, (int)cases[_i].width, cases[_i].module, (int)cases[_i].rows);
    assert_contains(run_with(pack, TENSOR("x", "float32", "1, 1", "1"), "tuned", 1),
                    cases[_i].result);
}

/* The adapter holds `q.a` = [[1], [2]] and `q.b` = [[3, 4, 5]]. */
TEST(an_onnx_adapter_replaces_the_defaults_of_inputs)
{
    static const char x[] = TENSOR("x", "float32", "1, 2", "1, 1");
    struct pack_onnx_builder *graph = pack_onnx_begin(test_arena);
    pack_onnx_input(graph, "x", "float32[1, 2]");
    pack_onnx_input(graph, "q.a", "float32[2, rank]");
    pack_onnx_input(graph, "q.b", "float32[rank, 3]");
    pack_onnx_initializer(graph, "q.a", "float32[2, 1]", (float[2]){0}, 2 * sizeof(float));
    pack_onnx_initializer(graph, "q.b", "float32[1, 3]", (float[3]){0}, 3 * sizeof(float));
    pack_onnx_node(graph, "down", "MatMul", "x,q.a", "low");
    pack_onnx_node(graph, "up", "MatMul", "low,q.b", "y");
    pack_onnx_output(graph, "y", "float32[1, 3]");
    const char *pack = test_copy("tests/fuzz/seeds/ort_adapter");
    fixture_save(pack, "model.onnx", graph);
    ck_assert_str_eq(run_with(pack, x, NULL, 0), "y float32[1, 3] 0 0 0");
    ck_assert_str_eq(run_with(pack, x, "small", 1), "y float32[1, 3] 9 12 15");
    assert_contains(run_with(pack, x, "small", 0.5), "takes no scale");
}
