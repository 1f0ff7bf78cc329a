/* Image files, through libpng and libjpeg-turbo. */
#include <inttypes.h>
#include <png.h>
#include <string.h>
#include <turbojpeg.h>

#include "base/dynlib.h"
#include "media/image.h"
#include "media/limits.h"

#define PNG_FUNCTIONS(X)                                                                           \
    X(png_image_begin_read_from_memory)                                                            \
    X(png_image_finish_read) X(png_image_free) X(png_image_write_to_memory)
#define JPEG_FUNCTIONS(X)                                                                          \
    X(tjInitDecompress) X(tjDecompressHeader3) X(tjDecompress2) X(tjGetErrorStr2) X(tjDestroy)

struct png {
    struct {
        PNG_FUNCTIONS(PACK_DYNLIB_FIELD)
    } api;
    png_image image;
};

struct jpeg {
    struct {
        JPEG_FUNCTIONS(PACK_DYNLIB_FIELD)
    } api;
    tjhandle handle;
};

enum pack_status pack_image_create(struct pack_arena *arena, struct pack_image_size size,
                                   struct pack_image *out_image, struct pack_error *error)
{
    if (size.width < 1 || size.height < 1 || size.width > PACK_MAX_IMAGE_SIDE ||
        size.height > PACK_MAX_IMAGE_SIDE || size.width * size.height > PACK_MAX_IMAGE_PIXELS)
        return pack_fail(error, PACK_INVALID,
                         "an image of %" PRId64 " x %" PRId64
                         " is empty, or beyond the limits of %d pixels and %d a side",
                         size.width, size.height, PACK_MAX_IMAGE_PIXELS, PACK_MAX_IMAGE_SIDE);
    *out_image =
        (struct pack_image){size, pack_alloc(arena, (size_t)(size.width * size.height), 3)};
    return PACK_OK;
}

static void release_png(void *resource)
{
    struct png *png = resource;
    png->api.png_image_free(&png->image);
}

static enum pack_status open_png(struct pack_arena *arena, struct png **out_png,
                                 struct pack_error *error)
{
    static const char *const names[] = {PNG_FUNCTIONS(PACK_DYNLIB_NAME)};
    struct png *png = *out_png = PACK_NEW(arena, struct png);
    PACK_TRY(pack_dynlib_load("libpng16.so.16", names, PACK_COUNT_OF(names), &png->api, error));
    png->image.version = PNG_IMAGE_VERSION;
    pack_arena_defer(arena, release_png, png);
    return PACK_OK;
}

static enum pack_status decode_png(struct pack_arena *arena, struct pack_slice file,
                                   struct pack_image *image, struct pack_error *error)
{
    struct png *png;
    PACK_TRY(open_png(arena, &png, error));
    if (!png->api.png_image_begin_read_from_memory(&png->image, file.data, file.length))
        return pack_fail(error, PACK_FAILED, "the PNG is damaged: %s", png->image.message);
    struct pack_image_size size = {png->image.width, png->image.height};
    PACK_TRY(pack_image_create(arena, size, image, error));
    /* Asking for RGB would blend with a background; asking for RGBA leaves the colours alone. */
    png->image.format = PNG_FORMAT_RGBA;
    png->image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    size_t pixels = (size_t)(size.width * size.height);
    uint8_t *rgba = pack_block_resize(arena, NULL, pixels * 4);
    if (!png->api.png_image_finish_read(&png->image, NULL, rgba, 0, NULL))
        return pack_fail(error, PACK_FAILED, "the PNG is damaged: %s", png->image.message);
    for (size_t i = 0; i < pixels; i++)
        memcpy(image->rgb + i * 3, rgba + i * 4, 3);
    pack_block_free(rgba);
    return PACK_OK;
}

static void release_jpeg(void *resource)
{
    struct jpeg *jpeg = resource;
    jpeg->api.tjDestroy(jpeg->handle);
}

static enum pack_status decode_jpeg(struct pack_arena *arena, struct pack_slice file,
                                    struct pack_image *image, struct pack_error *error)
{
    static const char *const names[] = {JPEG_FUNCTIONS(PACK_DYNLIB_NAME)};
    struct jpeg *jpeg = PACK_NEW(arena, struct jpeg);
    PACK_TRY(pack_dynlib_load("libturbojpeg.so.0", names, PACK_COUNT_OF(names), &jpeg->api, error));
    jpeg->handle = jpeg->api.tjInitDecompress();
    if (!jpeg->handle)
        pack_arena_exhausted(arena);
    pack_arena_defer(arena, release_jpeg, jpeg);

    const unsigned char *bytes = (const unsigned char *)file.data;
    int width = 0, height = 0, subsampling, colours;
    if (jpeg->api.tjDecompressHeader3(jpeg->handle, bytes, file.length, &width, &height,
                                      &subsampling, &colours) == 0) {
        PACK_TRY(pack_image_create(arena, (struct pack_image_size){width, height}, image, error));
        if (jpeg->api.tjDecompress2(jpeg->handle, bytes, file.length, image->rgb, width, 0, height,
                                    TJPF_RGB, TJFLAG_LIMITSCANS | TJFLAG_STOPONWARNING) == 0)
            return PACK_OK;
    }
    return pack_fail(error, PACK_FAILED, "the JPEG cannot be decoded: %s",
                     jpeg->api.tjGetErrorStr2(jpeg->handle));
}

enum pack_status pack_image_decode(struct pack_arena *arena, struct pack_slice file,
                                   struct pack_image *out_image, struct pack_error *error)
{
    enum pack_status status;
    if (file.length >= 4 && memcmp(file.data, "\x89PNG", 4) == 0)
        status = decode_png(arena, file, out_image, error);
    else if (file.length >= 2 && memcmp(file.data, "\xff\xd8", 2) == 0)
        status = decode_jpeg(arena, file, out_image, error);
    else
        status = pack_fail(error, PACK_FAILED, "the image is neither a PNG nor a JPEG");
    return status == PACK_OK ? PACK_OK : PACK_FAILED; /* the file came with the request */
}

enum pack_status pack_image_encode_png(struct pack_arena *arena, const struct pack_image *image,
                                       struct pack_slice *out_file, struct pack_error *error)
{
    struct png *png;
    PACK_TRY(open_png(arena, &png, error));
    png->image.width = (png_uint_32)image->size.width;
    png->image.height = (png_uint_32)image->size.height;
    png->image.format = PNG_FORMAT_RGB;
    /* NOLINTNEXTLINE(bugprone-implicit-widening-of-multiplication-result): within the limits */
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png->image);
    char *bytes = pack_block_resize(arena, NULL, size);
    if (!png->api.png_image_write_to_memory(&png->image, bytes, &size, 0, image->rgb, 0, NULL))
        return pack_fail(error, PACK_FAILED, "cannot encode a PNG: %s", png->image.message);
    *out_file = (struct pack_slice){bytes, size};
    return PACK_OK;
}
