/* Processor configs that their runtime refuses, or whose result does not fit the graph. */
#include "format/onnx/build.h"
#include "support/findings.h"

static const struct {
    const char *family;
    struct mutation mutation;
} image_defects[] = {
    {"gemma3",
     {"processor-config", NULL, "\"transforms\"", "\"steps\"", "no list of transforms",
      "\"processor\""}},
    {"gemma3",
     {"processor-config", NULL, "\"Resize\"", "\"Resise\"", "did you mean `Resize`?", NULL}},
    {"gemma3", {"processor-config", NULL, "\"width\"", "\"widht\"", "did you mean `width`?", NULL}},
    {"gemma3",
     {"processor-config", NULL, "\"width\": 32", "\"width\": 32.0", "without a decimal point",
      NULL}},
    {"gemma3", {"processor-config", NULL, "ratio\": 0", "ratio\": false", "0 or 1", NULL}},
    {"gemma3", {"processor-config", NULL, "CUBIC", "NEAREST", "`LANCZOS`", NULL}},
    {"gemma3", {"processor-config", "\"dims\"", "2", "1", "in some order", "\"dims\""}},
    {"gemma3",
     {"processor-transform", NULL, "\"Rescale\"", "\"ConvertRGB\"", "after `Rescale`",
      "\"Normalize\""}},
    {"gemma3",
     {"processor-mismatch", NULL, "\"height\": 32", "\"height\": 48", "float32[1, 3, 48, 32]",
      NULL}},
    {"phi3v",
     {"processor-transform", NULL, "\"Phi3ImageTransform\"", "\"ConvertRGB\"", "end in bytes",
      NULL}},
    {"qwen2_5_vl",
     {"processor-transform", NULL, "\"patch_size\": 14", "\"patch_size\": 16", "multiples of 32",
      NULL}},
    {"qwen2_5_vl",
     {"processor-mismatch", NULL, "temporal_patch_size\": 2", "temporal_patch_size\": 1", "588",
      "\"patch_size\""}},
    {"qwen2_5_vl",
     {"processor-mismatch", NULL, "\"merge_size\": 2", "\"merge_size\": 1", "not neighbours",
      NULL}},
};

TEST_EACH(an_image_processor_has_one_finding, PACK_COUNT_OF(image_defects))
{
    expect_mutation(test_copy(test_path("testdata/vision", image_defects[_i].family)),
                    "processor_config.json", &image_defects[_i].mutation, NULL);
}

static const char *export_with(const char *input, const char *type, const char *config)
{
    struct pack_onnx_builder *graph = pack_onnx_begin(test_arena);
    pack_onnx_input(graph, input, type);
    pack_onnx_output(graph, "last_hidden_state", type);
    pack_onnx_node(graph, "copy", "Identity", input, "last_hidden_state");
    const char *pack = test_directory();
    test_write_bytes(pack, "model.onnx", pack_onnx_finish(graph));
    test_write(pack, "config.json", "{\"model_type\": \"vit\"}");
    test_write(pack, "preprocessor_config.json", test_requote(config));
    return pack;
}

TEST_EACH(features_must_fit_the_encoder, 4)
{
    static const struct mutation defects[] = {
        {"processor-mismatch", NULL, "80", "128", "float32[1, 128, 3000]", NULL},
        {"processor-mismatch", NULL, "30", "10", "float32[1, 80, 1000]", NULL},
        {"processor-mismatch", NULL, "Whisper", "Wav2Vec2", "does not make the `input_features`",
         NULL},
        {"processor-config", NULL, "160", "0", "`hop_length`", NULL},
    };
    const char *pack = export_with("input_features", "float32[b, 80, 3000]",
                                   "{'feature_extractor_type': 'WhisperFeatureExtractor',\n"
                                   "'feature_size': 80,\n'chunk_length': 30,\n'hop_length': 160}");
    expect_mutation(pack, "preprocessor_config.json", &defects[_i], NULL);
}

TEST(the_crop_must_fit_the_graph)
{
    static const struct mutation larger = {"processor-mismatch", NULL, "224", "336",
                                           "336, 224]",          NULL};
    const char *pack =
        export_with("pixel_values", "float32[b, 3, 224, 224]",
                    "{'do_resize': true, 'size': {'shortest_edge': 256},\n"
                    "'do_center_crop': true, 'crop_size': {'height': 224, 'width': 224}}");
    expect_mutation(pack, "preprocessor_config.json", &larger, NULL);
}

TEST(a_size_must_fit_within_the_graph_too)
{
    static const struct mutation larger = {"processor-mismatch", NULL, "4", "6",
                                           "one Add node",       NULL};
    const char *pack = export_with("pixel_values", "float32[b, 3, h, w]",
                                   "{'do_resize': true, 'size': {'height': 4, 'width': 4}}");
    struct pack_onnx_builder *graph = pack_onnx_begin(test_arena);
    pack_onnx_input(graph, "pixel_values", "float32[b, 3, h, w]");
    pack_onnx_output(graph, "last_hidden_state", "float32[b, 3, h, w]");
    pack_onnx_initializer(graph, "positions", "float32[4, 4]", (float[16]){0}, 16 * sizeof(float));
    pack_onnx_node(graph, "place", "Add", "pixel_values,positions", "last_hidden_state");
    test_write_bytes(pack, "model.onnx", pack_onnx_finish(graph));
    expect_mutation(pack, "preprocessor_config.json", &larger, NULL);
}
