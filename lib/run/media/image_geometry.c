/* The transforms `resize` and `tile`: which sizes they choose, and how the image is fitted. */
#include <math.h>
#include <string.h>

#include "media/limits.h"
#include "run/media/tiles.h"

enum fit {
    FIT_STRETCH,
    FIT_COVER,  /* scale to cover, and keep the centre */
    FIT_CENTRE, /* scale to fit, centred on the background */
    FIT_CORNER, /* scale to fit, at the top left */
};

struct fitting {
    struct pack_arena *arena;
    struct pack_error *error;
    const struct pack_image *source;
    enum fit fit;
    enum pack_resampling filter;
    uint8_t background;
};

/* A size computed from a pack's numbers. What is too large stays too large, without overflowing. */
static int64_t whole(double value)
{
    return (int64_t)fmin(fmax(value, 0), 0x1p40);
}

static struct pack_image_size scaled_size(struct pack_image_size from, struct pack_image_size box,
                                          enum fit fit)
{
    if (fit == FIT_STRETCH)
        return box;
    double across = (double)box.width / (double)from.width;
    double down = (double)box.height / (double)from.height;
    double scale = fit == FIT_COVER ? fmax(across, down) : fmin(across, down);
    return (struct pack_image_size){whole(fmax(round((double)from.width * scale), 1)),
                                    whole(fmax(round((double)from.height * scale), 1))};
}

/* Fits the source into a new image of that size, which is one tile until it is cut. */
static enum pack_status fit_into(const struct fitting *how, struct pack_image_size box,
                                 struct pack_tile *out_tile)
{
    struct pack_image *canvas = PACK_NEW(how->arena, struct pack_image);
    PACK_TRY(pack_image_create(how->arena, box, canvas, how->error));
    memset(canvas->rgb, how->background, (size_t)(box.width * box.height * 3));
    struct pack_image_size size = scaled_size(how->source->size, box, how->fit);
    bool centred = how->fit != FIT_CORNER;
    pack_image_draw(how->arena, how->source, size, how->filter, canvas,
                    centred ? (box.width - size.width) / 2 : 0,
                    centred ? (box.height - size.height) / 2 : 0);
    *out_tile = (struct pack_tile){.image = canvas, .content = centred ? box : size};
    return PACK_OK;
}

static enum pack_status area_size(const struct pack_media_step *resize, struct pack_image_size from,
                                  struct pack_image_size *size, struct pack_error *error)
{
    double width = (double)from.width, height = (double)from.height;
    double unit = fmax(PACK_NUMBER_OR(resize, size_multiple, 1), 1);
    double least = PACK_NUMBER_OR(resize, min_pixels, 0),
           most = PACK_NUMBER_OR(resize, max_pixels, INFINITY);
    if (fmax(width, height) / fmin(width, height) > 200)
        return pack_fail(error, PACK_FAILED, "the image's aspect ratio is above 200");
    double across = nearbyint(width / unit), down = nearbyint(height / unit);
    double area = across * down * unit * unit;
    if (area > most) {
        double scale = sqrt(most / (width * height));
        across = floor(width * scale / unit);
        down = floor(height * scale / unit);
    } else if (area < least) {
        double scale = sqrt(least / (width * height));
        across = ceil(width * scale / unit);
        down = ceil(height * scale / unit);
    }
    *size = (struct pack_image_size){whole(fmax(across, 1) * unit), whole(fmax(down, 1) * unit)};
    return PACK_OK;
}

static struct pack_image_size budget_size(const struct pack_media_step *resize,
                                          struct pack_image_size from)
{
    double width = (double)from.width, height = (double)from.height;
    double patch = fmax(PACK_NUMBER_OR(resize, patch_size, 1), 1),
           most = PACK_NUMBER_OR(resize, max_patches, 0);
    double pooling = fmax(PACK_NUMBER_OR(resize, pooling_kernel_size, 1), 1),
           unit = patch * pooling;
    double scale = sqrt(most * patch * patch / (width * height));
    double across = floor(width * scale / unit), down = floor(height * scale / unit);
    if (across == 0 || down == 0) {
        double longer =
            fmin(floor(fmax(width, height) / fmin(width, height)), floor(most / pooling / pooling));
        across = width > height ? longer : 1;
        down = width > height ? 1 : longer;
    }
    return (struct pack_image_size){whole(across * unit), whole(down * unit)};
}

static enum pack_status read_filter(const char *name, struct fitting *how)
{
    if (pack_streq(name, "bilinear"))
        how->filter = PACK_FILTER_BILINEAR;
    else if (pack_streq(name, "bicubic"))
        how->filter = PACK_FILTER_BICUBIC;
    else if (pack_is_one_of(name, "lanczos lanczos3"))
        how->filter = PACK_FILTER_LANCZOS3;
    else if (name)
        return pack_fail(how->error, PACK_UNSUPPORTED, "interpolation `%s` is not implemented",
                         name);
    return PACK_OK;
}

/* Sets the fit and the filter, and `*size` if the transform states or implies one. */
static enum pack_status read_resize(const struct pack_media_step *resize, struct fitting *how,
                                    struct pack_image_size *size)
{
    PACK_TRY(read_filter(PACK_WORD_OR(resize, interpolation, NULL), how));
    const char *mode = PACK_WORD_OR(resize, mode, "stretch");
    if (pack_streq(mode, "pixel_area"))
        return area_size(resize, how->source->size, size, how->error);
    if (pack_streq(mode, "aspect_ratio_patch_budget")) {
        *size = budget_size(resize, how->source->size);
        return PACK_OK;
    }
    if (pack_is_one_of(mode, "crop shortest_edge shortest_edge_center_crop"))
        how->fit = FIT_COVER;
    else if (pack_is_one_of(mode, "pad longest_edge_pad"))
        how->fit = FIT_CENTRE;
    else if (!pack_is_one_of(mode, "stretch fixed fixed_size"))
        return pack_fail(how->error, PACK_UNSUPPORTED, "resize mode `%s` is not implemented", mode);
    if (resize && !isnan(resize->width))
        *size = (struct pack_image_size){whole(resize->width), whole(resize->height)};
    return PACK_OK;
}

/* The grid that keeps the most of the image's pixels, and then wastes the least. */
static struct pack_image_size fullest_grid(struct pack_image_size image, int64_t side, int64_t most)
{
    static const struct pack_image_size grids[] = {{1, 1}, {1, 2}, {2, 1}, {1, 3}, {3, 1}, {2, 2}};
    struct pack_image_size best = grids[0];
    int64_t best_kept = -1, best_spare = 0, original = image.width * image.height;
    for (size_t i = 0; i < PACK_COUNT_OF(grids); i++) {
        struct pack_image_size box = {grids[i].width * side, grids[i].height * side};
        struct pack_image_size fitted = scaled_size(image, box, FIT_CENTRE);
        int64_t area = fitted.width * fitted.height, kept = area < original ? area : original;
        int64_t spare = box.width * box.height - kept;
        if (grids[i].width * grids[i].height <= most &&
            (kept > best_kept || (kept == best_kept && spare < best_spare))) {
            best = grids[i];
            best_kept = kept;
            best_spare = spare;
        }
    }
    return best;
}

/* The grid that covers the image, or else the allowed one nearest in shape; the larger on a tie. */
static struct pack_image_size covering_grid(struct pack_image_size image, int64_t side,
                                            int64_t most)
{
    struct pack_image_size best = {(image.width + side - 1) / side,
                                   (image.height + side - 1) / side};
    if (best.width * best.height <= most)
        return best;
    double aspect = (double)image.width / (double)image.height, least = INFINITY;
    for (int64_t rows = 1; rows <= most; rows++) {
        for (int64_t columns = 1; columns * rows <= most; columns++) {
            double distance = fabs((double)columns / (double)rows - aspect);
            if (distance <= least) {
                least = distance;
                best = (struct pack_image_size){columns, rows};
            }
        }
    }
    return best;
}

static enum pack_status choose_grid(const struct pack_media_step *tile, int64_t side,
                                    struct fitting *how, struct pack_image_size *grid)
{
    const char *mode = PACK_WORD_OR(tile, mode, "dynamic_anyres");
    int64_t most = whole(PACK_NUMBER_OR(tile, max_tiles, 6));
    if (side < 1 || side > PACK_MAX_IMAGE_SIDE || most < 1 || most > PACK_MAX_IMAGE_TILES)
        return pack_fail(how->error, PACK_INVALID,
                         "`tile` needs a `tile_size` of 1 to %d, and `max_tiles` of 1 to %d",
                         PACK_MAX_IMAGE_SIDE, PACK_MAX_IMAGE_TILES);
    if (pack_streq(mode, "fixed_grid")) {
        *grid = (struct pack_image_size){1, 1};
    } else if (pack_streq(mode, "dynamic_anyres")) {
        *grid = fullest_grid(how->source->size, side, most);
    } else if (pack_streq(mode, "dynamic_hd")) {
        *grid = covering_grid(how->source->size, side, most);
        how->fit = FIT_CORNER;
        how->background = (uint8_t)whole(fmin(PACK_NUMBER_OR(tile, canvas_pad_value, 0), 255));
    } else {
        return pack_fail(how->error, PACK_UNSUPPORTED, "tile mode `%s` is not implemented", mode);
    }
    return PACK_OK;
}

static enum pack_status add_thumbnail(const struct pack_media_step *tile, const char *place,
                                      struct fitting how, struct pack_tiles *tiles)
{
    if (!tile->include_thumbnail ||
        !pack_streq(PACK_WORD_OR(tile, thumbnail_order, "prepend"), place))
        return PACK_OK;
    PACK_TRY(read_filter(PACK_WORD_OR(tile, thumbnail_interpolation, NULL), &how));
    return fit_into(&how, tiles->size, PACK_PUSH(how.arena, *tiles));
}

static enum pack_status cut_tiles(const struct pack_media_step *tile, struct fitting how,
                                  struct pack_tiles *tiles)
{
    int64_t side = whole(PACK_NUMBER_OR(tile, tile_size, 0));
    struct pack_image_size grid;
    struct pack_tile canvas;
    PACK_TRY(read_filter(PACK_WORD_OR(tile, interpolation, NULL), &how));
    PACK_TRY(choose_grid(tile, side, &how, &grid));
    tiles->size = (struct pack_image_size){side, side};
    tiles->transformed = (struct pack_image_size){grid.width * side, grid.height * side};
    PACK_TRY(fit_into(&how, tiles->transformed, &canvas));
    PACK_TRY(add_thumbnail(tile, "prepend", how, tiles));
    for (int64_t top = 0; top < tiles->transformed.height; top += side) {
        for (int64_t left = 0; left < tiles->transformed.width; left += side) {
            struct pack_image_size content = {canvas.content.width - left,
                                              canvas.content.height - top};
            PACK_APPEND(how.arena, *tiles, (struct pack_tile){canvas.image, left, top, content});
        }
    }
    return add_thumbnail(tile, "append", how, tiles);
}

enum pack_status pack_image_tile(struct pack_arena *arena, const struct pack_image *image,
                                 const struct pack_media_step *resize,
                                 const struct pack_media_step *tile, struct pack_image_size fixed,
                                 struct pack_tiles *out_tiles, struct pack_error *error)
{
    struct fitting how = {arena, error, image, FIT_STRETCH, PACK_FILTER_BICUBIC, 0};
    struct pack_image_size size = fixed.width > 0 && fixed.height > 0 ? fixed : image->size;
    *out_tiles = (struct pack_tiles){0};
    PACK_TRY(read_resize(resize, &how, &size));
    if (tile) /* the grid decides the size; `resize` only says how to fit */
        return cut_tiles(tile, how, out_tiles);
    out_tiles->size = out_tiles->transformed = size;
    return fit_into(&how, size, PACK_PUSH(arena, *out_tiles));
}
