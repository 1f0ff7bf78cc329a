/* Images through each family's processor, against what onnxruntime-genai recorded. */
#include "media/pixels.h"
#include "run/run.h"
#include "support/findings.h"

#define VISION "testdata/vision"

static const char *const families[] = {"phi3v", "gemma3", "qwen2_5_vl"};
static const char *const images[] = {"wide.png", "tall.png"};

static const struct pack_node *recorded(const char *family, const char *image)
{
    const struct pack_node *root =
        pack_json_parse(test_arena, "expected.json", test_read(VISION, "expected.json")).root;
    return pack_node_get(pack_node_get(root, family), image);
}

TEST_EACH(pixels_are_the_runtimes, 6)
{
    const char *family = families[_i / 2], *name = images[_i % 2];
    struct pack_store *store;
    assert_ok(pack_open(test_arena, test_path(VISION, family), &store, &test_error));
    const struct pack_image_processor *processor = pack_image_processor_read(
        test_arena, pack_genai_read(pack_file_find(pack_store_root(store), "genai_config.json")));
    struct pack_image image;
    assert_ok(pack_image_decode(test_arena, test_read(VISION, name), &image, &test_error));
    struct pack_image_plan plan =
        pack_image_plan(test_arena, processor, image.size.height, image.size.width);
    const float *values;
    assert_ok(pack_pixels_compute(test_arena, processor, &plan, &image, &values, &test_error));

    const struct pack_node *expected = recorded(family, name),
                           *shape = pack_node_get(expected, "shape");
    ck_assert_int_eq(plan.pixels.rank, shape->count);
    int64_t count = 1;
    for (int axis = 0; axis < plan.pixels.rank; axis++) {
        ck_assert_int_eq(plan.pixels.dims[axis], shape->items[axis]->integer);
        count *= plan.pixels.dims[axis];
    }
    double digest = 0;
    for (int64_t i = 0; i < count; i++)
        digest += values[i] * ((double)(i % 251) / 125 - 1);
    ck_assert_double_eq_tol(digest, pack_node_real(pack_node_get(expected, "digest"), 0), 1e-3);
}

static enum pack_status ask(const char *pack, const char *prompt, const char *image,
                            struct pack_result *result)
{
    struct pack_request request = PACK_REQUEST_INIT;
    PACK_APPEND(test_arena, request.prompts, pack_text_of(prompt));
    request.image = image ? test_read(VISION, image) : request.image;
    request.max_tokens = 8;
    return pack_run_path(test_arena, pack, &request, result, &test_error);
}

TEST_EACH(tokens_are_the_runtimes, 6)
{
    const char *family = families[_i / 2], *name = images[_i % 2];
    struct pack_result result = {0};
    assert_ok(ask(test_path(VISION, family), "What is it?", name, &result));
    const struct pack_generation *generation = result.generations.items;
    const struct pack_node *expected = recorded(family, name),
                           *tokens = pack_node_get(expected, "tokens");
    ck_assert_int_eq(generation->prompt.count, pack_node_get(expected, "prompt_length")->integer);
    ck_assert_int_eq(generation->tokens.count - generation->ended, tokens->count);
    for (size_t i = 0; i < tokens->count; i++)
        ck_assert_int_eq(generation->tokens.items[i], tokens->items[i]->integer);
    ck_assert_int_eq(result.unused.count, 0);
}

TEST(a_marker_places_the_image)
{
    struct pack_result result = {0};
    assert_ok(ask(VISION "/phi3v", "ab<|image_1|>c", "tall.png", &result));
    const struct pack_ids *prompt = &result.generations.items[0].prompt;
    ck_assert_int_ge(prompt->items[2], 0);
    ck_assert_int_eq(prompt->items[3], -1);
    ck_assert_int_eq(prompt->items[prompt->count - 3], -1);
    ck_assert_int_eq(ask(VISION "/phi3v", "<|image_1|><|image_1|>", "tall.png", &result),
                     PACK_FAILED);
    assert_contains(test_error.message, "more than once");
}

TEST_EACH(text_alone_needs_no_image_tokens, 2)
{
    const char *pack = test_copy(VISION "/qwen2_5_vl");
    test_replace(pack, "genai_config.json", NULL, _i ? "263" : "\"config_filename\"",
                 _i ? "5" : "\"spatial_merge_size\": 1, \"config_filename\"");
    struct pack_result text = {0}, image = {0};
    assert_ok(ask(pack, "Hello", NULL, &text));
    ck_assert_int_eq(ask(pack, "Hello", "wide.png", &image), PACK_INVALID);
    assert_contains(test_error.message, _i ? "processor-image-token" : "processor-mismatch");
}

TEST(the_metadata_ends_an_answer_about_an_image)
{
    const char *pack = test_copy(VISION "/gemma3");
    test_write(pack, "inference_metadata.yaml",
               "schema_version: v1.2\n"
               "package: {tokenizer: {special_tokens: {eos_token_id: [36]}}}\n");
    struct pack_result result = {0};
    assert_ok(ask(pack, "What is it?", "wide.png", &result));
    const struct pack_ids *tokens = &result.generations.items[0].tokens;
    ck_assert_int_eq(tokens->count, 2);
    ck_assert_int_eq(tokens->items[1], 36);
}

TEST(text_alone_needs_no_processor)
{
    const char *pack = test_copy(VISION "/gemma3");
    test_replace(pack, "processor_config.json", NULL, "Rescale", "Rescal");
    struct pack_result text = {0}, image = {0};
    assert_ok(ask(pack, "Hello", NULL, &text));
    ck_assert_str_eq(text.unused.items[0], "vision");
    ck_assert_int_eq(ask(pack, "Hello", "wide.png", &image), PACK_INVALID);
    assert_contains(test_error.message, "no transform `Rescal`");
}
