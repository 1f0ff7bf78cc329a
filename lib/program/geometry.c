#include "program/geometry.h"

#include "format/onnx/port_names.h"
#include "program/program.h"

const char *pack_size_name(const struct pack_size *size)
{
    return pack_name_last_part(size->key);
}

const char *pack_size_cause(struct pack_arena *arena, const struct pack_size *size)
{
    return pack_format(arena, "key:%s:%s", size->span.file, size->key);
}

struct pack_geometry *pack_geometry_create(struct pack_arena *arena)
{
    struct pack_geometry *geometry = PACK_NEW(arena, struct pack_geometry);
    geometry->layers = geometry->heads = geometry->head_size = geometry->hidden_size =
        geometry->vocabulary = geometry->context = geometry->max_length = geometry->window =
            geometry->beams = geometry->chunk = geometry->sharing = PACK_SIZE(PACK_UNKNOWN);
    return geometry;
}

struct pack_type pack_state_type(struct pack_arena *arena, const struct pack_state *state)
{
    struct pack_type type = {state->dtype, state->rank,
                             PACK_NEW_ARRAY(arena, struct pack_dim, (size_t)state->rank)};
    for (int axis = 0; axis < state->rank; axis++)
        type.dims[axis].size = state->sizes[axis].value;
    return type;
}

int64_t pack_state_capacity(const struct pack_geometry *geometry, const struct pack_state *state,
                            int64_t length)
{
    if (state->window.value == PACK_UNKNOWN)
        return length;
    length = length < state->window.value ? length : state->window.value;
    return length > geometry->window.value ? length : geometry->window.value;
}

struct pack_cache_survey pack_survey_caches(const struct pack_geometry *geometry,
                                            enum pack_cache_measure measure, int64_t stated)
{
    struct pack_cache_survey survey = {0};
    int64_t first = PACK_UNKNOWN;
    bool may_be_packed = false;
    PACK_EACH (state, geometry->states) {
        if (state->heads_axis == PACK_UNKNOWN)
            continue;
        int axis = measure == PACK_CACHE_HEADS ? state->heads_axis : state->taken.rank - 1;
        int64_t size = pack_type_extent(&state->taken, axis);
        first = first == PACK_UNKNOWN ? size : first;
        survey.varies |= pack_sizes_differ(size, first);
        /* A quantized cache may pack two elements into a byte. */
        bool is_byte = measure == PACK_CACHE_HEAD_SIZE && pack_dtype_bits(state->taken.dtype) == 8;
        may_be_packed |= is_byte;
        if (!pack_sizes_differ(size, stated) || (is_byte && size == stated - stated / 2)) {
            survey.fits_some = true;
        } else if (!survey.odd) {
            survey.odd = state;
            survey.axis = axis;
            survey.size = size;
        }
    }
    survey.is_certain = !survey.varies && !may_be_packed;
    return survey;
}

const char *pack_state_describe(struct pack_arena *arena, const struct pack_state *state)
{
    return pack_format(arena, "`%s` of `%s` is %s", state->input.text,
                       state->graph ? state->graph->file->path : state->alias->component_name.text,
                       pack_type_format(arena, &state->taken));
}
