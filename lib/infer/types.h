/* The types that a node binds to the constraints of its signature, and their names in messages. */
#ifndef PACK_INFER_TYPES_H
#define PACK_INFER_TYPES_H

#include "infer/plan.h"

/* By the position of the constraint. */
struct pack_bound_types {
    struct pack_value_type types[PACK_OPERATOR_CONSTRAINTS];
    const char *names[PACK_OPERATOR_CONSTRAINTS]; /* of the first operand with that type, or NULL */
};

/* Of a step that has a signature. */
struct pack_bound_types pack_infer_step_bound_types(const struct pack_infer_plan *plan,
                                                    const struct pack_infer_step *step);

const char *pack_value_type_format(struct pack_arena *arena, struct pack_value_type type);

/* "float32, float16 or int64". */
const char *pack_type_set_format(struct pack_arena *arena, const struct pack_type_set *set);

#endif
