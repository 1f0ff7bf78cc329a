/* A list of components, for people and for scripts. */
#ifndef PACK_RENDER_COMPONENTS_H
#define PACK_RENDER_COMPONENTS_H

#include "base/terminal.h"

#define PACK_COMPONENTS_SCHEMA "pack.components/1"

struct pack_component_records {
    struct pack_component *items; /* with what is not a component */
    size_t count, capacity;
    bool all; /* list that too, instead of only noting it */
};

void pack_components_print(struct pack_arena *arena, const struct pack_terminal *out,
                           const struct pack_component_records *list);
void pack_components_print_json(struct pack_arena *arena, FILE *out,
                                const struct pack_component_records *list);

/* What a reader of either must not miss: variants to choose among, and what is not a component. */
void pack_components_print_notes(struct pack_arena *arena, const struct pack_terminal *err,
                                 const struct pack_component_records *list);

#endif
