/* A list of components, for people and for scripts. */
#ifndef PACK_RENDER_COMPONENTS_H
#define PACK_RENDER_COMPONENTS_H

#include "render/rendering.h"

struct pack_component_records {
    struct pack_component *items; /* with what is not a component */
    size_t count, capacity;
    bool all; /* list that too, instead of only noting it */
};

extern const struct pack_answer_format pack_components_formats[];

#endif
