#include "program/geometry.h"

#include "format/onnx/port_names.h"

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
