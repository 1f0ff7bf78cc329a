/* The host steps between an image file and the decoder. */
#include "run/media/image_steps.h"

#include "media/pixels.h"
#include "run/host/host.h"

enum {
    POSITION_AXES = 3 /* time, row and column */
};

enum pack_status pack_image_see(struct pack_arena *arena, const struct pack_program *program,
                                struct pack_slice file, struct pack_seen_image *out_seen,
                                struct pack_error *error)
{
    out_seen->processor = program->image_processor;
    PACK_TRY(pack_image_decode(arena, file, &out_seen->image, error));
    struct pack_image_size size = out_seen->image.size;
    out_seen->plan = pack_image_plan(arena, out_seen->processor, size.height, size.width);
    enum pack_status status = pack_problem_status(&out_seen->plan.problem, error);
    /* Validation has tried the transforms on ordinary images, so this one is at fault. */
    return status == PACK_INVALID && !out_seen->processor->transforms.problem.kind ? PACK_FAILED
                                                                                   : status;
}

/* The image's tokens share one time, and count their rows and columns from it. The text after them
 * goes on from the highest of those. */
static struct pack_tensor *positions_of(struct pack_arena *arena,
                                        const struct pack_seen_image *seen,
                                        const struct pack_tensor *prompt)
{
    const struct pack_image_processor *processor = seen->processor;
    int64_t length = (int64_t)prompt->count, start = 0, count = seen->plan.tokens;
    int64_t rows = seen->plan.grid[0] / processor->merge_size;
    int64_t columns = seen->plan.grid[1] / processor->merge_size;
    while (start < length &&
           (columns == 0 || pack_tensor_int(prompt, (size_t)start) != processor->image_token))
        start++;
    struct pack_tensor *positions =
        pack_tensor_create(arena, PACK_INT64, 3, (int64_t[]){POSITION_AXES, 1, length});
    int64_t *times = positions->data, *downs = times + length, *acrosses = downs + length;
    for (int64_t i = 0; i < length; i++) {
        bool inside = i >= start && i < start + count;
        times[i] = i < start ? i : inside ? start : i - count + (rows > columns ? rows : columns);
        downs[i] = times[i] + (inside ? (i - start) / columns : 0);
        acrosses[i] = times[i] + (inside ? (i - start) % columns : 0);
    }
    return positions;
}

enum pack_status pack_host_pixels(struct pack_call *call)
{
    const struct pack_tensor *encoded = pack_call_input(call, "encoded");
    struct pack_seen_image seen;
    const float *values;
    PACK_TRY(pack_image_see(call->scratch, call->program,
                            (struct pack_slice){encoded->data, encoded->count}, &seen,
                            call->error));
    PACK_TRY(pack_pixels_compute(call->scratch, seen.processor, &seen.plan, &seen.image, &values,
                                 call->error));
    pack_call_output(call, "pixels",
                     pack_tensor_from(call->arena, PACK_FLOAT32, seen.plan.pixels.rank,
                                      seen.plan.pixels.dims, values));
    pack_call_output(call, "sizes",
                     pack_tensor_from(call->arena, PACK_INT64, 2,
                                      (int64_t[]){1, seen.plan.size_count}, seen.plan.sizes));
    pack_call_output(call, "positions",
                     positions_of(call->arena, &seen, pack_call_input(call, "prompt")));
    return PACK_OK;
}

enum pack_status pack_host_features(struct pack_call *call)
{
    struct pack_tensor *features = pack_call_input(call, "input");
    const struct pack_type *type = pack_host_type(call);
    int axis =
        features->rank > 2 && pack_type_extent(type, -2) == PACK_UNKNOWN ? features->rank - 2 : 0;
    bool whole = pack_host_int(call, "past") == 0 || features->rank == 0;
    pack_call_output(call, "value",
                     whole ? pack_tensor_retain(features)
                           : pack_tensor_slice(call->arena, features, axis, 0, 0));
    return PACK_OK;
}

enum pack_status pack_host_grid_positions(struct pack_call *call)
{
    const struct pack_tensor *prompt = pack_call_input(call, "input");
    enum pack_dtype dtype = pack_host_type(call)->dtype;
    int64_t past = pack_host_int(call, "past"), length = prompt->dims[2], highest = 0;
    for (size_t i = 0; i < prompt->count; i++)
        highest = pack_tensor_int(prompt, i) > highest ? pack_tensor_int(prompt, i) : highest;
    struct pack_tensor *value =
        pack_tensor_create(call->arena, dtype, 3, (int64_t[]){POSITION_AXES, 1, past ? 1 : length});
    for (size_t i = 0; i < value->count; i++)
        pack_tensor_set_int(value, i,
                            past ? highest + 1 + past - length : pack_tensor_int(prompt, i));
    pack_call_output(call, "value", value);
    return PACK_OK;
}
