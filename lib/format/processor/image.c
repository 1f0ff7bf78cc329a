/* What ONNX Runtime GenAI makes of the transforms' result, for each family of models. */
#include "format/processor/image.h"

#include <string.h>

enum {
    GEMMA3_TOKENS = 256,
    PHI3_TOKENS_ALONG_CROP = 12,
    QWEN_FRAMES = 2,
};

static const struct pack_image_marking markings[] = {
    [PACK_VISION_PHI3] = {"<|image_1|>\n", "<|image_1|>", "", "", NULL, ""},
    [PACK_VISION_GEMMA3] = {"<start_of_image>", "<start_of_image>", "", "\n\n<start_of_image>",
                            "<image_soft_token>", "<end_of_image>\n\n"},
    [PACK_VISION_QWEN] = {"<|vision_start|><|image_pad|><|vision_end|>", "<|vision_start|>",
                          "<|vision_end|>", "<|vision_start|>", "<|image_pad|>", "<|vision_end|>"},
};

static enum pack_vision_family family_of(const struct pack_genai_config *config)
{
    if (pack_streq(config->type.text, "phi3v"))
        return PACK_VISION_PHI3;
    if (pack_streq(config->type.text, "gemma3"))
        return PACK_VISION_GEMMA3;
    return pack_genai_has_3d_positions(config) ? PACK_VISION_QWEN : PACK_VISION_OTHER;
}

static int64_t positive(const struct pack_node *section, const char *key, int64_t fallback)
{
    int64_t value = pack_genai_int(pack_node_get(section, key), fallback);
    return value > 0 ? value : fallback;
}

const struct pack_image_processor *pack_image_processor_read(struct pack_arena *arena,
                                                             const struct pack_genai_config *config)
{
    const struct pack_genai_graph *vision = pack_genai_graph_of(config, "vision");
    if (!vision || !vision->loaded)
        return NULL;
    PACK_EACH (support, vision->support) {
        if (!pack_streq(support->key, "config_filename") || pack_is_blank(support->name.text))
            continue;
        struct pack_image_processor *processor = PACK_NEW(arena, struct pack_image_processor);
        processor->file = pack_file_find(config->directory, support->name.text);
        processor->family = family_of(config);
        processor->marking = &markings[processor->family];
        processor->sizes_key =
            processor->family == PACK_VISION_QWEN ? "image_grid_thw" : "image_sizes";
        processor->transforms = pack_transforms_read(arena, processor->file, PACK_MEDIUM_IMAGE);
        processor->patch_size = positive(vision->node, "patch_size", 14);
        processor->merge_size = positive(vision->node, "spatial_merge_size", 2);
        processor->image_token = pack_node_get(config->model, "vision_start_token_id")
                                     ? positive(config->model, "image_token_id", PACK_UNKNOWN)
                                     : PACK_UNKNOWN;
        return processor;
    }
    return NULL;
}

static void add_batch_axis(struct pack_image_shape *shape)
{
    memmove(shape->dims + 1, shape->dims, (size_t)shape->rank++ * sizeof *shape->dims);
    shape->dims[0] = 1;
}

/* Each row of tokens, of the crops and of the whole image, ends in a line break, and one more token
 * separates the two. */
static int64_t count_phi3_tokens(const struct pack_image_shape *shape)
{
    const int64_t side = PHI3_TOKENS_ALONG_CROP;
    int64_t rows = shape->height / PACK_PHI3_CROP * side;
    int64_t columns = shape->width / PACK_PHI3_CROP * side;
    return rows * (columns + 1) + 1 + side * (side + 1);
}

/* NULL, or what is wrong with the last transform. */
static const char *plan_qwen(const struct pack_image_processor *processor,
                             const struct pack_transform *last, struct pack_image_plan *plan)
{
    struct pack_image_shape *pixels = &plan->pixels;
    plan->cuts_patches = last->kind != PACK_TRANSFORM_PATCH;
    if (plan->cuts_patches && !pack_image_shape_is_plain(pixels))
        return "this model takes patches, so the transforms must end in `PatchImage`";
    int64_t side =
        plan->cuts_patches ? processor->patch_size : pack_transform_int(last, "patch_size");
    plan->grid[0] = pixels->height / side;
    plan->grid[1] = pixels->width / side;
    plan->size_count = 3;
    memcpy(plan->sizes, (int64_t[]){1, plan->grid[0], plan->grid[1]}, sizeof plan->sizes);
    plan->tokens = plan->grid[0] * plan->grid[1] / (processor->merge_size * processor->merge_size);
    if (plan->tokens == 0 || side > INT16_MAX)
        return "the image is left smaller than one token";
    if (plan->cuts_patches) {
        pixels->dims[0] = 1;
        pixels->dims[1] = plan->grid[0] * plan->grid[1];
        pixels->dims[2] = side * side * 3 * QWEN_FRAMES;
    }
    return NULL;
}

static const char *plan_family(const struct pack_image_processor *processor,
                               const struct pack_transform *last, struct pack_image_plan *plan)
{
    if (plan->pixels.dtype != PACK_FLOAT32)
        return "the transforms end in bytes, where the runtime reads floats; `Rescale` is missing";
    if (processor->family == PACK_VISION_QWEN)
        return plan_qwen(processor, last, plan);
    if (processor->family == PACK_VISION_PHI3 && last->kind != PACK_TRANSFORM_PHI3_CROPS)
        return "the transforms of a `phi3v` model must end in `Phi3ImageTransform`";
    plan->tokens =
        processor->family == PACK_VISION_PHI3 ? count_phi3_tokens(&plan->pixels) : GEMMA3_TOKENS;
    plan->size_count = 2;
    plan->sizes[0] = plan->pixels.height;
    plan->sizes[1] = plan->pixels.width;
    add_batch_axis(&plan->pixels);
    return NULL;
}

struct pack_image_plan pack_image_plan(struct pack_arena *arena,
                                       const struct pack_image_processor *processor, int64_t height,
                                       int64_t width)
{
    const struct pack_transforms *transforms = &processor->transforms;
    struct pack_image_plan plan = {transforms->problem,
                                   .pixels = {PACK_UINT8, 1, {0}, height, width}};
    if (transforms->opaque)
        pack_problem_set(arena, &plan.problem, PACK_PROBLEM_UNSUPPORTED,
                         transforms->opaque->type.span, "the transform `%s` is not implemented",
                         transforms->opaque->type.text);
    if (processor->family == PACK_VISION_OTHER)
        pack_problem_set(arena, &plan.problem, PACK_PROBLEM_UNSUPPORTED,
                         PACK_FILE_SPAN(processor->file->path),
                         "images are processed only for the Phi-3-V, Gemma 3 and Qwen-VL families");
    PACK_EACH (transform, *transforms) {
        if (plan.problem.kind ||
            !pack_transform_shape(arena, transform, &plan.pixels, &plan.problem))
            return plan;
    }
    if (plan.problem.kind)
        return plan;
    const struct pack_transform *last = &transforms->items[transforms->count - 1];
    const char *fault = plan_family(processor, last, &plan);
    if (fault)
        pack_problem_set(arena, &plan.problem, PACK_PROBLEM_MALFORMED, last->type.span, "%s",
                         fault);
    return plan;
}
