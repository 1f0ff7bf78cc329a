/* An image's tokens, against the vision graph's features and the tokenizer. */
#include "format/onnx/build.h"
#include "runtime/target.h"
#include "support/findings.h"

#define CONFIG "genai_config.json"

static const char *family(const char *name)
{
    return test_copy(test_path("testdata/vision", name));
}

static const struct {
    struct mutation mutation;
    size_t errors;
} qwen_defects[] = {
    {{"processor-mismatch", NULL, "\"config_filename\"",
      "\"spatial_merge_size\": 1, \"config_filename\"",
      "puts 24 tokens in the prompt, but `vision.onnx` gives features for 6", NULL},
     1},
    {{"processor-mismatch", NULL, "\"config_filename\"",
      "\"spatial_merge_size\": 4, \"config_filename\"", "`vision.spatial_merge_size` of 2", NULL},
     1},
    {{"processor-image-token", NULL, "263", "264", "`<|image_pad|>` has id 263", NULL}, 1},
    {{"processor-image-token", NULL, "263", "9999", "`<|image_pad|>` has id 263", NULL}, 1},
    {{"processor-image-token", NULL, "262", "5", "`<|vision_start|>` has id 262", NULL}, 1},
    {{"processor-image-token", NULL, "\"image_token_id\": 263,", "", "is missing", "\"type\""}, 0},
};

TEST_EACH(a_qwen_config_has_one_finding, PACK_COUNT_OF(qwen_defects))
{
    const char *pack = family("qwen2_5_vl");
    expect_mutation(pack, CONFIG, &qwen_defects[_i].mutation, NULL);
    ck_assert_uint_eq(pack_sink_count(test_validate(pack, NULL), PACK_ERROR),
                      qwen_defects[_i].errors);
}

TEST(a_release_without_the_keys_does_not_miss_them)
{
    const char *pack = family("qwen2_5_vl");
    test_replace(pack, CONFIG, NULL, "image_token_id\": 263", "sep_token_id\": 263");
    test_replace(pack, CONFIG, NULL, "vision_start_token_id", "decoder_start_token_id");
    struct pack_target target = {.genai = PACK_RELEASE(0, 11, 3)};
    struct pack_validate_options options = {.target = &target};
    expect_clean(test_validate(pack, &options));
    target.genai = PACK_RELEASE(0, 12, 0);
    expect_finding(test_validate(pack, &options), "processor-image-token", 0, "is missing");
}

/* A vision graph that cuts the 3,072 values of its image into 384 rows of features. */
static const char *gemma_with_more_features(void)
{
    const char *pack = family("gemma3");
    struct pack_onnx_builder *graph = pack_onnx_begin(test_arena);
    pack_onnx_input(graph, "pixel_values", "float32[images, 3, 32, 32]");
    pack_onnx_output(graph, "image_features", "float32[images, tokens, 8]");
    pack_onnx_initializer(graph, "rows", "int64[3]", (int64_t[]){0, -1, 8}, 3 * sizeof(int64_t));
    pack_onnx_node(graph, "cut", "Reshape", "pixel_values,rows", "image_features");
    test_write_bytes(pack, "vision.onnx", pack_onnx_finish(graph));
    return pack;
}

TEST(each_token_needs_one_row_of_features)
{
    expect_only(test_validate(gemma_with_more_features(), NULL), "processor-mismatch", 0,
                "puts 256 tokens in the prompt, but `vision.onnx` gives features for 384");
}

TEST(an_image_beyond_the_context_is_not_promised)
{
    const char *pack = gemma_with_more_features();
    test_replace(pack, CONFIG, "context_length", "4096", "256");
    test_replace(pack, CONFIG, "max_length", "4096", "256");
    expect_clean(test_validate(pack, NULL));
}

TEST(the_tokenizer_needs_the_image_token)
{
    const char *pack = family("gemma3");
    test_replace(pack, "tokenizer.json", NULL, "<image_soft_token>", "<spare>");
    expect_only(test_validate(pack, NULL), "processor-image-token", 0,
                "no token `<image_soft_token>`");
}
