/* Separable resampling with pixel centres at +0.5. */
#include <math.h>
#include <string.h>

#include "media/image.h"
#include "media/sound.h"

/* The source pixels behind one output pixel, and their normalised weights. */
struct taps {
    int64_t first, count;
    double *weights;
};

static double kernel(enum pack_resampling filter, double distance)
{
    double x = fabs(distance);
    if (filter == PACK_FILTER_BILINEAR)
        return fmax(1 - x, 0);
    if (filter == PACK_FILTER_LANCZOS3)
        return x < 3 ? pack_sinc(x) * pack_sinc(x / 3) : 0;
    if (x < 1) /* Catmull-Rom */
        return (1.5 * x - 2.5) * x * x + 1;
    return x < 2 ? ((-0.5 * x + 2.5) * x - 4) * x + 2 : 0;
}

static struct taps taps_at(struct pack_arena *arena, enum pack_resampling filter, int64_t from,
                           int64_t to, int64_t position)
{
    static const double radii[] = {
        [PACK_FILTER_BILINEAR] = 1, [PACK_FILTER_BICUBIC] = 2, [PACK_FILTER_LANCZOS3] = 3};
    double ratio = (double)from / (double)to, widening = fmax(ratio, 1);
    double centre = ((double)position + 0.5) * ratio, reach = radii[filter] * widening;
    struct taps taps = {.first = (int64_t)fmax(floor(centre - reach), 0)};
    taps.count = (int64_t)fmin(ceil(centre + reach), (double)from) - taps.first;
    taps.weights = PACK_NEW_ARRAY(arena, double, (size_t)taps.count);
    double total = 0;
    for (int64_t i = 0; i < taps.count; i++) {
        double distance = ((double)(taps.first + i) + 0.5 - centre) / widening;
        taps.weights[i] = kernel(filter, distance);
        total += taps.weights[i];
    }
    for (int64_t i = 0; i < taps.count; i++)
        taps.weights[i] /= total;
    return taps;
}

static void blend_rows(const struct pack_image *source, struct taps taps, float *row)
{
    int64_t stride = source->size.width * 3;
    memset(row, 0, (size_t)stride * sizeof *row);
    for (int64_t tap = 0; tap < taps.count; tap++) {
        const uint8_t *line = source->rgb + (taps.first + tap) * stride;
        for (int64_t i = 0; i < stride; i++)
            row[i] += (float)taps.weights[tap] * (float)line[i];
    }
}

static void blend_pixel(const float *row, struct taps taps, uint8_t *pixel)
{
    for (int channel = 0; channel < 3; channel++) {
        float sum = 0;
        for (int64_t tap = 0; tap < taps.count; tap++)
            sum += (float)taps.weights[tap] * row[(taps.first + tap) * 3 + channel];
        pixel[channel] = (uint8_t)lroundf(fminf(fmaxf(sum, 0), 255));
    }
}

void pack_image_draw(struct pack_arena *arena, const struct pack_image *source,
                     struct pack_image_size size, enum pack_resampling filter,
                     struct pack_image *canvas, int64_t left, int64_t top)
{
    struct pack_arena *scratch = pack_arena_child(arena);
    int64_t width = canvas->size.width;
    struct taps *columns = PACK_NEW_ARRAY(scratch, struct taps, (size_t)width);
    int64_t start = left > 0 ? left : 0,
            end = left + size.width < width ? left + size.width : width;
    for (int64_t x = start; x < end; x++)
        columns[x] = taps_at(scratch, filter, source->size.width, size.width, x - left);
    float *row = PACK_NEW_ARRAY(scratch, float, (size_t)source->size.width * 3);
    for (int64_t y = top > 0 ? top : 0; y < canvas->size.height && y < top + size.height; y++) {
        blend_rows(source, taps_at(scratch, filter, source->size.height, size.height, y - top),
                   row);
        for (int64_t x = start; x < end; x++)
            blend_pixel(row, columns[x], canvas->rgb + (y * width + x) * 3);
    }
    pack_arena_destroy(scratch);
}

/* Resamples the middle axis of [outer, from, inner] values. Bytes get weights of 22 bits. */
static float *resample_axis(struct pack_arena *arena, const float *values, int64_t outer,
                            int64_t from, int64_t to, int64_t inner, enum pack_resampling filter,
                            bool bytes)
{
    float *result = PACK_NEW_ARRAY(arena, float, (size_t)(outer * to * inner));
    for (int64_t position = 0; position < to; position++) {
        struct taps taps = taps_at(arena, filter, from, to, position);
        for (int64_t tap = 0; bytes && tap < taps.count; tap++)
            taps.weights[tap] = round(taps.weights[tap] * 0x1p22) / 0x1p22;
        for (int64_t line = 0; line < outer * inner; line++) {
            const float *source =
                values + (line / inner * from + taps.first) * inner + line % inner;
            double sum = 0;
            for (int64_t tap = 0; tap < taps.count; tap++)
                sum += taps.weights[tap] * source[tap * inner];
            result[(line / inner * to + position) * inner + line % inner] =
                (float)(bytes ? fmin(fmax(floor(sum + 0.5), 0), 255) : sum);
        }
    }
    return result;
}

float *pack_image_resample(struct pack_arena *arena, const float *rgb, struct pack_image_size from,
                           struct pack_image_size to, enum pack_resampling filter, bool bytes)
{
    rgb = resample_axis(arena, rgb, from.height, from.width, to.width, 3, filter, bytes);
    return resample_axis(arena, rgb, 1, from.height, to.height, to.width * 3, filter, bytes);
}
