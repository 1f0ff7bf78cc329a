/* Decoding, preprocessing and encoding of images. */
#include "media/image.h"
#include "run/media/encode.h"
#include "support/files.h"
#include "unit/media/call.h"

/* Red counts the pixels in order; green and blue are 100 and 200. */
static struct pack_image numbered(int64_t width, int64_t height)
{
    struct pack_image image;
    assert_ok(pack_image_create(test_arena, (struct pack_image_size){width, height}, &image,
                                &test_error));
    for (int64_t i = 0; i < width * height; i++)
        memcpy(image.rgb + i * 3, (uint8_t[]){(uint8_t)i, 100, 200}, 3);
    return image;
}

static const struct {
    int width, height;
    const char *transforms, *content, *expected;
} programs[] = {
    {2, 1, "", "pixels", "float32[1, 3, 1, 2] 0 1 100 100 200 200"},
    {2, 1, "", "pixels, contract: {shape: [1, 1, 2, 3]}",
     "float32[1, 1, 2, 3] 0 100 200 1 100 200"},
    {1, 1, "{op: rescale, scale: 0.5}, {op: normalize, mean: [1, 10, 0], std: [1, 2, 4]}", "pixels",
     "float32[1, 3, 1, 1] -1 20 25"},
    {3, 1, "{op: resize, mode: crop, size: 1}", "pixels", "float32[1, 3, 1, 1] 1 100 200"},
    {1, 1, "{op: resize, mode: pad, size: {width: 3, height: 1}}", "pixels",
     "float32[1, 3, 1, 3] 0 0 0 0 100 0 0 200 0"},
    {3, 1, "{op: resize, size: 1, interpolation: bilinear}", "pixels",
     "float32[1, 3, 1, 1] 1 100 200"},
    {100, 50, "{op: resize, mode: pixel_area, size_multiple: 20, max_pixels: 9999}",
     "transformed_size", "float32[1, 2] 40 100"},
    {100, 50, "{op: resize, mode: pixel_area, size_multiple: 10, max_pixels: 900}",
     "transformed_size", "float32[1, 2] 20 40"},
    {100, 50, "{op: resize, mode: aspect_ratio_patch_budget, max_patches: 9, patch_size: 4}",
     "transformed_size", "float32[1, 2] 8 16"},
    {100, 50, "{op: resize, size: 4}", "original_size", "float32[1, 2] 50 100"},
    {1, 1, "{op: patchify, patch_size: 1, temporal_patch_size: 2}", "pixels",
     "float32[1, 6] 0 0 100 100 200 200"},
    {1, 1, "{op: patchify, patch_size: 1, temporal_patch_size: 2, temporal_order: temporal_major}",
     "pixels", "float32[1, 6] 0 100 200 0 100 200"},
    {2, 2, "{op: patchify, patch_size: 2, channel_order: channels_last}", "pixels",
     "float32[1, 12] 0 100 200 1 100 200 2 100 200 3 100 200"},
    {4, 2, "{op: patchify, patch_size: 1, merge_size: 2}", "patch_coordinates",
     "float32[8, 2] 0 0 0 1 1 0 1 1 0 2 0 3 1 2 1 3"},
    {2, 1, "{op: patchify, patch_size: 1, coordinate_order: xy}, {op: pad, target_length: 3}",
     "patch_coordinates", "float32[1, 3, 2] 0 0 1 0 -1 -1"},
    {2, 1, "{op: patchify, patch_size: 1}, {op: pad, target_length: 3}", "validity_mask",
     "float32[1, 3] 1 1 0"},
    {12, 4, "{op: tile, tile_size: 4, include_thumbnail: true}, {op: patchify, patch_size: 2}",
     "grid_dimensions", "float32[1, 3] 4 2 2"},
    {5, 4, "{op: tile, mode: dynamic_hd, tile_size: 4, mask_patch_size: 2}", "validity_mask",
     "float32[2, 2, 2] 1 1 1 1 1 0 1 0"},
};

static struct pack_call *preprocess(int width, int height, const char *transforms,
                                    const char *content)
{
    struct pack_call *call = begin_call(
        pack_format(
            test_arena,
            "image: {transforms: [%s], outputs: [{name: out, dtype: float32, content: %s}]}",
            transforms, content),
        "out");
    struct pack_image image = numbered(width, height);
    struct pack_slice file;
    assert_ok(pack_image_encode_png(test_arena, &image, &file, &test_error));
    give(call, "encoded", tensor_of_file(file));
    return call;
}

TEST_EACH(image_programs_give_their_tensors, PACK_COUNT_OF(programs))
{
    struct pack_call *call = preprocess(programs[_i].width, programs[_i].height,
                                        programs[_i].transforms, programs[_i].content);
    assert_ok(pack_builtin_image(call));
    ck_assert_str_eq(show(call->outputs[0]), programs[_i].expected);
}

static const struct {
    const char *transforms;
    enum pack_status status;
    const char *message;
} refusals[] = {
    {"{op: sharpen}", PACK_UNSUPPORTED, "`sharpen`"},
    {"{op: resize, size: 4000000000}", PACK_INVALID, "beyond the limits"},
    {"{op: patchify, patch_size: 3}", PACK_INVALID, "`patch_size` 3"},
    {"{op: patchify, patch_size: 1}, {op: pad, target_length: 99999999999}", PACK_INVALID, "limit"},
    {"{op: tile}", PACK_INVALID, "`tile_size`"},
};

TEST_EACH(impossible_image_programs_are_refused, PACK_COUNT_OF(refusals))
{
    ck_assert_int_eq(pack_builtin_image(preprocess(4, 4, refusals[_i].transforms, "pixels")),
                     refusals[_i].status);
    assert_contains(test_error.message, refusals[_i].message);
}

TEST(jpeg_is_decoded_and_damage_is_refused)
{
    struct pack_slice file = test_read("testdata/media", "orange.jpg");
    struct pack_image image;
    assert_ok(pack_image_decode(test_arena, file, &image, &test_error));
    ck_assert(image.size.width == 16 && image.size.height == 8);
    ck_assert(image.rgb[0] > 250 && image.rgb[1] / 8 == 132 / 8 && image.rgb[2] < 5);
    file.length -= 12;
    ck_assert_int_eq(pack_image_decode(test_arena, file, &image, &test_error), PACK_FAILED);
    ck_assert_int_eq(pack_image_decode(test_arena, pack_text_of("GIF89a"), &image, &test_error),
                     PACK_FAILED);
}

TEST(an_image_output_is_mapped_from_its_range)
{
    struct pack_output output = {.role.text = "image", .value_range.text = "negative_one_to_one"};
    struct pack_slice file;
    const char *extension;
    assert_ok(pack_encode_media(test_arena, &output,
                                tensor_of("float32[1, 3, 1, 2]", (double[]){-1, 1, 0, 9, -9, 0.5}),
                                &file, &extension, &test_error));
    struct pack_image image;
    assert_ok(pack_image_decode(test_arena, file, &image, &test_error));
    ck_assert_str_eq(extension, "png");
    ck_assert_mem_eq(image.rgb, ((uint8_t[]){0, 128, 0, 255, 255, 191}), 6);
}
