/* `onnx-genai.image-preprocess`: from an encoded picture to planes or patches of numbers. */
#include <inttypes.h>

#include "media/limits.h"
#include "run/media/program.h"
#include "run/media/tiles.h"

#define IMAGE_OPS                                                                                  \
    "decode decode_rgb convert_rgb resize tile rescale normalize patchify flatten pad "            \
    "emit_original_size emit_transformed_size emit_validity_mask emit_patch_coordinates "          \
    "emit_grid_coordinates"

struct patching {
    int64_t side, frames, merge;
    int64_t rows, columns; /* of one tile */
    int64_t real, padded;  /* patches in all */
    int64_t channel_stride, frame_stride, pixel_stride;
};

struct job {
    struct pack_call *call;
    const struct pack_preprocessing *program;
    const struct pack_media_step *tile, *patchify, *pad;
    struct pack_image original;
    struct pack_tiles tiles;
    float values[3][256]; /* what the value stages make of each level of each channel */
    struct patching patches;
};

struct patch_place {
    int64_t tile, row, column;
};

/* The fixed extents of a rank-4 pixel contract; zero elsewhere. `output` may be NULL. */
static void contract_extents(const struct pack_media_result *output, int64_t extents[4])
{
    for (int axis = 0; axis < 4; axis++) {
        int64_t size = output && output->type.rank == 4 ? pack_type_extent(&output->type, axis) : 0;
        extents[axis] = size > 0 ? size : 0;
    }
}

static const struct pack_media_result *pixels_of(const struct pack_preprocessing *program)
{
    PACK_EACH (result, program->results) {
        if (pack_streq(result->content, "pixels"))
            return result;
    }
    return NULL;
}

static bool channels_last(const int64_t extents[4])
{
    return extents[3] == 3 && extents[1] != 3;
}

static void tabulate_values(struct job *job)
{
    for (size_t channel = 0; channel < 3; channel++) {
        float *values = job->values[channel];
        for (int level = 0; level < 256; level++)
            values[level] = (float)level;
        PACK_EACH (step, job->program->transforms) {
            bool normalize = pack_streq(step->op, "normalize");
            float scale =
                pack_streq(step->op, "rescale") ? (float)PACK_NUMBER_OR(step, scale, 1) : 1;
            float mean = normalize ? (float)step->mean[channel] : 0;
            float deviation = normalize ? (float)step->std[channel] : 1;
            for (int level = 0; level < 256; level++)
                values[level] = (values[level] * scale - mean) / deviation;
        }
    }
}

static float value_at(const struct job *job, int64_t tile, int64_t y, int64_t x, int64_t channel)
{
    const struct pack_tile *at = &job->tiles.items[tile];
    int64_t pixel = (at->top + y) * at->image->size.width + at->left + x;
    return job->values[channel][at->image->rgb[pixel * 3 + channel]];
}

static enum pack_status plan_patches(struct job *job)
{
    const struct pack_media_step *op = job->patchify;
    struct pack_image_size size = job->tiles.size;
    struct patching *plan = &job->patches;
    bool raster = pack_streq(PACK_WORD_OR(op, patch_order, NULL), "raster");
    plan->side = PACK_COUNT_OR(op, patch_size, 0);
    plan->frames = PACK_COUNT_OR(op, temporal_patch_size, 1);
    plan->merge = raster ? 1 : PACK_COUNT_OR(op, merge_size, 1);
    if (plan->side < 1 || plan->merge < 1 || plan->frames < 1 ||
        plan->frames > PACK_MAX_IMAGE_SIDE || size.width % plan->side || size.height % plan->side ||
        size.width / plan->side % plan->merge || size.height / plan->side % plan->merge)
        return pack_fail(job->call->error, PACK_INVALID,
                         "a %" PRId64 " x %" PRId64
                         " image cannot be cut with `patch_size` %" PRId64 ", `merge_size` %" PRId64
                         " and `temporal_patch_size` %" PRId64,
                         size.width, size.height, plan->side, plan->merge, plan->frames);
    plan->rows = size.height / plan->side;
    plan->columns = size.width / plan->side;
    plan->real = (int64_t)job->tiles.count * plan->rows * plan->columns;
    plan->padded = PACK_COUNT_OR(job->pad, target_length, plan->real);
    if (plan->padded < plan->real)
        return pack_fail(job->call->error, PACK_INVALID,
                         "the image has %" PRId64 " patches, but `target_length` is %" PRId64,
                         plan->real, plan->padded);

    int64_t area = plan->side * plan->side;
    bool interleaved = pack_streq(PACK_WORD_OR(op, channel_order, NULL), "channels_last");
    bool frames_first =
        interleaved || pack_streq(PACK_WORD_OR(op, temporal_order, NULL), "temporal_major");
    plan->pixel_stride = interleaved ? 3 : 1;
    plan->channel_stride = interleaved ? 1 : frames_first ? area : area * plan->frames;
    plan->frame_stride = frames_first ? area * 3 : area;
    return PACK_OK;
}

/* Patches go tile by tile, in square blocks; blocks and their contents both run row by row. */
static struct patch_place place_of(const struct patching *plan, int64_t patch)
{
    int64_t per_tile = plan->rows * plan->columns, per_block = plan->merge * plan->merge;
    int64_t block = patch % per_tile / per_block, within = patch % per_block;
    int64_t blocks_across = plan->columns / plan->merge;
    return (struct patch_place){patch / per_tile,
                                block / blocks_across * plan->merge + within / plan->merge,
                                block % blocks_across * plan->merge + within % plan->merge};
}

/* A tensor of `width` values per patch (0 for one, without an axis), with the padding filled in. */
static enum pack_status per_patch(const struct job *job, const struct pack_media_result *output,
                                  int64_t width, double padding, struct pack_tensor **out_tensor)
{
    const int64_t dims[] = {1, job->patches.padded, width};
    int skipped = job->pad ? 0 : 1, rank = (width ? 3 : 2) - skipped;
    PACK_TRY(pack_media_output(job->call, output, rank, dims + skipped, out_tensor));
    padding = PACK_NUMBER_OR(output, pad_value, padding);
    for (size_t i = (size_t)(job->patches.real * (width ? width : 1)); i < (*out_tensor)->count;
         i++)
        pack_tensor_set_real(*out_tensor, i, padding);
    return PACK_OK;
}

static enum pack_status emit_patches(const struct job *job, const struct pack_media_result *output)
{
    const struct patching *plan = &job->patches;
    int64_t area = plan->side * plan->side, width = 3 * plan->frames * area;
    struct pack_tensor *tensor;
    PACK_TRY(per_patch(job, output, width, PACK_NUMBER_OR(job->pad, pad_value, 0), &tensor));
    for (int64_t patch = 0; patch < plan->real; patch++) {
        struct patch_place place = place_of(plan, patch);
        for (int64_t i = 0; i < area * 3; i++) {
            int64_t pixel = i / 3, channel = i % 3;
            float value = value_at(job, place.tile, place.row * plan->side + pixel / plan->side,
                                   place.column * plan->side + pixel % plan->side, channel);
            int64_t at =
                patch * width + channel * plan->channel_stride + pixel * plan->pixel_stride;
            for (int64_t frame = 0; frame < plan->frames; frame++)
                pack_tensor_set_real(tensor, (size_t)(at + frame * plan->frame_stride), value);
        }
    }
    return PACK_OK;
}

static enum pack_status emit_planes(const struct job *job, const struct pack_media_result *output)
{
    int64_t extents[4], count = (int64_t)job->tiles.count;
    int64_t width = job->tiles.size.width, height = job->tiles.size.height, area = width * height;
    contract_extents(output, extents);
    bool last = channels_last(extents);
    const int64_t planar[] = {count, 3, height, width}, interleaved[] = {count, height, width, 3};
    struct pack_tensor *tensor;
    PACK_TRY(pack_media_output(job->call, output, 4, last ? interleaved : planar, &tensor));
    for (int64_t i = 0; i < (int64_t)tensor->count; i++) {
        int64_t pixel = (last ? i / 3 : i) % area, channel = (last ? i : i / area) % 3;
        pack_tensor_set_real(tensor, (size_t)i,
                             value_at(job, i / (area * 3), pixel / width, pixel % width, channel));
    }
    return PACK_OK;
}

static enum pack_status emit_coordinates(const struct job *job,
                                         const struct pack_media_result *output)
{
    const struct pack_media_step *own =
        pack_media_transform(job->program, "emit_patch_coordinates");
    const char *order =
        PACK_WORD_OR(own, coordinate_order, PACK_WORD_OR(job->patchify, coordinate_order, "yx"));
    size_t y_at = pack_streq(order, "xy");
    struct pack_tensor *tensor;
    PACK_TRY(per_patch(job, output, 2, -1, &tensor));
    for (int64_t patch = 0; patch < job->patches.real; patch++) {
        struct patch_place place = place_of(&job->patches, patch);
        size_t at = (size_t)patch * 2;
        pack_tensor_set_int(tensor, at + y_at, place.tile * job->patches.rows + place.row);
        pack_tensor_set_int(tensor, at + 1 - y_at, place.column);
    }
    return PACK_OK;
}

static enum pack_status emit_patch_mask(const struct job *job,
                                        const struct pack_media_result *output)
{
    struct pack_tensor *tensor;
    PACK_TRY(per_patch(job, output, 0, 0, &tensor));
    for (int64_t patch = 0; patch < job->patches.real; patch++)
        pack_tensor_set_int(tensor, (size_t)patch, 1);
    return PACK_OK;
}

static enum pack_status emit_cell_mask(const struct job *job,
                                       const struct pack_media_result *output, int64_t cell)
{
    int64_t cells = job->tiles.size.width / cell;
    const int64_t dims[] = {(int64_t)job->tiles.count, cells, cells};
    struct pack_tensor *tensor;
    PACK_TRY(pack_media_output(job->call, output, 3, dims, &tensor));
    for (int64_t i = 0; i < (int64_t)tensor->count; i++) {
        struct pack_image_size content = job->tiles.items[i / (cells * cells)].content;
        bool real = i / cells % cells * cell < content.height && i % cells * cell < content.width;
        pack_tensor_set_int(tensor, (size_t)i, real);
    }
    return PACK_OK;
}

static enum pack_status emit_row(const struct job *job, const struct pack_media_result *output,
                                 int64_t count, const int64_t *values)
{
    struct pack_tensor *tensor;
    PACK_TRY(pack_media_output(job->call, output, 2, (const int64_t[]){1, count}, &tensor));
    for (int64_t i = 0; i < count; i++)
        pack_tensor_set_int(tensor, (size_t)i, values[i]);
    return PACK_OK;
}

static enum pack_status emit(const struct job *job, const struct pack_media_result *output)
{
    const char *content = output->content;
    int64_t cell = PACK_COUNT_OR(job->tile, mask_patch_size, 0);
    if (pack_streq(content, "pixels"))
        return job->patchify ? emit_patches(job, output) : emit_planes(job, output);
    if (pack_is_one_of(content, "original_size transformed_size")) {
        bool original = pack_streq(content, "original_size");
        struct pack_image_size size = original ? job->original.size : job->tiles.transformed;
        return emit_row(job, output, 2, (const int64_t[]){size.height, size.width});
    }
    if (pack_streq(content, "validity_mask") && cell > 0)
        return emit_cell_mask(job, output, cell);
    if (!pack_is_one_of(content, "validity_mask patch_coordinates grid_dimensions"))
        return pack_fail(job->call->error, PACK_UNSUPPORTED,
                         "image content `%s` is not implemented", content);
    if (!job->patchify)
        return pack_fail(job->call->error, PACK_INVALID, "`%s` needs a `patchify` transform",
                         content);
    if (pack_streq(content, "validity_mask"))
        return emit_patch_mask(job, output);
    if (pack_streq(content, "patch_coordinates"))
        return emit_coordinates(job, output);
    const int64_t grid[] = {(int64_t)job->tiles.count, job->patches.rows, job->patches.columns};
    return emit_row(job, output, 3, grid);
}

enum pack_status pack_builtin_image(struct pack_call *call)
{
    struct job job = {.call = call, .program = call->program->image};
    struct pack_slice file;
    PACK_TRY(pack_media_begin(call, "image", IMAGE_OPS, job.program, &file));
    job.tile = pack_media_transform(job.program, "tile");
    job.patchify = pack_media_transform(job.program, "patchify");
    job.pad = pack_media_transform(job.program, "pad");
    PACK_TRY(pack_image_decode(call->scratch, file, &job.original, call->error));

    int64_t extents[4];
    contract_extents(pixels_of(job.program), extents);
    const int64_t *sides = extents + (channels_last(extents) ? 1 : 2);
    PACK_TRY(pack_image_tile(
        call->scratch, &job.original, pack_media_transform(job.program, "resize"), job.tile,
        (struct pack_image_size){sides[1], sides[0]}, &job.tiles, call->error));
    tabulate_values(&job);
    if (job.patchify)
        PACK_TRY(plan_patches(&job));
    PACK_EACH (result, job.program->results)
        PACK_TRY(emit(&job, result));
    return PACK_OK;
}
