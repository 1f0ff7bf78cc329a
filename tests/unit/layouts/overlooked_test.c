/* What a loader passes over in silence, and one variant of a pack. */
#include "fixtures.h"
#include "format/onnx/build.h"

static const char *sound_pack(void)
{
    const char *pack = test_directory();
    write_genai_pack(pack, ".");
    expect_clean(test_validate(pack, NULL));
    return pack;
}

static const char *const names[][2] = {
    {"Tokenizer_Config.json", "tokenizer_config.json"},
    {"tokenizer-config.json", "tokenizer_config.json"},
    {"tokeniser.json", "tokenizer.json"},
    {"tokenizer (1).json", "tokenizer.json"},
    {"chat_template.jinja.txt", "chat_template.jinja"},
    {"chat_template.j2", "chat_template.jinja"},
    {"Inference_Metadata.yaml", "inference_metadata.yaml"},
    {"generation_conifg.json", "generation_config.json"},
    {"tokenizer_2.json", NULL},
    {"genai_config.json.bak", NULL},
    {"ort_config.json", NULL},
    {"config.yaml", NULL},
};

TEST_EACH(a_near_name_is_a_warning, PACK_COUNT_OF(names))
{
    const char *pack = sound_pack();
    test_write(pack, names[_i][0], "{}");
    if (names[_i][1])
        expect_only(test_validate(pack, NULL), "layout-near-name", 0,
                    pack_format(test_arena, "look for `%s`", names[_i][1]));
    else
        expect_clean(test_validate(pack, NULL));
}

static bool is_unchecked(const struct pack_sink *sink, const char *what)
{
    PACK_EACH (unchecked, sink->unchecked) {
        if (pack_streq(unchecked->what, what))
            return true;
    }
    return false;
}

TEST(source_weights_are_a_note_and_unread_files_are_listed)
{
    const char *pack = sound_pack();
    write_tensors(pack, "model.safetensors", "lm_head.weight", 8);
    test_write(pack, "pytorch_model.bin", "weights");
    test_write(pack, "spiece.model", "pieces");
    const struct pack_sink *sink = test_validate(pack, NULL);
    expect_only(sink, "layout-source-weights", 0, "`model.safetensors`");
    expect_only(sink, "layout-source-weights", 0, "`pytorch_model.bin`");
    ck_assert(is_unchecked(sink, "spiece.model"));
}

/* y = x times a float32[4, 4] at `offset` of `data`. */
static void write_product(const char *pack, const char *name, const char *weight, uint64_t offset)
{
    struct pack_onnx_builder *graph = pack_onnx_begin(test_arena);
    pack_onnx_input(graph, "x", "float32[1, 4]");
    pack_onnx_output(graph, "y", "float32[1, 4]");
    pack_onnx_external(graph, weight, "float32[4, 4]", "data", offset, 64);
    pack_onnx_node(graph, "/model/layers.0/mlp/up_proj/MatMul", "MatMul",
                   pack_format(test_arena, "x,%s", weight), "y");
    test_write_bytes(pack, name, pack_onnx_finish(graph));
}

static const char *product_pack(const char *weight)
{
    const char *pack = test_directory();
    write_product(pack, "one.onnx", weight, 0);
    test_resize(pack, "data", 128);
    return pack;
}

TEST(two_graphs_may_share_a_tensor_but_not_its_bytes)
{
    const char *pack = product_pack("w");
    write_product(pack, "two.onnx", "w", 0);
    expect_clean(test_validate(pack, NULL));
    write_product(pack, "two.onnx", "v", 64);
    expect_clean(test_validate(pack, NULL));
    write_product(pack, "two.onnx", "v", 32);
    const struct pack_diag *diag =
        expect_only(test_validate(pack, NULL), "graph-external-overlap", 0, "`two.onnx` keeps `v`");
    ck_assert_int_eq(diag->severity, PACK_WARNING);
}

TEST(the_data_folder_of_a_package_is_measured_too)
{
    const char *pack = test_directory();
    test_shell(pack, "mkdir cpu weights");
    write_product(pack, "cpu/model.onnx", "w", 0);
    test_resize(pack, "weights/data", 64);
    test_write(
        pack, "manifest.json",
        "{\"schema_version\": \"1.0\", \"layout\": \"installed\", \"components\": {\"m\": "
        "{\"variants\": {\"cpu\": {"
        "\"executor_info\": {\"ort\": {\"model_file\": \"model.onnx\", \"session_options\": {"
        "\"session.model_external_initializers_file_folder_path\": \"../weights\"}}}}}}}}");
    expect_clean(test_validate(pack, NULL));
    test_resize(pack, "weights/data", 65536);
    expect_only(test_validate(pack, NULL), "layout-data-oversized", 0, "`weights/data` has 65536");
}

TEST(a_data_file_is_as_long_as_all_its_graphs_need)
{
    const char *pack = product_pack("w");
    test_resize(pack, "data", 10064);
    expect_only(test_validate(pack, NULL), "layout-data-oversized", 0, "take only 64");
    write_product(pack, "two.onnx", "v", 10000);
    expect_clean(test_validate(pack, NULL));
    expect_clean(test_validate(test_path(pack, "one.onnx"), NULL));
}

TEST(a_deep_validation_finds_a_matrix_of_zeros)
{
    const struct pack_validate_options deep = {.deep = true};
    const char *pack = product_pack("w");
    expect_clean(test_validate(pack, NULL));
    expect_only(test_validate(pack, &deep), "weights-all-zeros", 0, "`w`");
    test_write_bytes(pack, "data", (struct pack_slice){(char[64]){[62] = 1}, 64});
    expect_clean(test_validate(pack, &deep));
    expect_clean(test_validate(product_pack("up_proj.lora_B.weight"), &deep));
}

static void write_peft(const char *pack, const char *module, int rows)
{
    test_write(pack, "tuned/adapter_config.json",
               "{\"peft_type\": \"LORA\", \"r\": 1, \"lora_alpha\": 2}");
    const char *key = pack_format(test_arena, "base_model.model.model.layers.0.mlp.%s", module);
    test_write_safetensors(
        pack, "tuned/adapter_model.safetensors",
        pack_format(
            test_arena,
            "{'%s.lora_A.weight': {'dtype': 'F32', 'shape': [1, 4], 'data_offsets': [0, 16]}, "
            "'%s.lora_B.weight': {'dtype': 'F32', 'shape': [%d, 1], 'data_offsets': [16, %d]}}",
            key, key, rows, 16 + 4 * rows),
        16 + 4 * (size_t)rows);
}

TEST(an_undeclared_adapter_is_held_against_the_graph)
{
    const char *pack = product_pack("w");
    write_peft(pack, "up_proj", 4);
    expect_clean(test_validate(pack, NULL));
    write_peft(pack, "up_proj", 6);
    expect_only(test_validate(pack, NULL), "lora-features-mismatch", 0, "maps 4 features to 6");
    write_peft(pack, "down_proj", 4);
    expect_only(test_validate(pack, NULL), "lora-node-missing", 0, "down_proj");
    pack = test_copy("tests/fuzz/seeds/ort_adapter");
    write_graph(pack, "model.onnx", PLAIN, NULL);
    expect_finding(test_validate(pack, NULL), "lora-parameter-mismatch", 0,
                   "no input of `model.onnx`");
}

TEST(one_variant_is_judged_with_the_files_that_it_shares)
{
    const char *pack = test_directory(), *sound = test_path(pack, "onnx/model.onnx");
    const struct pack_validate_options named = {.component = "model"};
    write_graph(pack, "onnx/model.onnx", DECODER, NULL);
    test_write(pack, "onnx/model_q4.onnx", "broken");
    test_write(pack, "config.json", "{\"model_type\": \"llama\"}");
    ck_assert_uint_eq(pack_sink_count(test_validate(pack, NULL), PACK_ERROR), 1);
    expect_clean(test_validate(sound, NULL));
    expect_clean(test_validate(pack, &named));
    ck_assert_uint_eq(
        pack_sink_count(test_validate(test_path(pack, "onnx/model_q4.onnx"), NULL), PACK_ERROR), 1);
    test_write(pack, "config.json", "{\"model_type\": \"llama\", \"num_key_value_heads\": 3}");
    expect_only(test_validate(sound, NULL), "export-config-mismatch", 1, NULL);
}

TEST(a_variant_s_folder_is_judged_alone)
{
    const char *pack = test_directory();
    write_genai_pack(pack, "cpu");
    write_genai_pack(pack, "gpu");
    test_write(pack, "gpu/model.onnx", "broken");
    expect_clean(test_validate(pack, &(struct pack_validate_options){.component = "cpu"}));
    const struct pack_sink *sink =
        test_validate(pack, &(struct pack_validate_options){.component = "gpu"});
    ck_assert_uint_eq(pack_sink_count(sink, PACK_ERROR), 1);
}

TEST(an_ort_model_is_listed_and_undetermined)
{
    const char *pack = test_directory();
    test_write(pack, "model.ort", "....ORTM");
    assert_contains(listing(pack), "model unknown onnx complete");
    const struct pack_sink *sink = test_validate(pack, NULL);
    expect_clean(sink);
    ck_assert(sink->undetermined && is_unchecked(sink, "model.ort"));
}

TEST(a_decision_folder_needs_what_its_config_names)
{
    const char *pack = test_copy(EXAMPLE_PACK);
    test_shell(pack, "mkdir model && mv tokenizer* model && rm -r adapters policies *.*");
    write_tensors(pack, "model/backbone.safetensors", "weight", 8);
    write_tensors(pack, "model/head.safetensors", "weight", 8);
    test_write(pack, "model/settings.json", "{}");
    test_write(pack, "config.json",
               test_requote(
                   "{'decision_format': 'vllm-sr-decision', 'format_version': 2,\n"
                   "'runtime_family': 'decision2-native', 'model_config': 'model/settings.json',\n"
                   "'backbone': {'config': 'model/settings.json', 'weights': "
                   "['model/backbone.safetensors']},\n"
                   "'tokenizer': {'json': 'model/tokenizer.json', 'config': "
                   "'model/tokenizer_config.json'},\n"
                   "'decision_weights': {'decision_head': 'model/head.safetensors'}}"));
    expect_clean(test_validate(pack, NULL));
    test_shell(pack, "rm model/head.safetensors");
    expect_only(test_validate(pack, NULL), "file-missing", 5, "`decision_weights.decision_head`");
}
