/* What each image transform takes, and the shape that it gives. */
#include <inttypes.h>
#include <math.h>

#include "base/number.h"
#include "format/processor/image.h"

#define MOST_ASPECT_RATIO 200

struct step {
    struct pack_arena *arena;
    const struct pack_transform *transform;
    struct pack_image_shape *shape;
    struct pack_problem *problem;
};

#define REFUSE(step, key, ...)                                                                     \
    pack_problem_set((step)->arena, (step)->problem, PACK_PROBLEM_MALFORMED,                       \
                     pack_transform_span((step)->transform, key), __VA_ARGS__)

static int64_t number(const struct step *step, const char *key)
{
    return pack_transform_int(step->transform, key);
}

static bool give_image(const struct step *step, int64_t height, int64_t width)
{
    *step->shape = (struct pack_image_shape){PACK_UINT8, 3, {height, width, 3}, height, width};
    return true;
}

/* Keeps the aspect ratio, with sides of whole tokens and an area within the bounds. */
static bool resize_to_tokens(const struct step *step)
{
    double height = (double)step->shape->height, width = (double)step->shape->width;
    double unit = (double)number(step, "patch_size") * (double)number(step, "merge_size");
    double least = (double)number(step, "min_pixels"), most = (double)number(step, "max_pixels");
    if (fmax(height, width) > MOST_ASPECT_RATIO * fmin(height, width))
        return REFUSE(step, "smart_resize", "`Resize` takes no aspect ratio above %d",
                      MOST_ASPECT_RATIO);
    if (unit < 1 || most < 1)
        return REFUSE(step, "smart_resize",
                      "`patch_size`, `merge_size` and `max_pixels` of `Resize` must be positive");
    double rows = fmax(1, round(height / unit)), columns = fmax(1, round(width / unit));
    if (rows * columns * unit * unit > most) {
        double excess = sqrt(height * width / most);
        rows = floor(height / excess / unit);
        columns = floor(width / excess / unit);
    } else if (rows * columns * unit * unit < least) {
        double lack = sqrt(least / (height * width));
        rows = ceil(height * lack / unit);
        columns = ceil(width * lack / unit);
    }
    if (fmin(rows, columns) < 1 || fmax(rows, columns) * unit > INT32_MAX)
        return REFUSE(step, "max_pixels", "`Resize` has no size within its bounds on pixels");
    return give_image(step, (int64_t)(rows * unit), (int64_t)(columns * unit));
}

static bool crop(const struct step *step)
{
    int64_t height = number(step, "height"), width = number(step, "width");
    if (height > step->shape->height || width > step->shape->width)
        return REFUSE(step, height > step->shape->height ? "height" : "width",
                      "`CenterCrop` cuts %" PRId64 " x %" PRId64 " pixels from %" PRId64
                      " x %" PRId64,
                      width, height, step->shape->width, step->shape->height);
    return give_image(step, height, width);
}

static bool permute(const struct step *step)
{
    struct pack_image_shape before = *step->shape;
    for (size_t axis = 0; axis < 3; axis++)
        step->shape->dims[axis] =
            before.dims[(int)pack_transform_real(step->transform, "dims", axis)];
    return true;
}

static bool cut_patches(const struct step *step)
{
    struct pack_image_shape *shape = step->shape;
    int64_t side = number(step, "patch_size"), unit = side * number(step, "merge_size"), values;
    if (shape->height % unit != 0 || shape->width % unit != 0)
        return REFUSE(step, "patch_size",
                      "`PatchImage` needs sides that are multiples of %" PRId64
                      ", and is given %" PRId64 " x %" PRId64 " pixels",
                      unit, shape->width, shape->height);
    if (!pack_mul_fits(side * side, 3 * number(step, "temporal_patch_size"), &values))
        return REFUSE(step, "patch_size", "the patches of `PatchImage` are too large");
    shape->rank = 2;
    shape->dims[0] = (shape->height / side) * (shape->width / side);
    shape->dims[1] = values;
    return true;
}

void pack_phi3_fit(int64_t *height, int64_t *width)
{
    int64_t *longer = *width >= *height ? width : height,
            *shorter = longer == width ? height : width;
    double ratio = (double)*longer / (double)*shorter;
    int crops = 1;
    while ((crops + 1) * ceil((crops + 1) / ratio) <= PACK_PHI3_CROPS)
        crops++;
    *longer = (int64_t)crops * PACK_PHI3_CROP;
    *shorter = (int64_t)fmax(1, (double)*longer / ratio);
}

/* The whole image at the size of one crop comes first. */
static bool cut_crops(const struct step *step)
{
    const int64_t side = PACK_PHI3_CROP;
    int64_t height = step->shape->height, width = step->shape->width;
    pack_phi3_fit(&height, &width);
    *step->shape = (struct pack_image_shape){PACK_FLOAT32,
                                             4,
                                             {1 + PACK_PHI3_CROPS, 3, side, side},
                                             (height + side - 1) / side * side,
                                             (width + side - 1) / side * side};
    return true;
}

bool pack_image_shape_is_plain(const struct pack_image_shape *shape)
{
    return shape->rank == 3 && shape->dims[0] == shape->height && shape->dims[1] == shape->width;
}

/* The runtime does not look at types, and reads bytes as floats or floats as bytes. */
static bool check_input(const struct step *step)
{
    enum pack_transform_kind kind = step->transform->kind;
    const struct pack_image_shape *shape = step->shape;
    const char *type = step->transform->type.text;
    bool takes_floats = kind == PACK_TRANSFORM_NORMALIZE || kind == PACK_TRANSFORM_PERMUTE ||
                        kind == PACK_TRANSFORM_PATCH;
    if ((kind == PACK_TRANSFORM_DECODE_IMAGE) != (shape->rank == 1))
        return REFUSE(step, NULL, "`DecodeImage` must come first, and only once");
    if (takes_floats != (shape->dtype == PACK_FLOAT32))
        return REFUSE(step, NULL, "`%s` takes %s, so it must come %s `Rescale`", type,
                      takes_floats ? "floats" : "bytes", takes_floats ? "after" : "before any");
    if (takes_floats &&
        (shape->rank != 3 || (kind != PACK_TRANSFORM_PERMUTE && !pack_image_shape_is_plain(shape))))
        return REFUSE(step, NULL, "`%s` takes [height, width, 3], which it is no longer given",
                      type);
    return true;
}

bool pack_transform_shape(struct pack_arena *arena, const struct pack_transform *transform,
                          struct pack_image_shape *shape, struct pack_problem *problem)
{
    const struct step step = {arena, transform, shape, problem};
    if (!check_input(&step))
        return false;
    switch (transform->kind) {
    case PACK_TRANSFORM_DECODE_IMAGE:
        return give_image(&step, shape->height, shape->width);
    case PACK_TRANSFORM_RESIZE: /* `keep_aspect_ratio` has no effect in the runtime */
        return number(&step, "smart_resize")
                   ? resize_to_tokens(&step)
                   : give_image(&step, number(&step, "height"), number(&step, "width"));
    case PACK_TRANSFORM_CENTER_CROP:
        return crop(&step);
    case PACK_TRANSFORM_RESCALE:
        shape->dtype = PACK_FLOAT32;
        return true;
    case PACK_TRANSFORM_PERMUTE:
        return permute(&step);
    case PACK_TRANSFORM_PATCH:
        return cut_patches(&step);
    case PACK_TRANSFORM_PHI3_CROPS:
        return cut_crops(&step);
    default:
        return true;
    }
}
