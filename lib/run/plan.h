/* What is worked out once, before the first step: how each component is called. */
#ifndef PACK_RUN_PLAN_H
#define PACK_RUN_PLAN_H

#include "run/backend.h"
#include "run/builtin.h"
#include "run/lora/branches.h"

struct pack_component_plan {
    const struct pack_stage *stage;
    pack_builtin *builtin;                /* NULL for a graph */
    struct pack_backend_session *session; /* NULL until it has been loaded */
    struct pack_scale_inputs scales;
    PACK_VEC(const struct pack_group *) groups; /* that have ports on it */
    bool used;
};

/* Positions are among the inputs or outputs of an invoke. */
struct pack_scatter {
    const struct pack_group *group;
    struct pack_ref capacity, lengths;
    size_t indices;
    PACK_VEC(size_t) buffers;
};

struct pack_shared_buffer {
    size_t input, output;
};

struct pack_invocation {
    const struct pack_step *step;
    struct pack_component_plan *component;
    const char **output_names;
    PACK_VEC(struct pack_scatter) scatters;
    PACK_VEC(struct pack_shared_buffer) shared;
};

struct pack_plan {
    struct pack_component_plan *components; /* parallel to the program's */
    struct pack_map invocations;
};

/* PACK_UNSUPPORTED names a built-in or a step that cannot be run. Loads nothing. */
enum pack_status pack_plan_build(struct pack_arena *arena, const struct pack_program *program,
                                 struct pack_plan *out_plan,
                                 struct pack_error *error) PACK_MUST_USE;

const struct pack_invocation *pack_plan_find(const struct pack_plan *plan,
                                             const struct pack_step *step);

/* Puts the step and its place in front of the message. */
void pack_step_blame(const struct pack_step *step, struct pack_error *error);

#endif
