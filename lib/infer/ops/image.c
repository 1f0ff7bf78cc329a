/* Operators that resample or rearrange images. */
#include <math.h>

#include "infer/op.h"

/* The kernel multiplies in float32, and rounds down. */
static struct pack_num scaled(struct pack_op *op, struct pack_num size, struct pack_num scale)
{
    float product = (float)scale.real * (float)size.value;
    if (scale.origin && !(scale.real > 0))
        PACK_OP_REFUSE(op, "needs scales above 0, but has %g", scale.real);
    if (!(fabsf(product) < 0x1p62F))
        return PACK_NUM_UNKNOWN;
    return pack_num_derive(op->arena, (int64_t)product, size, scale);
}

static bool is_given(const struct pack_op *op, size_t input)
{
    return pack_op_has_input(op, input) && pack_dry_length(pack_op_input(op, input)) != 0;
}

static void require_modes(struct pack_op *op)
{
    pack_op_require_text(op, "mode", "nearest",
                         pack_op_flag(op, "antialias", false) ? "linear cubic"
                                                              : "nearest linear cubic");
    pack_op_require_text(op, "keep_aspect_ratio_policy", "stretch",
                         "stretch not_larger not_smaller");
    pack_op_require_text(op, "nearest_mode", "floor",
                         "round_prefer_floor round_prefer_ceil floor ceil");
    pack_op_require_text(
        op, "coordinate_transformation_mode", "half_pixel",
        "half_pixel half_pixel_symmetric pytorch_half_pixel align_corners asymmetric "
        "tf_half_pixel_for_nn tf_crop_and_resize");
}

static void resize(struct pack_op *op)
{
    size_t scales = op->since < 11 ? 1 : 2, sizes = 3, given = is_given(op, sizes) ? sizes : scales;
    struct pack_nums shape = pack_op_shape(op, 0), axes = pack_op_ints(op, "axes");
    require_modes(op);
    if (!is_given(op, given) && !pack_op_has(op, "scales"))
        PACK_OP_REFUSE(op, "has neither scales nor sizes");
    if (pack_dry_length(pack_op_input(op, scales)) > 0 &&
        pack_dry_length(pack_op_input(op, sizes)) > 0)
        PACK_OP_REFUSE(op, "has both scales and sizes");
    pack_op_give_rank(op, 0, shape.count);
    uint64_t named;
    if (!pack_op_require_axes(op, axes, shape.count, &named))
        return;
    const struct pack_dry_tensor *wanted = pack_op_input(op, given);
    int count = axes.count ? axes.count : shape.count;
    pack_op_require_count(op, given, PACK_NUM(count), "one for each axis");
    bool is_exact =
        wanted->elements &&
        (given == scales ||
         pack_streq(pack_op_text(op, "keep_aspect_ratio_policy", "stretch"), "stretch"));
    struct pack_num *dims = pack_op_give(op, 0, shape);
    for (int i = 0; i < count && !op->has_failed; i++) {
        int axis = axes.count ? pack_op_require_axis(op, axes.items[i], shape.count) : i;
        if (!is_exact)
            dims[axis] = PACK_NUM_UNKNOWN;
        else
            dims[axis] = given == sizes ? wanted->elements[i]
                                        : scaled(op, shape.items[axis], wanted->elements[i]);
    }
}

static struct pack_num require_block(struct pack_op *op)
{
    pack_op_require_rank(op, 0, 4, 4);
    pack_op_require_text(op, "mode", "DCR", "DCR CRD");
    return pack_op_require_int(op, "blocksize", 1, 1, INT64_MAX);
}

static void depth_to_space(struct pack_op *op)
{
    struct pack_num block = require_block(op), area = pack_num_mul(op->arena, block, block);
    pack_op_give(op, 0,
                 PACK_SHAPE(pack_op_size(op, 0, 0), pack_op_require_multiple(op, 0, 1, area, NULL),
                            pack_num_mul(op->arena, pack_op_size(op, 0, 2), block),
                            pack_num_mul(op->arena, pack_op_size(op, 0, 3), block)));
}

static void space_to_depth(struct pack_op *op)
{
    struct pack_num block = require_block(op), area = pack_num_mul(op->arena, block, block);
    struct pack_num height = pack_op_require_multiple(op, 0, 2, block, NULL),
                    width = pack_op_require_multiple(op, 0, 3, block, NULL);
    pack_op_give(op, 0,
                 PACK_SHAPE(pack_op_size(op, 0, 0),
                            pack_num_mul(op->arena, pack_op_size(op, 0, 1), area), height, width));
}

static void grid_sample(struct pack_op *op)
{
    int rank = pack_op_input(op, 0)->rank;
    pack_op_require_text(op, "padding_mode", "zeros", "zeros border reflection");
    if (op->since < 20)
        pack_op_require_text(op, "mode", "bilinear", "bilinear nearest bicubic");
    else
        pack_op_require_text(op, "mode", "linear", "linear nearest cubic");
    if (!pack_op_require_rank(op, 0, 4, 5))
        return;
    pack_op_require_rank(op, 1, rank, rank);
    pack_op_require_size(op, 1, -1, PACK_NUM(rank - 2), "a coordinate for each axis of the image");
    struct pack_num *dims = pack_op_give(op, 0, pack_op_shape(op, 0));
    dims[0] = pack_op_require_size(op, 1, 0, dims[0], "the batch size");
    for (int axis = 2; axis < rank; axis++)
        dims[axis] = pack_op_size(op, 1, axis - 1);
}

static void affine_grid(struct pack_op *op)
{
    struct pack_nums size = pack_dry_list(pack_op_input(op, 1));
    pack_op_require_rank(op, 0, 3, 3);
    pack_op_require_rank(op, 1, 1, 1);
    if (size.count != 4 && size.count != 5) {
        if (size.count != PACK_UNKNOWN)
            pack_op_fail_input(op, 1, pack_op_size(op, 1, 0), PACK_NUM_UNKNOWN,
                               "have 4 or 5 elements");
        return;
    }
    pack_op_require_shape(
        op, 0, PACK_SHAPE(size.items[0], PACK_NUM(size.count - 2), PACK_NUM(size.count - 1)));
    struct pack_num *dims = pack_op_give(op, 0, size);
    for (int axis = 1; axis < size.count; axis++)
        dims[axis] = axis + 1 < size.count ? size.items[axis + 1] : PACK_NUM(size.count - 2);
}

static void align_regions(struct pack_op *op)
{
    pack_op_require_rank(op, 0, 4, 4);
    pack_op_require_shape(op, 1, PACK_SHAPE(PACK_NUM_UNKNOWN, PACK_NUM(4)));
    pack_op_require_shape(op, 2, PACK_SHAPE(pack_op_size(op, 1, 0)));
    pack_op_give(op, 0,
                 PACK_SHAPE(pack_op_size(op, 1, 0), pack_op_size(op, 0, 1),
                            pack_op_int(op, "output_height", 1),
                            pack_op_int(op, "output_width", 1)));
}

static void pool_regions(struct pack_op *op)
{
    struct pack_nums pooled = pack_op_ints(op, "pooled_shape");
    pack_op_require_rank(op, 0, 4, 4);
    pack_op_require_shape(op, 1, PACK_SHAPE(PACK_NUM_UNKNOWN, PACK_NUM(5)));
    if (pooled.count == 2)
        pack_op_give(op, 0,
                     PACK_SHAPE(pack_op_size(op, 1, 0), pack_op_size(op, 0, 1), pooled.items[0],
                                pooled.items[1]));
}

static void suppress_boxes(struct pack_op *op)
{
    pack_op_require_shape(op, 0, PACK_SHAPE(PACK_NUM_UNKNOWN, PACK_NUM_UNKNOWN, PACK_NUM(4)));
    pack_op_require_shape(
        op, 1, PACK_SHAPE(pack_op_size(op, 0, 0), PACK_NUM_UNKNOWN, pack_op_size(op, 0, 1)));
    pack_op_give(op, 0, PACK_SHAPE(PACK_NUM_UNKNOWN, PACK_NUM(3)));
}

static void decode_image(struct pack_op *op)
{
    pack_op_give_rank(op, 0, 3);
}

static void crop(struct pack_op *op)
{
    pack_op_require_rank(op, 0, 4, 4);
    pack_op_give(op, 0,
                 PACK_SHAPE(pack_op_size(op, 0, 0), pack_op_size(op, 0, 1), PACK_NUM_UNKNOWN,
                            PACK_NUM_UNKNOWN));
}

const struct pack_op_rule pack_image_rules[] = {
    {"Resize Upsample", resize},
    {"DepthToSpace", depth_to_space},
    {"SpaceToDepth", space_to_depth},
    {"GridSample", grid_sample},
    {"AffineGrid", affine_grid},
    {"RoiAlign", align_regions},
    {"MaxRoiPool", pool_regions},
    {"NonMaxSuppression", suppress_boxes},
    {"ImageDecoder", decode_image},
    {"ImageScaler", pack_op_same_shape},
    {"Crop", crop},
    {0},
};
