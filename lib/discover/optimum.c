/* The file names of Optimum and transformers.js: a role, then a precision. */
#include <string.h>

#include "discover/layouts.h"

const char *pack_optimum_base(struct pack_arena *arena, const char *stem)
{
    const char *last = strrchr(stem, '_');
    if (!last || !pack_is_one_of(last + 1, "fp32 fp16 int8 uint8 quantized q8 q4 q4f16 q2 q2f16 q1 "
                                           "q1f16 bnb4"))
        return stem;
    return pack_strndup(arena, stem, (size_t)(last - stem));
}

const char *pack_optimum_chunk(struct pack_arena *arena, const char *graph_name, int index)
{
    return index ? pack_format(arena, "%s_data_%d", graph_name, index)
                 : pack_format(arena, "%s_data", graph_name);
}
