/* The image transforms of ONNX Runtime GenAI. Bytes are held as floats too. */
#include "media/pixels.h"

#include "media/limits.h"

struct step {
    struct pack_arena *arena;
    const struct pack_transform *transform;
    struct pack_image_shape from, to;
    float *values;
};

static double count_of(const struct pack_image_shape *shape)
{
    double count = 1;
    for (int axis = 0; axis < shape->rank; axis++)
        count *= (double)shape->dims[axis];
    return count;
}

static struct pack_image_size size_of(const struct pack_image_shape *shape)
{
    return (struct pack_image_size){shape->width, shape->height};
}

/* One axis of a view of the values: its length, and the distance between its elements. */
struct axis {
    int64_t length, stride;
};

/* Copies a view in row-major order. Returns the end of what it wrote. */
static float *gather(float *out, const float *values, const struct axis *axes, size_t rank)
{
    for (int64_t i = 0; i < axes->length; i++) {
        if (rank == 1)
            *out++ = values[i * axes->stride];
        else
            out = gather(out, values + i * axes->stride, axes + 1, rank - 1);
    }
    return out;
}

static void rearrange(struct step *step, int64_t start, const struct axis *axes, size_t rank)
{
    float *result = PACK_NEW_ARRAY(step->arena, float, (size_t)count_of(&step->to));
    gather(result, step->values + start, axes, rank);
    step->values = result;
}

static void swap_channels(struct step *step)
{
    const struct axis axes[] = {{step->to.height * step->to.width, 3}, {3, -1}};
    rearrange(step, 2, axes, PACK_COUNT_OF(axes));
}

static void decode(struct step *step, const struct pack_image *image)
{
    size_t count = (size_t)count_of(&step->to);
    step->values = PACK_NEW_ARRAY(step->arena, float, count);
    for (size_t i = 0; i < count; i++)
        step->values[i] = image->rgb[i];
    if (pack_is_one_of(pack_transform_word(step->transform, "color_space"), "BGR bgr"))
        swap_channels(step);
}

static void resize(struct step *step)
{
    const char *method = pack_transform_word(step->transform, "interpolation");
    enum pack_resampling filter = pack_streq(method, "LINEAR")    ? PACK_FILTER_BILINEAR
                                  : pack_streq(method, "LANCZOS") ? PACK_FILTER_LANCZOS3
                                                                  : PACK_FILTER_BICUBIC;
    step->values = pack_image_resample(step->arena, step->values, size_of(&step->from),
                                       size_of(&step->to), filter, true);
}

static void crop(struct step *step)
{
    int64_t row = step->from.width * 3;
    int64_t top = (step->from.height - step->to.height) / 2;
    int64_t left = (step->from.width - step->to.width) / 2;
    const struct axis axes[] = {{step->to.height, row}, {step->to.width * 3, 1}};
    rearrange(step, top * row + left * 3, axes, PACK_COUNT_OF(axes));
}

static void rescale(struct step *step)
{
    float factor = (float)pack_transform_real(step->transform, "rescale_factor", 0);
    for (size_t i = 0, count = (size_t)count_of(&step->to); i < count; i++)
        step->values[i] *= factor;
}

static void normalize(float *values, size_t count, const struct pack_transform *transform)
{
    for (size_t channel = 0; channel < 3; channel++) {
        float mean = (float)pack_transform_real(transform, "mean", channel);
        float deviation = (float)pack_transform_real(transform, "std", channel);
        for (size_t i = channel; i < count; i += 3)
            values[i] = (values[i] - mean) / deviation;
    }
}

static void permute(struct step *step)
{
    const int64_t *dims = step->from.dims, strides[] = {dims[1] * dims[2], dims[2], 1};
    struct axis axes[3];
    for (size_t axis = 0; axis < 3; axis++)
        axes[axis] = (struct axis){
            step->to.dims[axis], strides[(int)pack_transform_real(step->transform, "dims", axis)]};
    rearrange(step, 0, axes, PACK_COUNT_OF(axes));
}

/* The patches of one token follow each other. The image stands for every frame of a patch. */
static void cut_patches(struct step *step)
{
    int64_t side = pack_transform_int(step->transform, "patch_size"), row = step->from.width * 3;
    int64_t merge = pack_transform_int(step->transform, "merge_size"), unit = side * merge;
    const struct axis axes[] = {
        {step->from.height / unit, unit * row},
        {step->from.width / unit, unit * 3},
        {merge, side * row},
        {merge, side * 3},
        {3, 1},
        {pack_transform_int(step->transform, "temporal_patch_size"), 0},
        {side, row},
        {side, 3},
    };
    rearrange(step, 0, axes, PACK_COUNT_OF(axes));
}

/* The runtime's own patches go row by row, and hold their frames before their channels. */
static void cut_plain_patches(struct step *step, const struct pack_image_plan *plan, int64_t side)
{
    int64_t row = step->from.width * 3, frames = plan->pixels.dims[2] / (3 * side * side);
    const struct axis axes[] = {
        {plan->grid[0], side * row},
        {plan->grid[1], side * 3},
        {frames, 0},
        {3, 1},
        {side, row},
        {side, 3},
    };
    rearrange(step, 0, axes, PACK_COUNT_OF(axes));
}

/* The scaled image in the middle of a white one of whole crops, normalized by the defaults. */
static float *pad_to_crops(const struct step *step)
{
    struct pack_image_size fitted = size_of(&step->from), padded = size_of(&step->to);
    pack_phi3_fit(&fitted.height, &fitted.width);
    const float *scaled = pack_image_resample(step->arena, step->values, size_of(&step->from),
                                              fitted, PACK_FILTER_BILINEAR, true);
    int64_t top = (padded.height - fitted.height) / 2, left = (padded.width - fitted.width) / 2;
    size_t count = (size_t)(padded.height * padded.width * 3);
    float *canvas = PACK_NEW_ARRAY(step->arena, float, count);
    for (size_t i = 0; i < count; i++)
        canvas[i] = 1;
    for (int64_t y = 0; y < fitted.height; y++) {
        for (int64_t x = 0; x < fitted.width * 3; x++)
            canvas[((top + y) * padded.width + left) * 3 + x] = *scaled++ / 255;
    }
    normalize(canvas, count, &(struct pack_transform){.kind = PACK_TRANSFORM_NORMALIZE});
    return canvas;
}

static void cut_crops(struct step *step)
{
    const int64_t side = PACK_PHI3_CROP, row = step->to.width * 3;
    const float *canvas = pad_to_crops(step);
    const float *whole =
        pack_image_resample(step->arena, canvas, size_of(&step->to),
                            (struct pack_image_size){side, side}, PACK_FILTER_BICUBIC, false);
    const struct axis planes[] = {{3, 1}, {side * side, 3}};
    const struct axis crops[] = {
        {step->to.height / side, side * row},
        {step->to.width / side, side * 3},
        {3, 1},
        {side, row},
        {side, 3},
    };
    step->values = PACK_NEW_ARRAY(step->arena, float, (size_t)count_of(&step->to));
    float *rest = gather(step->values, whole, planes, PACK_COUNT_OF(planes));
    gather(rest, canvas, crops, PACK_COUNT_OF(crops));
}

static void normalize_step(struct step *step)
{
    if (pack_transform_int(step->transform, "qwen2_5_vl") ||
        pack_transform_int(step->transform, "qwen3_vl"))
        swap_channels(step);
    normalize(step->values, (size_t)count_of(&step->to), step->transform);
}

enum pack_status pack_pixels_compute(struct pack_arena *arena,
                                     const struct pack_image_processor *processor,
                                     const struct pack_image_plan *plan,
                                     const struct pack_image *image, const float **out_values,
                                     struct pack_error *error)
{
    static void (*const apply[PACK_TRANSFORM_OTHER])(struct step *) = {
        [PACK_TRANSFORM_SWAP_CHANNELS] = swap_channels,
        [PACK_TRANSFORM_RESIZE] = resize,
        [PACK_TRANSFORM_CENTER_CROP] = crop,
        [PACK_TRANSFORM_RESCALE] = rescale,
        [PACK_TRANSFORM_NORMALIZE] = normalize_step,
        [PACK_TRANSFORM_PERMUTE] = permute,
        [PACK_TRANSFORM_PATCH] = cut_patches,
        [PACK_TRANSFORM_PHI3_CROPS] = cut_crops,
    };
    struct step step = {arena, .to = {PACK_UINT8, 1, {0}, image->size.height, image->size.width}};
    struct pack_problem problem = {0};
    PACK_EACH (transform, processor->transforms) {
        step.transform = transform;
        step.from = step.to;
        if (!pack_transform_shape(arena, transform, &step.to, &problem))
            return pack_problem_status(&problem, error);
        double halfway = (double)step.from.height * (double)step.to.width * 3;
        if (count_of(&step.to) > PACK_MAX_MEDIA_ELEMENTS || halfway > PACK_MAX_MEDIA_ELEMENTS)
            return pack_fail(error, PACK_INVALID, "`%s` would exceed the limit of %d elements",
                             transform->type.text, PACK_MAX_MEDIA_ELEMENTS);
        if (transform->kind == PACK_TRANSFORM_DECODE_IMAGE)
            decode(&step, image);
        else
            apply[transform->kind](&step);
    }
    if (plan->cuts_patches) {
        step.from = step.to;
        step.to = plan->pixels;
        cut_plain_patches(&step, plan, processor->patch_size);
    }
    *out_values = step.values;
    return PACK_OK;
}
