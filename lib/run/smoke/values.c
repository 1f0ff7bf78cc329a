/* The elements of made-up inputs. */
#include <math.h>
#include <string.h>

#include "run/smoke/inputs.h"

enum {
    DISTINCT_IDS = 3 /* few enough for any vocabulary */
};

/* An axis, counted from the end, of the first input with that purpose; else `fallback`. */
static int64_t size_from(const struct pack_made_inputs *inputs, enum pack_purpose purpose, int back,
                         int64_t fallback)
{
    PACK_EACH (input, *inputs) {
        if (input->purpose == purpose && input->rank >= back)
            return input->sizes[input->rank - back]->value;
    }
    return fallback;
}

static int64_t image_side(const struct pack_made_inputs *inputs, size_t axis)
{
    const struct pack_image_plan *image = inputs->hints->image;
    if (image)
        return axis ? image->pixels.width : image->pixels.height;
    return size_from(inputs, PACK_PURPOSE_PIXELS, 2 - (int)axis, inputs->scenario->side);
}

/* One frame of rows and columns, which hold all the patches. */
static int64_t grid_size(const struct pack_made_inputs *inputs, size_t axis)
{
    const struct pack_image_plan *image = inputs->hints->image;
    int64_t patches = size_from(inputs, PACK_PURPOSE_PIXELS, 2, inputs->scenario->side);
    int64_t rows = (int64_t)sqrt((double)patches) / 2 * 2;
    while (rows > 2 && patches % (2 * rows) != 0)
        rows -= 2;
    if (image && image->grid[0] * image->grid[1] == patches)
        rows = image->grid[0];
    rows = rows > 0 ? rows : 1;
    return axis == 0 ? 1 : axis == 1 ? rows : patches / rows;
}

/* Positive and below 1, so that a root, a logarithm or a quotient of them is a number. */
static double scattered(const struct pack_made_input *input, size_t index)
{
    uint32_t bits = (uint32_t)(index + strlen(input->port->name)) * 2654435761U;
    return 0.25 + (double)(bits >> 8) * 0x1p-25;
}

static double element(const struct pack_made_inputs *inputs, const struct pack_made_input *input,
                      int64_t fresh, size_t index)
{
    int64_t past = inputs->scenario->past;
    int64_t row = input->rank ? input->sizes[input->rank - 1]->value : 1;
    switch (input->purpose) {
    case PACK_PURPOSE_IDS:
        return (double)(index % DISTINCT_IDS) + (double)inputs->scenario->filler;
    case PACK_PURPOSE_MASK:
        return 1;
    case PACK_PURPOSE_POSITIONS:
        return (double)(past + (int64_t)index % row);
    case PACK_PURPOSE_FRESH_LENGTH:
        return (double)fresh;
    case PACK_PURPOSE_PAST_LENGTH:
        return (double)past;
    case PACK_PURPOSE_TOTAL_LENGTH:
        return (double)(past + fresh);
    case PACK_PURPOSE_LAST_POSITION:
        return (double)(past + fresh - 1);
    case PACK_PURPOSE_IMAGE_SIZE:
        return (double)image_side(inputs, index % 2);
    case PACK_PURPOSE_PATCH_GRID:
        return (double)grid_size(inputs, index % 3);
    default:
        return pack_dtype_is_integer(input->port->type.dtype) ||
                       input->port->type.dtype == PACK_BOOL
                   ? (double)inputs->scenario->filler
                   : scattered(input, index);
    }
}

void pack_made_fill(const struct pack_made_inputs *inputs, const struct pack_made_input *input,
                    struct pack_tensor *tensor)
{
    if (input->purpose == PACK_PURPOSE_ZEROS || input->purpose == PACK_PURPOSE_STATE)
        return;
    int64_t fresh = size_from(inputs, PACK_PURPOSE_IDS, 1, inputs->scenario->fresh);
    for (size_t i = 0; i < tensor->count; i++)
        pack_tensor_set_real(tensor, i, element(inputs, input, fresh, i));
}
