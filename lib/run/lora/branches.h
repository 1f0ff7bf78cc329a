/* Applying adapters to a graph. Each target `y = x W` becomes `y = x W + (x A' * scale) B'`, with
 * the scale as a new input, so that one session serves every request and W is never touched. */
#ifndef PACK_RUN_LORA_BRANCHES_H
#define PACK_RUN_LORA_BRANCHES_H

#include "run/backend.h"
#include "run/lora/selection.h"

/* The scalar inputs that the branches add. */
struct pack_scale_inputs {
    struct pack_scale_input {
        const char *name;
        enum pack_dtype dtype;
        const struct pack_lora *lora;
    } * items;
    size_t count, capacity;
};

/* Decides for each delta of a loaded adapter whether a step or a graph applies it, and refuses one
 * that nothing in the program would. */
enum pack_status pack_branches_place(const struct pack_program *program,
                                     struct pack_adapter *adapter,
                                     struct pack_error *error) PACK_MUST_USE;

/* Adds the branches of one component to the edit, and their factors to the model. The inputs are in
 * `arena`. Both stay as they are if no adapter concerns the component. */
enum pack_status pack_branches_build(struct pack_arena *arena, const struct pack_stage *stage,
                                     struct pack_adapter_set set, struct pack_graph_edit *edit,
                                     struct pack_model *model, struct pack_scale_inputs *out_scales,
                                     struct pack_error *error) PACK_MUST_USE;

#endif
